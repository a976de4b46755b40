import { existsSync } from "node:fs";
import { join } from "node:path";
import { conversationFaults, messageText, runPi, testdir, timesPaidFor } from "pi-workbench-tooling/testkit";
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
  parameters: { type: "object", properties: { line: { type: "integer" } } },
  checkedAgainst: { type: "object", properties: { line: { type: "integer", minimum: 1 } } },
});
const both = [answerTool("verdict"), answerTool("findings")];
const shared = "A long diff.";
const reviewer = (name) => ({
  shared,
  prompt: `Call ${name}`,
  tools: ["read"],
  answerTool: answerTool(name),
  otherAnswerTools: both,
});
const reviewers = [reviewer("findings"), reviewer("verdict")];
const toolAskedFor = (request) => /Call (\w+)/.exec(JSON.stringify(request.messages))[1];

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

it("ends children that another extension keeps alive, and counts their answers", async () => {
  const jobs = ["timer", "session_shutdown", "agent_end"].map((way) => ({ prompt: `Linger ${way}`, tools: [] }));
  const { results } = await runAgents(jobs, { script: () => "Said" });
  expect(results).toMatchObject(jobs.map(() => ({ status: "done", text: "Said" })));
});

it("has Anthropic cache shared text once, and refuses another job's answer and an invalid one", async () => {
  const call = (tool, line) => [{ thinking: "Hm" }, { tool, args: { line } }];
  const { requests, results } = await runAgents(reviewers, {
    provider: "anthropic",
    script: [call("findings", 0), call("findings", 1), call("verdict", -1), call("verdict", 2)],
  });
  expect(requests.map(toolAskedFor)).toEqual(["findings", "verdict", "verdict", "verdict"]);
  expect(timesPaidFor(requests, shared)).toBe(1);
  expect(conversationFaults(requests.slice(1))).toEqual([]);
  expect(messageText(requests[2].messages.at(-1))).toBe("findings is for agents with another job. Call verdict.");
  expect(messageText(requests[3].messages.at(-1))).toMatch(/Validation failed.*line/s);
  expect(results.map(({ answers }) => answers)).toEqual([[{}], [{ line: 2 }]]);
});

it("gives children one cache key and breakpoint on OpenAI, and goes on when the first fails", async () => {
  const { requests, results } = await runAgents(reviewers, {
    provider: "openai",
    script: [{ status: 400, message: "No" }, { tool: "verdict" }],
  });
  const keys = requests.map(({ wire }) => wire.body.prompt_cache_key);
  expect(keys).toEqual([expect.stringMatching(/^\w{32}$/), keys[0]]);
  const marked = { type: "input_text", text: shared, prompt_cache_breakpoint: { mode: "explicit" } };
  const firstBlocks = requests.map(({ wire }) => wire.body.input.find(({ role }) => role === "user").content[0]);
  expect(firstBlocks).toEqual([marked, marked]);
  expect(results.map(({ status }) => status)).toEqual(["failed", "done"]);
});
