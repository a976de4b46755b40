import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { withBreakpointAfter, withResponsesBreakpointAfter } from "../src/agents/breakpoint.ts";
import { maxConcurrentAgents, maxSpawnDepth } from "../src/agents/limits.ts";
import { runAgent } from "../src/agents/run.ts";
import { Transcript } from "../src/agents/transcript.ts";
import { NO_USAGE } from "../src/agents/usage.ts";
import { WarmUps } from "../src/agents/warm-up.ts";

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
  const transcript = new Transcript({ maxTurns: 1 });
  for (const character of `stray\nnull\n${said("", "error")}${said("a\u2028b")}`) transcript.write(character);
  expect([transcript.text, transcript.turns, transcript.shortcoming()]).toEqual(["a\u2028b", 1, undefined]);
});

it.each([
  [undefined, said("half", "length"), /cut off/],
  [undefined, said(" "), /no answer/],
  [undefined, "", /no answer/],
  ["submit", said("", "toolUse") + submitted(true) + submitted(false), /invalid/],
])("does not take a partial answer for a whole one (%#)", (answerTool, output, reason) => {
  const transcript = new Transcript({ answerWith: answerTool, maxTurns: 25 });
  transcript.write(output);
  expect(transcript.shortcoming()).toMatch(reason);
});

it("holds jobs with the same prefix until the first has an answer, has ended, or has waited too long", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const isReady = ({ ready }) =>
    Promise.race([ready.then(() => true), vi.advanceTimersByTimeAsync(1).then(() => false)]);
  const job = { shared: "diff", prompt: "a", tools: [] };
  const releases = [(first) => first.onResponse(), (first) => first.onEnd(), () => vi.advanceTimersByTime(15_000)];
  for (const release of releases) {
    const warmUps = new WarmUps();
    const first = warmUps.join({}, job);
    const second = warmUps.join({}, { ...job, prompt: "b" });
    const unrelated = warmUps.join({}, { ...job, shared: "other" });
    first.onRequest();
    expect(await Promise.all([first, second, unrelated].map(isReady))).toEqual([true, false, true]);
    release(first);
    expect(await isReady(second)).toBe(true);
  }
});

const cache_control = { type: "ephemeral", ttl: "1h" };
const cachePoint = { type: "default" };
const user = (...content) => [{ role: "user", content }];

it.each([
  [
    "a subscription's request, which has no mark to spare",
    {
      tools: [{ cache_control }],
      system: [{ cache_control }, { cache_control }],
      messages: user({ text: "diff job", cache_control }),
    },
    {
      tools: [{}],
      system: [{ cache_control }, { cache_control }],
      messages: user({ text: "diff", cache_control }, { text: " job", cache_control }),
    },
  ],
  [
    "Bedrock's format",
    { messages: user({ text: "diff job" }, { cachePoint }) },
    { messages: user({ text: "diff" }, { cachePoint }, { text: " job" }, { cachePoint }) },
  ],
  ["no request without marks", { messages: user({ text: "diff job" }) }, undefined],
  ["no request in Google's format", { contents: [] }, undefined],
])("marks the shared text in %s", (_name, payload, marked) => {
  expect(withBreakpointAfter("diff", payload)).toEqual(marked);
});

it("marks nothing in OpenAI Responses where the user has switched the cache off", () => {
  const input = [{ role: "user", content: [{ type: "input_text", text: "diff, then the job" }] }];
  expect(withResponsesBreakpointAfter("diff", { input }).input[0].content).toHaveLength(2);
  expect(withResponsesBreakpointAfter("diff", { input, prompt_cache_options: { mode: "explicit" } })).toBeUndefined();
});
