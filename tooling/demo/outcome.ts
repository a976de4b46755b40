import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { PiResult } from "../testkit/index.ts";

const RESULTS: [tool: string, text: RegExp][] = [
  ["repo_state", /clean/],
  ["bash", /^Blocked in plan mode: sed -i/],
  ["write_plan", /^Saved/],
  ["grep", /4 matches/],
  ["read", /prices\.reduce/],
  ["edit", /^Edited/],
  ["rename", /^Renamed calc -> cartTotal/],
  ["bash", /^\[Reduced \(vitest\)[\s\S]*100 passed/],
  ["fallow_run", /OLD_TAX_RATE/],
  ["edit", /^Edited/],
  ["edit", /^Edited/],
];

const CART = `export function cartTotal(prices: number[]): number {
  const total = prices.reduce((sum, price) => sum + price, 0);
  return total >= 100 ? total * 0.9 : total;
}`;

/** Throws unless the story went from a plan to a clean review, with every tool doing its job. */
export function assertStoryEndedWell({ code, stderr, cwd, toolResults, events }: PiResult): void {
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  assert.deepEqual(
    toolResults.map(({ toolName }) => toolName),
    RESULTS.map(([tool]) => tool),
  );
  for (const [index, [, text]] of RESULTS.entries()) assert.match(toolResults[index]?.text ?? "", text);
  assert.match(JSON.stringify(events), /Flow finished after 2 passes: clean/);
  assert.equal(readFileSync(join(cwd, "src/cart.ts"), "utf8").trimEnd(), CART);
}
