import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, runPi, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { elideWrites } from "../../src/tools/elide-writes.ts";

const packages = ["pi-io-tools"];
const write = (name) => ({ tool: "write", args: { path: name, content: `${name}_BODY\n` } });
const read = { tool: "read", args: { path: "one" } };
const think = (label) => ({ thinking: `${label}_THOUGHT` });
const script = [
  [write("one"), write("two")],
  ["saying", write("three"), read],
  [think("alone"), write("four")],
  [think("mixed"), write("five"), read],
  [think("spoken"), "saying", write("six")],
  [write("one/bad"), write("seven")],
];
const timesIn = (request, text) => JSON.stringify(request).split(text).length - 1;

/** A conversation as a flat list of `[kind, id]`, whatever its format. */
const FLATTEN = {
  "openai-completions": ({ messages }) =>
    messages.flatMap(({ role, content, tool_calls: calls = [], tool_call_id: id, reasoning_content: thought }) => {
      if (role !== "assistant") return [role === "tool" ? ["result", id] : ["user"]];
      const parts = [...(content ? [["text"]] : []), ...calls.map((call) => ["call", call.id])];
      return [...(thought ? [["thought"]] : []), ...(parts.length > 0 ? parts : [["empty"]])];
    }),
  "openai-responses": ({ input }) =>
    input.map(({ type, role, call_id: id }) => [
      { function_call: "call", function_call_output: "result", reasoning: "thought" }[type] ??
        (role === "assistant" ? "text" : "user"),
      id,
    ]),
  "anthropic-messages": ({ messages }) =>
    messages.flatMap(({ role, content }) => {
      if (content.length === 0) return [["empty"]];
      return [content]
        .flat()
        .map(({ type, id, tool_use_id: answered }) => [
          { tool_use: "call", tool_result: "result", thinking: "thought" }[type] ?? (role === "user" ? "user" : "text"),
          id ?? answered,
        ]);
    }),
};

// Anthropic's cache marks move to the newest message, and are no part of the prefix.
const conversationOf = (request) =>
  JSON.stringify(request.messages ?? request.input, (key, value) =>
    key === "cache_control" ? undefined : value,
  ).slice(0, -1);

test.each(Object.keys(FLATTEN))("in %s, elided requests are valid and each extends the last", async (api) => {
  const { requests: seen, agentDir, stderr } = await runPi({ packages, api, script, session: true });
  const requests = seen.map(({ wire }) => wire.body);
  expect([stderr, requests.length]).toEqual(["", script.length + 1]);
  const last = requests.at(-1);
  const bodies = ["one", "two", "three", "four", "five", "six", "seven", "one/bad"].map((name) =>
    timesIn(last, `${name}_BODY`),
  );
  // `one` is also read twice; `five` and `six` follow signed reasoning; the failed write keeps its call.
  expect(bodies).toEqual([3, 1, 1, 1, 2, 2, 1, 1]);
  expect(["alone", "mixed", "spoken"].map((label) => timesIn(last, `${label}_THOUGHT`))).toEqual([0, 1, 1]);
  expect(conversationOf(last)).toMatch(
    /call record elided[^\]]*\]\\nCreated one \(9 bytes\)\\n\\n1:\w{3}\|one_BODY.*Created two/,
  );

  for (const [index, request] of requests.entries()) {
    const open = new Set();
    FLATTEN[api](request).forEach(([kind, id], position, items) => {
      expect(kind).not.toBe("empty");
      if (kind === "thought") expect(["call", "text"]).toContain(items[position + 1]?.[0]);
      if (kind === "call") open.add(id);
      if (kind === "result") expect(open.delete(id)).toBe(true);
      if (kind === "user") expect(open.size).toBe(0);
    });
    expect(open.size).toBe(0);
    if (index > 0) expect(conversationOf(request).startsWith(conversationOf(requests[index - 1]))).toBe(true);
  }
  const [file] = readdirSync(join(agentDir, "sessions"), { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  const stored = readFileSync(join(agentDir, "sessions", file), "utf8");
  expect([stored.includes('"content":"four_BODY'), stored.includes("call record elided;")]).toEqual([true, false]);
});

test("full keeps Pi's own shape", async () => {
  const sandbox = await createSandbox({ script: [write("one")] });
  writeFiles(sandbox.agentDir, { "io-tools/settings.json": '{"fileTools":{"write":{"callRecordInContext":"full"}}}' });
  const { requests } = await runPi({ packages, sandbox });
  expect(requests[1].messages.slice(-2).map(({ role }) => role)).toEqual(["assistant", "tool"]);
});

test("ambiguous pairs, and results of Pi's own write, are left alone", () => {
  const call = { type: "toolCall", id: "1", name: "write", arguments: {} };
  const result = (text = "Created f (1 bytes)") => ({
    role: "toolResult",
    toolCallId: "1",
    toolName: "write",
    content: [{ type: "text", text }],
  });
  const assistant = (...content) => ({ role: "assistant", content });
  const turns = [
    [assistant(call, call), result()],
    [assistant(call), result(), result()],
    [assistant(call)],
    [assistant(call), result("Successfully wrote")],
  ];
  for (const messages of turns) expect(elideWrites(messages)).toEqual(messages);
  expect(elideWrites([assistant(call), result()]).map(({ role }) => role)).toEqual(["user"]);
});
