import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { probeSandbox } from "pi-workbench-core/sandbox";
import type { PiResult } from "../testkit/index.ts";

const RESULTS: [tool: string, text: RegExp][] = [
  ["repo_state", /clean/],
  ["bash", /^Blocked in plan mode: sed -i/],
  ["write_plan", /^Saved/],
  ["read", /prices\.reduce/],
  ["edit", /1 new error[\s\S]*== src\/index\.ts\n-- error: Expected 2 arguments/],
  ["edit", /no new errors/],
  ["rename", /^Renamed calc -> cartTotal/],
  ["move", /^Moved[\s\S]*from "\.\/pricing\/cart"/],
  ["bash", /^\[Reduced \(vitest\)[\s\S]*100 passed/],
  ["fallow_run", /OLD_TAX_RATE/],
  ["edit", /^Edited/],
  ["edit", /^Edited/],
];

const CART = `export function cartTotal(prices: number[], discount = 0.1): number {
  const total = prices.reduce((sum, price) => sum + price, 0);
  return total >= 100 ? total * (1 - discount) : total;
}`;

/** Throws unless the story went from a plan to a clean review, with every tool doing its job. */
export async function assertStoryEndedWell({ code, stderr, cwd, toolResults, events }: PiResult): Promise<void> {
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  assert.deepEqual(
    toolResults.map(({ toolName }) => toolName),
    RESULTS.map(([tool]) => tool),
  );
  for (const [index, [, text]] of RESULTS.entries()) assert.match(toolResults[index]?.text ?? "", text);
  const isProved = JSON.stringify(events).includes("A test reproduced it");
  assert.equal(isProved, (await probeSandbox()).available);
  assert.match(JSON.stringify(events), /Flow finished after 2 passes: clean/);
  assert.equal(readFileSync(join(cwd, "src/pricing/cart.ts"), "utf8").trimEnd(), CART);
}
