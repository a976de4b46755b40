import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startRpc, testdir, waitUntil, writeFiles } from "../../testkit/index.ts";
import { compare, type Row, timed } from "../measure.ts";
import { read, sessionIn } from "./tools.ts";

const LOG_LINE = "worker is idle\n";
const EDITS = 500;

export async function* rereadRows(): AsyncIterable<Row> {
  for (const megabytes of [1, 10]) {
    const cwd = testdir();
    const text = LOG_LINE.repeat((megabytes * 2 ** 20) / LOG_LINE.length);
    const readAfter = async (prepare: (page: () => Promise<unknown>) => Promise<void>): Promise<number> => {
      const call = sessionIn(cwd);
      const page = async (): Promise<void> => {
        await read({ path: "log" }, call);
        call.ledger.trim();
      };
      writeFiles(cwd, { log: text });
      await prepare(page);
      return timed(page)();
    };
    yield compare({
      work: `Rereading ${megabytes} MB of one repeated line after an append, against the first read`,
      ours: () =>
        readAfter(async (page) => {
          await page();
          appendFileSync(join(cwd, "log"), LOG_LINE);
        }),
      baseline: () => readAfter(async () => {}),
      atMost: 3,
    });
  }
}

/** Measured on the real Pi, from its first edit to its highest point. Linux only. */
export async function manyEditsRow(): Promise<Row> {
  const source = Array.from(
    { length: 2500 },
    (_, index) => `export function f${index}(a: number): number {\n  const x = g(a, ${index});\n  return x + 1;\n}\n`,
  );
  const editOf = (index: number): { tool: string; args: Record<string, unknown> } => ({
    tool: "edit",
    args: { path: "a.ts", edits: [{ oldText: `g(a, ${index});`, newText: `h(a, ${index});` }] },
  });
  const messages = Array.from({ length: EDITS / 10 }, (_, message) =>
    Array.from({ length: 10 }, (_, call) => editOf(1 + 10 * message + call)),
  );
  const cwd = testdir({ "a.ts": source.join("") });
  const pi = await startRpc({ packages: ["pi-io-tools"], cwd, script: [editOf(0), "done", ...messages] });
  const megabytes = (field: string): number => {
    const status = readFileSync(`/proc/${pi.child.pid}/status`, "utf8");
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
  };
  await pi.prompt("one");
  const start = megabytes("VmRSS");
  await pi.send({ type: "prompt", message: "many" });
  const ended = (): number => pi.events.filter(({ type }) => type === "tool_execution_end").length;
  // One wait for them all could time out.
  for (let done = 10; done <= EDITS; done += 10) await waitUntil(() => ended() > done);
  const peak = megabytes("VmHWM");
  const { toolResults } = await pi.close();
  if (toolResults.some(({ isError }) => isError)) throw new Error("An edit failed.");
  return {
    work: `Memory added by ${EDITS} edits of a 10,000-line TypeScript file`,
    value: peak - start,
    unit: "MB",
    target: { atMost: 150 },
    detail: `Pi grew from ${start.toFixed(0)} to at most ${peak.toFixed(0)} MB`,
  };
}
