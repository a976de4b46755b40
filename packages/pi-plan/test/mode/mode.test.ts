import { existsSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, runPi, runPiCommand, startRpc, toolResultsOf } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { allText, bash, fixture, stateOf, statusOf, toolNames } from "../helpers.ts";

const PI = { packages: ["pi-plan"], extensions: [fixture("session-tools.ts")] };
const DEFAULT_TOOLS = ["read", "bash", "edit", "write"];

/** Tries a harmless write for "probe", and otherwise repeats the prompt. */
function script({ messages }) {
  const last = messages.findLast(({ role }) => role !== "system" && role !== "developer");
  const text = allText({ messages: [last] });
  if (last.role === "tool") return "probed";
  return text === "probe" ? bash("touch probe.txt") : text.slice(0, 20);
}

async function expectPlanning(pi, planning) {
  const [result] = toolResultsOf(await pi.prompt("probe"));
  expect(result.isError).toBe(planning);
  expect(statusOf(pi.events)).toBe(planning ? "plan mode" : undefined);
  expect(toolNames(pi.requests.at(-1)).toSorted()).toEqual(
    [...DEFAULT_TOOLS, ...(planning ? ["grep", "find", "ls", "write_plan", "ask_plan_question"] : [])].toSorted(),
  );
  expect(allText(pi.requests.at(-1)).includes("Plan mode is on")).toBe(planning);
}

async function expectToFollowTree(pi) {
  await pi.prompt("before");
  await pi.prompt("/plan");
  await pi.prompt("during");
  await expectPlanning(pi, true);
  await pi.prompt("/plan");
  await expectPlanning(pi, false);
  await pi.prompt("/go-to during");
  await expectPlanning(pi, true);
  await pi.prompt("/go-to before");
  await expectPlanning(pi, false);
}

describe("plan mode", () => {
  it("adds nothing to a request, the session or the agent directory while it is off", async () => {
    const sandbox = await createSandbox();
    await runPi({ sandbox });
    const { events } = await runPi({ sandbox, packages: ["pi-plan"] });
    expect(sandbox.requests[1]).toEqual(sandbox.requests[0]);
    expect(events.filter(({ type }) => type === "entry_appended")).toEqual([]);
    expect(existsSync(join(sandbox.agentDir, "plan"))).toBe(false);
  });

  it("survives reload, compaction, fork and resume, follows /tree, and --plan does not reach a new session", async () => {
    const sandbox = await createSandbox({ script, settings: { compaction: { keepRecentTokens: 1 } } });
    const pi = await startRpc({ ...PI, sandbox, args: ["--plan"] });
    await expectPlanning(pi, true);
    await pi.prompt("/reload-now");
    await expectPlanning(pi, true);
    expect(await pi.send({ type: "compact" })).toMatchObject({ success: true });
    await expectPlanning(pi, true);
    const { data } = await pi.send({ type: "get_fork_messages" });
    await pi.send({ type: "fork", entryId: data.messages[0].entryId });
    await expectPlanning(pi, true);
    const { sessionFile } = await stateOf(pi);
    await pi.send({ type: "new_session" });
    await expectPlanning(pi, false);
    await expectToFollowTree(pi);
    await pi.close();

    const resumed = await startRpc({ ...PI, sandbox, args: ["--session", sessionFile] });
    await expectPlanning(resumed, true);
    await resumed.prompt("/plan");
    await resumed.close();
    await expectPlanning(await startRpc({ ...PI, sandbox, args: ["--session", sessionFile] }), false);
  });

  it("says so when --tools leaves it no way to save a plan", async () => {
    expect((await runPi({ ...PI, args: ["--plan", "--tools", "read"] })).stderr).toContain("leave out write_plan");
  });

  it("does not lose a prompt that follows --plan", async () => {
    const { stdout, requests } = await runPiCommand({ ...PI, script, args: ["--plan", "add a cache", "-p"] });
    expect(stdout).toBe("add a cache\n");
    expect(toolNames(requests[0])).toContain("write_plan");
  });
});
