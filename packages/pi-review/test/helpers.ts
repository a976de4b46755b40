import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  messageText,
  onCleanUp,
  reviewerOf,
  runPi,
  startRpc,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";

export const fixture = (name) => join(import.meta.dirname, "fixtures", name);
export const promptOf = (request) => messageText(request.messages.find(({ role }) => role === "user"));
export const toolsOf = (request) => (request.tools ?? []).map((tool) => tool.function.name).sort();
export const turnOf = (request) => request.messages.filter(({ role }) => role === "assistant").length;
export const read = (root, path) => readFileSync(join(root, path), "utf8");
export const never = () => new Promise(() => {});

export const CART = `export function total(items) {
  let sum = 0;
  for (let i = 0; i < items.length; i++) {
    sum += items[i].price;
  }
  return sum;
}
`;
export const BUGGY_CART = CART.replace("i < items", "i <= items");
export const OFF_BY_ONE = { file: "src/cart.js", line: 3, title: "The loop reads past the last item" };
/** Eight chunks, which take 64 finders at `high`. */
export const HUGE_CHANGE = { "data.js": `${"x".repeat(999)}\n`.repeat(450) };

/** A repository whose uncommitted change puts a bug on line 3 of src/cart.js. */
export function buggyRepo(files = {}) {
  const cwd = testRepo({ "src/cart.js": CART, ...files });
  writeFiles(cwd, { "src/cart.js": BUGGY_CART });
  return cwd;
}

/** Runs Pi with pi-review, and gathers what its commands showed. */
export async function run(prompt, options = {}) {
  const result = await runPi({ packages: ["pi-review"], prompt, ...options });
  const entries = result.events.filter(({ type }) => type === "entry_appended").map(({ entry }) => entry);
  const outputs = entries.filter(({ customType }) => customType === "pi-review").map(({ data }) => data);
  const published = outputs.map(({ data }) => data).filter((data) => data?.report);
  const text = outputs.map((output) => output.text).join("\n");
  return { ...result, entries, outputs, text, published, report: published.at(-1)?.report };
}

/** Starts Pi with pi-review in RPC mode. `command` gives what a command showed, and the reviewers that it started. */
export async function startSession(options) {
  const pi = await startRpc({ packages: ["pi-review"], ...options });
  onCleanUp(pi.close);
  const command = async (input) => {
    const spent = pi.requests.length;
    const events = await pi.prompt(input);
    const text = events.flatMap(({ method, message }) => (method === "notify" ? message : [])).join("\n");
    const report = events.findLast(({ entry }) => entry?.data?.data?.report)?.entry.data.data.report;
    const requests = pi.requests.slice(spent);
    const reviewers = requests
      .filter((request) => turnOf(request) === 0)
      .flatMap((request) => reviewerOf(request) ?? []);
    const { finder: finders = [], verifier: verifiers = [] } = Object.groupBy(reviewers, ({ role }) => role);
    return { text, report, requests, finders, verifiers, agents: [finders.length, verifiers.length] };
  };
  return { ...pi, command };
}

export function configure({ agentDir }, settings) {
  writeFiles(agentDir, { "review/settings.json": JSON.stringify(settings) });
}
