import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  answerReviewer,
  conversationFaults,
  createSandbox,
  finding,
  messageText,
  packageDirectory,
  timesPaidFor,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { buggyRepo, CART, OFF_BY_ONE, run, toolsOf } from "./helpers.ts";

const thought = { thinking: "Let me see." };
const written = (report) => `Done.\n\n\`\`\`review_report\n${JSON.stringify(report)}\n\`\`\`\n`;

it("finders and verifiers pay for the diff once, and answer strictly", async () => {
  const { requests, report } = await run("/code-review medium", {
    cwd: buggyRepo(),
    provider: "anthropic",
    script: (request) => sleep(500, answerReviewer(request, { findings: [OFF_BY_ONE] })),
  });
  expect(report.findings).toMatchObject([{ verdict: "confirmed" }]);
  expect([requests.length, timesPaidFor(requests, "+  for (let i = 0; i <= items")]).toEqual([5, 1]);
  const answerTools = requests[0].tools.map((tool) => tool.function).filter(({ name }) => name.startsWith("submit_"));
  expect(answerTools.map(({ strict }) => strict)).toEqual([true, true]);
});

it.each([
  [{ provider: "anthropic" }, "a call"],
  [{ provider: "openai-codex" }, "a call"],
  [{ provider: "github-copilot" }, "a call"],
  [{ provider: "google" }, "its answer"],
  [{ api: "anthropic-messages" }, "its answer"],
])("on %j, an edit under the net only adds to the conversation, and the agent reports in %s", async (model, how) => {
  const report = { level: "simplify", findings: [finding({ ...OFF_BY_ONE, verdict: "unverified", outcome: "fixed" })] };
  const steps = [
    [thought, "Hello."],
    [thought, { tool: "write", args: { path: "src/cart.js", content: CART } }],
    ...(how === "a call"
      ? [[thought, { tool: "review_report", args: report }], "Done."]
      : [[thought, written(report)]]),
  ];
  const sandbox = await createSandbox({
    ...model,
    cwd: buggyRepo(),
    script: steps,
  });
  const args = ["--exclude-tools", "subagent"];
  const result = await run(["hello", "/code-simplify", "thanks"], { sandbox, session: true, args });
  await run("and now?", { sandbox, session: true, args: [...args, "--continue"] });

  const own = sandbox.requests;
  expect(conversationFaults(own)).toEqual([]);
  expect(result.report.findings).toMatchObject([{ outcome: "fixed" }]);
  expect(toolsOf(own[1]).includes("review_report")).toBe(how === "a call");
  expect(messageText(own[1].messages.findLast(({ role }) => role === "user")).includes("```review_report")).toBe(
    how !== "a call",
  );
  // One for each prompt, and one for the task.
  if (model.provider === "github-copilot") expect(own.filter(({ wire }) => wire.charged)).toHaveLength(4);
});

it("takes the skill's report from the answer, where a tool cannot be added", async () => {
  const path = join(packageDirectory("pi-review"), "skills/code-review/SKILL.md");
  const readSkill = [thought, { tool: "read", args: { path } }];
  const reportOf = (line) =>
    written({ level: "low", findings: [finding({ ...OFF_BY_ONE, line, verdict: "Confirmed", outcome: "open" })] });
  const { requests, text, code } = await run(["review", "again"], {
    provider: "google",
    cwd: buggyRepo(),
    script: [readSkill, reportOf(99), readSkill, reportOf(3)],
  });
  expect(conversationFaults(requests)).toEqual([]);
  expect(text).toMatch(/^The agent's report was not accepted.*no line 99.*Review: 1 finding, 1 blocking/s);
  expect(code).toBe(1);
});
