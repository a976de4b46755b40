// Real children are run by pi-review's tests, since only a running Pi can be their parent.
import { afterEach, expect, it, vi } from "vitest";
import { maxConcurrentAgents, maxSpawnDepth } from "../src/agents/limits.ts";
import { runAgent } from "../src/agents/run.ts";
import { Transcript } from "../src/agents/transcript.ts";
import { NO_USAGE } from "../src/agents/usage.ts";

afterEach(() => vi.unstubAllEnvs());

const ended = (message) => `${JSON.stringify({ type: "message_end", message })}\n`;
const said = (text, stopReason = "stop") =>
  ended({ role: "assistant", content: [{ type: "text", text }], stopReason, usage: NO_USAGE });
const submitted = (isError) => ended({ role: "toolResult", toolName: "submit", isError, content: [], details: {} });

it.each(["", "0", "-2", "2.5", "many"])("falls back to eight agents for the limit %j", (value) => {
  vi.stubEnv("PI_MAX_CONCURRENT_SUBAGENTS", value);
  expect(maxConcurrentAgents()).toBe(8);
});

it("caps the depth, and starts nothing at the cap", async () => {
  vi.stubEnv("PI_SUBAGENT_MAX_SPAWN_DEPTH", "99");
  vi.stubEnv("PI_SUBAGENT_DEPTH", "5");
  expect(maxSpawnDepth()).toBe(5);
  expect(await runAgent({}, { prompt: "a", tools: [] })).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("5 deep"),
  });
});

it("reads output in any pieces, past stray lines, and does not count a retried error as a turn", () => {
  const transcript = new Transcript(undefined);
  for (const character of `stray\nnull\n${said("", "error")}${said("a\u2028b")}`) transcript.write(character);
  expect([transcript.text, transcript.turns, transcript.shortcoming(1)]).toEqual(["a\u2028b", 1, undefined]);
});

it.each([
  [undefined, said("half", "length"), /cut off/],
  [undefined, said(" "), /no answer/],
  [undefined, "", /no answer/],
  ["submit", said("", "toolUse") + submitted(true) + submitted(false), /invalid/],
])("does not take a partial answer for a whole one (%#)", (answerTool, output, reason) => {
  const transcript = new Transcript(answerTool);
  transcript.write(output);
  expect(transcript.shortcoming(25)).toMatch(reason);
});
