import { execSync } from "node:child_process";
import { existsSync, globSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { needs, runPi, startRpc, startTerminal, testdir, waitUntil, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { BUGGY_CART, buggyRepo, never, read, turnOf } from "../helpers.ts";

const commandAfter = (words, text) => new RegExp(`${words}: (git .*)`).exec(text)[1];
const notice = (pi, start) => pi.waitFor(({ method, message }) => method === "notify" && message.startsWith(start));

/** A clean-up that breaks the user's uncommitted file, and then hangs in the agent or in the search for blame. */
function stalling(phase) {
  const log = testdir();
  // Its first run is the one before any edit.
  const check = `mkdir "${log}/first" && exit 0; grep -r BROKEN src && exit 1; touch "${log}/stalled"; sleep 600`;
  const cwd = buggyRepo({ "package.json": JSON.stringify({ scripts: { check } }) });
  const script = (request) => {
    if (turnOf(request) === 0) return { tool: "write", args: { path: "src/cart.js", content: "BROKEN" } };
    if (phase === "check") return "done";
    writeFiles(log, { stalled: "" });
    return never();
  };
  const options = { packages: ["pi-review"], args: ["--exclude-tools", "subagent"], cwd, script };
  return { options, cwd, stalled: () => waitUntil(() => existsSync(join(log, "stalled"))) };
}

async function stalledInRpc(phase) {
  const { options, stalled } = stalling(phase);
  const pi = await startRpc(options);
  pi.send({ type: "prompt", message: "/code-simplify" }).catch(() => {});
  await stalled();
  return pi;
}

const restart = (sandbox) =>
  runPi({ sandbox, packages: ["pi-review"], mode: "print", prompt: "/code-simplify --cancel" });

it("after a kill while the agent edits, the next start shows the way back", async () => {
  const pi = await stalledInRpc("agent");
  expect((await restart(pi)).stderr).toBe("");
  pi.child.kill("SIGKILL");
  await pi.done;
  writeFiles(pi.cwd, { "later.js": "mine" });
  const { stderr, stdout } = await restart(pi);
  expect([read(pi.cwd, "src/cart.js"), stdout]).toEqual(["BROKEN", "There is nothing to cancel.\n"]);
  execSync(commandAfter("To return to the snapshot", stderr));
  expect([read(pi.cwd, "src/cart.js"), read(pi.cwd, "later.js")]).toEqual([BUGGY_CART, "mine"]);
  expect(readdirSync(join(pi.agentDir, "pi-review-unfinished"))).toEqual([]);
});

it("after a kill during a review, the next start removes its temporary files, but not those of a live one", async () => {
  const TMPDIR = testdir();
  const scratch = () => globSync("pi-review*/work-*", { cwd: TMPDIR });
  const pi = await startRpc({ packages: ["pi-review"], cwd: buggyRepo(), env: { TMPDIR }, script: never });
  pi.send({ type: "prompt", message: "/code-review low" }).catch(() => {});
  await waitUntil(() => pi.requests.length > 0);
  await restart(pi);
  expect(scratch()).toHaveLength(1);
  pi.child.kill("SIGKILL");
  await pi.done;
  await restart(pi);
  expect(scratch()).toEqual([]);
});

it.each([
  ["SIGKILL", "check"],
  ["SIGTERM", "check"],
  ["SIGTERM", "agent"],
])("after %s stops the %s, neither version is lost", async (signal, phase) => {
  const pi = await stalledInRpc(phase);
  pi.child.kill(signal);
  await pi.done;
  const { stderr } = await restart(pi);
  expect(read(pi.cwd, "src/cart.js")).toBe(BUGGY_CART);
  execSync(commandAfter("all the agent's edits back", stderr));
  expect(read(pi.cwd, "src/cart.js")).toBe("BROKEN");
});

it("tells the session that replaces one in which the agent was editing", async () => {
  const pi = await stalledInRpc("agent");
  await pi.send({ type: "new_session" });
  const { message } = await notice(pi, "pi-review was stopped");
  expect(message).toContain("Your files are as they were");
  expect(read(pi.cwd, "src/cart.js")).toBe(BUGGY_CART);
  expect(pi.events.filter(({ type }) => type === "extension_error")).toEqual([]);
});

it("keeps the snapshot and the report when a file cannot be restored", async () => {
  const cwd = buggyRepo({ "package.json": '{"scripts":{"check":"mkdir -p src/cart.js/cache; false"}}' });
  const script = [{ tool: "bash", args: { command: "rm src/cart.js" } }];
  const pi = await startRpc({ packages: ["pi-review"], args: ["--exclude-tools", "subagent"], cwd, script });
  await pi.send({ type: "prompt", message: "/code-simplify" });
  expect((await notice(pi, "Simplify incomplete")).message).toContain("The safety net failed");
  rmSync(join(cwd, "src/cart.js"), { recursive: true });
  await pi.send({ type: "new_session" });
  execSync(commandAfter("To return to the snapshot", (await notice(pi, "pi-review was stopped")).message));
  expect(read(cwd, "src/cart.js")).toBe(BUGGY_CART);
});

it.each(["agent", "check"])("--cancel stops the %s in RPC mode, and restores everything", async (phase) => {
  const pi = await stalledInRpc(phase);
  await pi.send({ type: "prompt", message: "/code-simplify --cancel" });
  expect((await notice(pi, "Simplify incomplete")).message).toContain("all the edits were undone");
  expect(read(pi.cwd, "src/cart.js")).toBe(BUGGY_CART);
  expect(readdirSync(join(pi.agentDir, "pi-review-unfinished"))).toEqual([]);
});

it("--cancel stops the reviewers in RPC mode", async () => {
  const pi = await startRpc({ packages: ["pi-review"], cwd: buggyRepo(), script: never });
  const reviewing = pi.send({ type: "prompt", message: "/code-review low" });
  await waitUntil(() => pi.requests.length > 0);
  await pi.send({ type: "prompt", message: "/code-review --cancel" });
  await reviewing;
  expect((await notice(pi, "Review incomplete")).message).toContain("The review was cancelled.");
});

describe("in the terminal", needs("tmux"), () => {
  it("checks the edits after Esc stops the agent, and undoes them when Esc stops the check", async () => {
    const { options, cwd, stalled } = stalling("agent");
    const terminal = await startTerminal({ ...options, rows: 60 });
    await terminal.submit("/code-simplify");
    await stalled();
    await terminal.press("Escape");
    await terminal.waitFor("Run 2: npm run check");
    await terminal.press("Escape");
    await terminal.waitFor("all the edits were undone");
    expect(read(cwd, "src/cart.js")).toBe(BUGGY_CART);
  });

  it("shows the way back at start-up", async () => {
    const pi = await stalledInRpc("agent");
    pi.child.kill("SIGKILL");
    await pi.done;
    const terminal = await startTerminal({ sandbox: pi, packages: ["pi-review"], rows: 50 });
    const screen = await terminal.waitFor("To return to the snapshot");
    expect(screen).toContain("1 file changed since its snapshot");
  });
});
