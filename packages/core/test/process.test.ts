import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runProcess, startProcess } from "pi-workbench-core/process";
import { isRunning, testdir, waitUntil } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";

const node = (code, options, ...args) => runProcess(process.execPath, ["-e", code, "--", ...args], options);
const STUBBORN = `process.on("SIGTERM", () => {}); console.log(process.pid); setInterval(() => {}, 1000)`;
const PLAIN = "console.log(process.pid); setInterval(() => {}, 1000)";
const parentOf = (code, detached = false) =>
  `require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(code)}], { stdio: "inherit", detached: ${detached} })`;
const firstPid = async (child) => Number(String((await once(child.stdout, "data"))[0]));

it("passes arguments and input as they are", async () => {
  const args = ["$(id)", "a b", "*", "'\""];
  const code = "console.log(JSON.stringify([process.argv.slice(1), require('fs').readFileSync(0, 'utf8')]))";
  expect(JSON.parse((await node(code, { input: "é" }, ...args)).stdout)).toEqual([args, "é"]);
});

it("tells the endings apart", async () => {
  const outcome = async (running) => (await running).outcome;
  expect(await outcome(node("process.exit(7)"))).toEqual({ kind: "exited", code: 7 });
  expect(await outcome(node("process.kill(process.pid, 'SIGKILL')"))).toEqual({ kind: "killed", signal: "SIGKILL" });
  expect(await outcome(node(PLAIN, { timeoutMs: 100 }))).toEqual({ kind: "timed-out", timeoutMs: 100 });
  expect(await outcome(node(PLAIN, { signal: AbortSignal.timeout(100) }))).toEqual({ kind: "cancelled" });
  expect(await outcome(node(PLAIN, { signal: AbortSignal.abort() }))).toEqual({ kind: "cancelled" });
  expect(await outcome(runProcess("no-such-program-here", []))).toEqual({ kind: "not-found" });
  expect(await outcome(node("", { cwd: join(testdir(), "gone") }))).toMatchObject({ kind: "not-started" });
  expect(await outcome(runProcess(join(testdir({ a: "" }), "a"), []))).toMatchObject({ kind: "not-started" });
});

it("bounds output and counts the rest", async () => {
  const code = "process.stdout.write('start' + 'x'.repeat(1e6) + 'close')";
  expect(await node(code, { maxBytes: 5 })).toMatchObject({ stdout: "start", omitted: { stdout: 1_000_005 } });
  expect(await node(code, { maxBytes: 5, keep: "tail" })).toMatchObject({
    stdout: "close",
    omitted: { stdout: 1_000_005 },
  });
});

it("streams output to a private file", async () => {
  const stdoutFile = join(testdir(), "out");
  expect((await node("console.log('kept')", { stdoutFile })).stdout).toBe("");
  expect(readFileSync(stdoutFile, "utf8")).toBe("kept\n");
  expect(statSync(stdoutFile).mode & 0o777).toBe(0o600);
});

it("stops a grandchild that left the group and ignores SIGTERM", async () => {
  const running = startProcess(process.execPath, ["-e", parentOf(STUBBORN, true)]);
  const grandchild = await firstPid(running.child);
  expect(await running.stop()).toEqual({ kind: "cancelled" });
  await waitUntil(() => !isRunning(grandchild));
});

it("ends what a finished program left in the background", async () => {
  const { outcome, stdout } = await runProcess("sh", ["-c", "sleep 300 & echo $!"]);
  expect(outcome).toEqual({ kind: "exited", code: 0 });
  expect(isRunning(Number(stdout))).toBe(false);
});

it.each([
  ["an ordinary", PLAIN],
  ["a stubborn", STUBBORN],
])("leaves not even %s grandchild when the owner is killed", async (_kind, code) => {
  const owner = spawn(process.execPath, [
    "-e",
    `import(process.argv[1]).then((m) => m.startProcess(process.execPath, ["-e", process.argv[2]]).child.stdout.pipe(process.stdout))`,
    join(import.meta.dirname, "../src/process/index.ts"),
    parentOf(code),
  ]);
  const grandchild = await firstPid(owner);
  expect(isRunning(grandchild)).toBe(true);
  owner.kill("SIGKILL");
  await waitUntil(() => !isRunning(grandchild));
});
