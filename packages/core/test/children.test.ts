import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageText, runPi, testdir } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";

const parent = join(import.meta.dirname, "fixtures/parent-extension.ts");

async function runAgents(jobs, options) {
  const prompt = `/agents ${JSON.stringify(jobs)}`;
  const run = await runPi({ ...options, extensions: [parent], prompt, mode: "print" });
  expect(run.stderr).toBe("");
  return { ...run, results: JSON.parse(run.stdout) };
}

const answerTool = (name) => ({
  name,
  description: name,
  parameters: { type: "object", properties: { line: { type: "integer", minimum: 1 } } },
});
const both = [answerTool("verdict"), answerTool("findings")];
const shared = "A long diff.";
const reviewer = (prompt, index) => ({
  shared,
  prompt,
  tools: ["read"],
  answerTool: both[index],
  otherAnswerTools: both,
});
const reviewers = [reviewer("Call findings", 1), reviewer("Call verdict", 0)];
const toolAskedFor = (request) => /Call (\w+)/.exec(JSON.stringify(request.messages ?? request.input))[1];

it("gives a child the user's flags, and keeps what it wrote beside a tool call", async () => {
  const cwd = testdir({ "rules.md": "Rule from a file" });
  const flags = ["--guard", "--reason", "not today", "--plan", "--system-prompt", "Own prompt"];
  const { requests, results } = await runAgents([{ prompt: "Write", tools: ["write"] }], {
    cwd,
    args: [...flags, "--append-system-prompt", "Typed rule", "--append-system-prompt", "rules.md"],
    script: [["The report", { tool: "write", args: { path: "a", content: "a" } }], "See above"],
  });
  expect(messageText(requests[0].messages[0])).toMatch(/Own prompt.*Typed rule.*Rule from a file/s);
  expect(messageText(requests[1].messages.at(-1))).toBe("not today, plan: undefined, child: true");
  expect(existsSync(join(cwd, "a"))).toBe(false);
  expect(results).toMatchObject([{ status: "done", text: "See above", earlierText: "The report" }]);
});

it.each(["timer", "session_shutdown", "agent_end"])("ends a child that a %s keeps alive", async (way) => {
  const { results } = await runAgents([{ prompt: "Say", tools: [] }], { args: ["--linger", way], script: ["Said"] });
  expect(results).toMatchObject([{ status: "done", text: "Said" }]);
});

it("gives children one cached prefix on Anthropic, and refuses another job's answer", async () => {
  const { requests, results } = await runAgents(reviewers, {
    api: "anthropic-messages",
    script: (request) => ({ tool: request.messages.length === 1 ? "findings" : "verdict", args: { line: 0 } }),
  });
  const prefixes = requests.map(({ tools, system, messages }) =>
    JSON.stringify([tools, system, messages[0].content[0]]),
  );
  expect(new Set(prefixes).size).toBe(1);
  expect(requests.map(toolAskedFor)).toEqual(["findings", "verdict", "verdict"]);
  expect(requests[0].messages[0].content).toEqual([
    { type: "text", text: shared, cache_control: { type: "ephemeral" } },
    { type: "text", text: "\n\nCall findings", cache_control: { type: "ephemeral" } },
  ]);
  expect(JSON.stringify(requests[2].messages.at(-1))).toContain(
    "findings is for agents with another job. Call verdict.",
  );
  expect(results.map(({ answers }) => answers)).toEqual([[{}], [{}]]);
});

it("gives children one cache key on OpenAI, and goes on when the first fails", async () => {
  const { requests, results } = await runAgents(reviewers, {
    api: "openai-responses",
    script: [{ status: 400, message: "No" }, { tool: "verdict" }],
  });
  expect(requests.map(toolAskedFor)).toEqual(["findings", "verdict"]);
  expect(requests[0].prompt_cache_key).toMatch(/^\w{32}$/);
  expect(requests[1].prompt_cache_key).toBe(requests[0].prompt_cache_key);
  expect(results.map(({ status }) => status)).toEqual(["failed", "done"]);
});
