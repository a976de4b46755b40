// What the scripted model does, in the agent's seat and in the reviewers'.
import { answerReviewer, type ModelRequest, messageText, reviewerOf, type Step } from "../testkit/index.ts";

interface Turn {
  /** What a newcomer should notice. */
  point?: string;
  step: Step | ((request: ModelRequest) => Step);
}

export const PROMPT = "Add a bulk discount, and tidy the cart.";

const OLD_CART = "src/cart.ts";
const CART = "src/pricing/cart.ts";
const PLAN = [
  "1. Take 10% off totals of 100 or more.",
  "2. Rename `calc` to `cartTotal`, and give pricing a folder.",
  "3. Remove dead code.",
].join("\n");
const DISCOUNT = [
  "export function calc(prices: number[], discount: number): number {",
  "  const total = prices.reduce((sum, price) => sum + price, 0);",
  "  return total > 100 ? total * (1 - discount) : total;",
].join("\n");

const FINDING = {
  file: CART,
  line: 3,
  title: "A total of exactly 100 gets no discount",
  scenario: "cartTotal([100]) is 100.",
  evidence: "The comparison is `total > 100`.",
  expected: "The plan gives 10% off from 100 upwards.",
  fix: "Compare with `>=`.",
  acceptance: ["cartTotal([100]) is 90."],
};
const FIX = { oldText: "total > 100", newText: "total >= 100" };
const TEST = `import { cartTotal } from "./${CART}";
console.log("Expected 90, got", cartTotal([100]));
process.exitCode = cartTotal([100]) === 90 ? 0 : 1;
`;
const REPRODUCTION = {
  files: [{ path: "boundary.mjs", content: TEST }],
  command: "node boundary.mjs",
  fix: [{ path: CART, ...FIX }],
};

/** The anchor nearest before `text` on its line, in the newest message that has one. Nothing is looked up in the files. */
function anchorShown({ messages }: ModelRequest, text: string | RegExp): string {
  const lines = messages.toReversed().flatMap((message) => messageText(message).split("\n"));
  const anchor = lines.filter((line) => line.match(text)).flatMap((line) => /\b\d+:[0-9a-f]{3}\b/.exec(line) ?? [])[0];
  if (!anchor) throw new Error(`No anchor was shown for ${text}.`);
  return anchor;
}

const edit = (path: string, operation: object): Step => ({ tool: "edit", args: { path, edits: [operation] } });

export const EDITS: Turn[] = [
  {
    point: "Every line comes with an anchor, so the agent can edit without rereading.",
    step: { tool: "read", args: { path: OLD_CART, symbol: "calc" } },
  },
  {
    point: "An edit says what it broke, here in another file.",
    step: (request) => {
      const anchor = anchorShown(request, "function calc");
      return edit(OLD_CART, { op: "replace", anchor, end: anchorShown(request, "prices.reduce"), text: DISCOUNT });
    },
  },
  { step: edit(OLD_CART, { oldText: "discount: number", newText: "discount = 0.1" }) },
];

const REFACTORINGS: Turn[] = [
  {
    point: "A rename is one call, and writes only once every use is accounted for.",
    step: { tool: "rename", args: { path: OLD_CART, name: "calc", newName: "cartTotal", apply: true } },
  },
  {
    point: "So is a move, which is rehearsed in a copy first.",
    step: { tool: "move", args: { from: OLD_CART, to: CART, apply: true } },
  },
];

export const TURNS: Turn[] = [
  { point: "One call tells where the repository stands.", step: { tool: "repo_state", args: { depth: "quick" } } },
  {
    point: "While the agent plans, it cannot write.",
    step: { tool: "bash", args: { command: `sed -i s/calc/cartTotal/ ${OLD_CART}` } },
  },
  { step: { tool: "write_plan", args: { title: "Bulk discount", content: PLAN } } },
  { step: "The plan is ready for approval." },

  ...EDITS,
  ...REFACTORINGS,
  {
    point: "Long output is shortened. No failure is dropped, and the whole stays on disk.",
    step: { tool: "bash", args: { command: "npm test" } },
  },
  {
    point: "Fallow finds dead code, at an anchor that goes straight into an edit.",
    step: { tool: "fallow_run", args: { command: "dead-code" } },
  },
  { step: (request) => edit(CART, { op: "delete", anchor: anchorShown(request, "OLD_TAX_RATE") }) },
  {
    point: "The tests pass. Sub-agents now review the change, and try to prove each finding by running a test.",
    step: "The discount is in, and `npm test` passes. [verification: pass]",
  },

  { step: edit(CART, FIX) },
  { point: "The fix is checked and reviewed in turn.", step: "The boundary is fixed. [verification: pass]" },
];

/** Undefined for a request of the agent itself. */
export function reviewerStep(request: ModelRequest): Step | undefined {
  const reviewer = reviewerOf(request);
  if (!reviewer) return undefined;
  const isFixed = reviewer.prompt.includes(`return ${FIX.newText}`);
  const mayProve = reviewer.role === "verifier" && reviewer.prompt.includes("run_reproduction");
  const hasTried = request.messages.some(({ role }) => role === "tool");
  if (mayProve && !hasTried && !isFixed) return { tool: "run_reproduction", args: REPRODUCTION };
  return answerReviewer(request, isFixed ? { verdict: "refuted" } : { findings: [FINDING] });
}
