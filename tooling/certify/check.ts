import assert from "node:assert/strict";
import type { PiResult, ScriptedCall } from "../testkit/index.ts";

export type Check = [call: ScriptedCall, expected: RegExp];

export function assertAnswered({ toolResults }: PiResult, checks: readonly Check[]): void {
  for (const [index, [, expected]] of checks.entries()) assert.match(toolResults[index]?.text ?? "", expected);
}
