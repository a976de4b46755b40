import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  conversationFaults,
  inputCost,
  messageText,
  PROVIDERS,
  runPi,
  testdir,
  timesPaidFor,
} from "../testkit/index.ts";

const extension = (body) =>
  join(testdir({ "extension.ts": `export default function (pi) {\n${body}\n}\n` }), "extension.ts");

const script = [
  [{ thinking: "first thought" }, "Looking.", { tool: "bash", args: { command: "echo seen" } }],
  [{ thinking: "second thought" }, "Finished."],
];

// From the third prompt on, it rewrites the first one.
const REWRITE = `pi.on("context", ({ messages }) => {
  if (messages.filter(({ role }) => role === "user").length < 3) return;
  return { messages: messages.map((m, i) => (i === messages.findIndex(({ role }) => role === "user") ? { ...m, content: "other" } : m)) };
});`;

describe("Pi's own providers on loopback", () => {
  it.each(PROVIDERS)("%s reads like any other, and minds a changed prefix", async (provider) => {
    const { requests, stderr } = await runPi({
      provider,
      script,
      prompt: ["one", "two", "three"],
      args: ["--thinking", "high"],
      extensions: [extension(REWRITE)],
    });
    expect(stderr).toBe("");
    const [, , third, rewritten] = requests;
    expect(third.messages.slice(1).map((message) => [message.role, messageText(message)])).toEqual([
      ["user", "one"],
      ["assistant", "Looking."],
      ["tool", "seen\n"],
      ["assistant", "Finished."],
      ["user", "two"],
    ]);
    expect(third.messages[0].role).toBe("system");
    expect(third.messages[2]).toMatchObject({
      reasoning_content: "first thought",
      tool_calls: [{ id: third.messages[3].tool_call_id, function: { arguments: '{"command":"echo seen"}' } }],
    });
    expect(third.tools.map((tool) => tool.function.name)).toEqual(["read", "bash", "edit", "write"]);
    expect(third.reasoning_effort).toBe("high");

    const intact = requests.slice(0, 3);
    expect(conversationFaults(intact)).toEqual([]);
    expect(third.wire.reasoning.replayed).toHaveLength(2);
    expect(timesPaidFor(intact, "first thought")).toBe(1);
    expect(inputCost([third])).toBeLessThan(inputCost([requests[0]]) / 4);
    const charged = requests.map(({ wire }) => wire.charged);
    expect(charged).toEqual(provider === "github-copilot" ? [true, false, true, true] : [false, false, false, false]);

    expect(conversationFaults(requests)[0]).toMatch(/^Request 3 changed block \d+: .*one.* became .*other/);
    expect(timesPaidFor(requests, "first thought")).toBe(2);
    expect(rewritten.wire.reasoning.dropped).toHaveLength(provider === "google" ? 0 : 2);
  });

  it.each(["anthropic", "openai"] as const)("%s shows the tools that are active now", async (provider) => {
    const swap = `pi.on("turn_end", () => pi.setActiveTools(["bash", "ls"]));`;
    const { requests } = await runPi({ provider, script, extensions: [extension(swap)] });
    expect(requests[1].tools.map((tool) => tool.function.name)).toEqual(["bash", "ls"]);
  });

  it("reports reasoning that is not sent back", async () => {
    const forget = `pi.on("context", ({ messages }) => ({
      messages: messages.map((m) => (m.role === "assistant" ? { ...m, content: m.content.filter(({ type }) => type !== "thinking") } : m)),
    }));`;
    const { requests } = await runPi({ provider: "anthropic", script, extensions: [extension(forget)] });
    expect(conversationFaults(requests)).toEqual(["Request 1 lacks 1 reasoning blocks of the last answer"]);
  });

  it("refuses more optional strict parameters than Claude allows, after which Pi drops strictness", async () => {
    const wide = `pi.registerTool({
      name: "wide", label: "wide", description: "Many options.", execute: async () => ({ content: [] }),
      constrainedSampling: { type: "json_schema", strict: "prefer" },
      parameters: { type: "object", properties: Object.fromEntries([..."abcdefghijklmn"].map((key) => [key, { type: "string" }])) },
    });`;
    const { requests } = await runPi({ provider: "anthropic", extensions: [extension(wide)] });
    expect(requests.map(({ wire }) => wire.refusal)).toEqual([expect.stringContaining("union types (17)"), undefined]);
    expect(requests[1].tools.filter((tool) => tool.function.strict)).toEqual([]);
  });
});
