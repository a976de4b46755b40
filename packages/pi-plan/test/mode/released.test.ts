import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, startRpc, toolResultsOf, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { allText, bash, configure, fixture, stateOf, uiRequests } from "../helpers.ts";

const recorded = (name) => readFileSync(fixture(`released-planning/${name}`), "utf8");

const EVERY_RELEASED_SETTING = {
  readOnlyTools: ["mcp__docs__*"],
  readOnlyCommands: ["node -p 2"],
  verifyCommand: "cargo test",
  verifyTimeoutSeconds: 600,
  reviewIdleSeconds: 60,
  reviewLimitSeconds: 300,
};

it("goes on with the planning session, plan, settings and thinking level of the first release", async () => {
  const sandbox = await createSandbox({ script: [bash("node -p 1"), bash("node -p 2"), bash("touch a.txt"), "ok"] });
  const { cwd, agentDir } = sandbox;
  configure(sandbox, EVERY_RELEASED_SETTING);
  writeFiles(agentDir, {
    "old/planning.jsonl": recorded("session.jsonl").replaceAll("/project", JSON.stringify(cwd).slice(1, -1)),
    "plan/thinking/scripted%2Fm1.plan.json": recorded("level.json"),
  });
  writeFiles(cwd, { ".agents/plans/2026-12-31T11-47-10-add-greeting.md": recorded("plan.md") });
  const pi = await startRpc({
    sandbox,
    packages: ["pi-plan"],
    args: ["--session", join(agentDir, "old/planning.jsonl")],
    onUi: () => ({ value: "Implement in a new session" }),
  });

  // The session allows the first command, and the settings the second.
  expect(toolResultsOf(await pi.prompt("look")).map(({ text }) => text)).toEqual(
    [/^1/, /^2/, /^Blocked in plan mode/].map((text) => expect.stringMatching(text)),
  );
  const from = pi.events.length;
  await pi.prompt("/plan-approve");
  await pi.waitFor(({ type }) => type === "agent_settled", from);
  expect(uiRequests(pi.events, "select").map(({ title }) => title)).toEqual([
    expect.stringMatching(/^Approve .*add-greeting\.md\?\nCheck: `cargo test`/),
  ]);
  expect(allText(pi.requests.at(-1))).toContain("1. Add the greeting.");
  expect(await stateOf(pi)).toMatchObject({ sessionName: "Add greeting", thinkingLevel: "medium" });
  await pi.prompt("/plan");
  expect(await stateOf(pi)).toMatchObject({ thinkingLevel: "high" });
});
