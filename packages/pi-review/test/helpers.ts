import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageText, runPi, testRepo, writeFiles } from "pi-workbench-tooling/testkit";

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
