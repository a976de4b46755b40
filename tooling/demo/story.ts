import {
  answerReviewer,
  createSandbox,
  type ModelRequest,
  messageText,
  PACKAGES,
  type PiEvent,
  type PiResult,
  reviewerOf,
  type SandboxOptions,
  type Step,
  spawnPi,
  writeFiles,
} from "../testkit/index.ts";
import { createShop } from "./project.ts";

const PLAN = "1. Take 10% off totals of 100 or more.\n2. Rename `calc` to `cartTotal`.\n3. Remove dead code.";
const DISCOUNT =
  "  const total = prices.reduce((sum, price) => sum + price, 0);\n  return total > 100 ? total * 0.9 : total;";
const FINDING = {
  file: "src/cart.ts",
  line: 3,
  title: "A total of exactly 100 gets no discount",
  scenario: "receipt([100]) prints 100.",
  evidence: "The comparison is `total > 100`.",
  expected: "The plan gives 10% off from 100 upwards.",
  fix: "Compare with `>=`.",
  acceptance: ["receipt([100]) prints 90."],
};

/** The anchor nearest before `text` on its line, in the newest message that has one. Nothing is looked up in the files. */
function anchorShown({ messages }: ModelRequest, text: string | RegExp): string {
  const lines = messages.toReversed().flatMap((message) => messageText(message).split("\n"));
  const anchor = lines.filter((line) => line.match(text)).flatMap((line) => /\b\d+:[0-9a-f]{3}\b/.exec(line) ?? [])[0];
  if (!anchor) throw new Error(`No anchor was shown for ${text}.`);
  return anchor;
}

const edit = (operation: object): Step => ({ tool: "edit", args: { path: "src/cart.ts", edits: [operation] } });

/** What the scripted agent does, turn by turn. */
const TURNS: (Step | ((request: ModelRequest) => Step))[] = [
  { tool: "repo_state", args: { depth: "quick" } },
  { tool: "bash", args: { command: "sed -i s/calc/cartTotal/ src/cart.ts" } },
  { tool: "write_plan", args: { title: "Bulk discount", content: PLAN } },
  "The plan is ready for approval.",

  { tool: "grep", args: { pattern: "calc" } },
  { tool: "read", args: { path: "src/cart.ts", symbol: "calc" } },
  (request) => edit({ op: "replace", anchor: anchorShown(request, "prices.reduce"), text: DISCOUNT }),
  { tool: "rename", args: { path: "src/cart.ts", line: 1, name: "calc", newName: "cartTotal", apply: true } },
  { tool: "bash", args: { command: "npm test" } },
  { tool: "fallow_run", args: { command: "dead-code" } },
  (request) => edit({ op: "delete", anchor: anchorShown(request, "OLD_TAX_RATE") }),
  "The discount is in, and `npm test` passes. [verification: pass]",

  (request) =>
    edit({
      op: "replace",
      anchor: anchorShown(request, /src\/cart\.ts\W+3:/),
      text: "  return total >= 100 ? total * 0.9 : total;",
    }),
  "The boundary is fixed. [verification: pass]",
];

/** Plans, approves, implements and reviews one change in the real Pi, with all five packages. Only the model is scripted. */
export async function runStory(
  { effort = "medium", ...setting }: Pick<SandboxOptions, "host" | "provider"> & { effort?: string } = {},
  onEvent?: (event: PiEvent) => void,
): Promise<PiResult> {
  const turns = [...TURNS];
  const script = (request: ModelRequest): Step | undefined => {
    const reviewer = reviewerOf(request);
    if (reviewer)
      return answerReviewer(request, { findings: reviewer.prompt.includes("total > 100") ? [FINDING] : [] });
    const turn = turns.shift();
    return typeof turn === "function" ? turn(request) : turn;
  };
  const args = ["--plan", "--mode", "json", "-p", "Add a bulk discount, and tidy the cart.", "/plan-approve flow"];
  const sandbox = await createSandbox({ ...setting, cwd: createShop(), script });
  writeFiles(sandbox.agentDir, { "pi-review.json": JSON.stringify({ version: 1, effort }) });
  const pi = await spawnPi({ sandbox, packages: PACKAGES, args }, onEvent);
  pi.child.stdin.end();
  return pi.done;
}
