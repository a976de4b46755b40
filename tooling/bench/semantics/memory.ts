import { readFileSync } from "node:fs";
import { runPi, startRpc, testdir, toolResultsOf } from "../../testkit/index.ts";
import type { Row } from "../measure.ts";

const packages = ["pi-io-tools"] as const;

/** How far one cold `refs` raises the memory of a real Pi. Linux only. */
export async function memoryRow(cwd: string, cursor: { name: string }): Promise<Row> {
  // Pi compiles our source once for each install, which is no cost of a call.
  await runPi({ packages, cwd: testdir(), script: [{ tool: "refs", args: { name: "nothing" } }] });
  const pi = await startRpc({ packages, cwd, script: ["idle", { tool: "refs", args: cursor }] });
  const megabytes = (field: string): number =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pi.child.pid}/status`, "utf8"))?.[1]) / 1024;
  await pi.prompt("one");
  const before = megabytes("VmRSS");
  const [result] = toolResultsOf(await pi.prompt("two"));
  const peak = megabytes("VmHWM");
  await pi.close();
  if (!result || result.isError) throw new Error(`refs failed in Pi: ${result?.text}`);
  const detail = result.text.split("\n", 1)[0] ?? "";
  return {
    work: "Memory that it adds to Pi's process, at the peak",
    value: peak - before,
    unit: "MB",
    target: { atMost: 100 },
    detail,
  };
}
