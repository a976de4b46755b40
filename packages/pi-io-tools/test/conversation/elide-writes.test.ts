import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  conversationFaults,
  createSandbox,
  PROVIDERS,
  runPi,
  startRpc,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { chooseCallRecord } from "../../src/conversation/call-record.ts";
import { elideWrites } from "../../src/conversation/elide-writes.ts";
import { releasedSession } from "../harness.ts";

const packages = ["pi-io-tools"];
const write = (name) => ({ tool: "write", args: { path: name, content: `${name}_BODY\n` } });
const list = { tool: "bash", args: { command: "true" } };
const think = (label) => ({ thinking: `${label}_THOUGHT` });
const timesIn = (request, text) => JSON.stringify(request.messages).split(text).length - 1;
const elidedIn = (request) =>
  [...JSON.stringify(request.messages).matchAll(/record elided[^\]]*\]\\nCreated (\w+)/g)].map(([, name]) => name);
const configure = ({ agentDir }, callRecordInContext) =>
  writeFiles(agentDir, { "io-tools/settings.json": JSON.stringify({ fileTools: { write: { callRecordInContext } } }) });

test.each(PROVIDERS)("on %s each file is sent once, and no reasoning, cache or money is lost", async (provider) => {
  const script = [
    [write("one"), write("two")],
    ["saying", write("three"), list],
    [think("alone"), write("four")],
    [think("mixed"), write("five"), list],
    [write("one/bad"), write("six")],
  ];
  const { requests, agentDir, stderr } = await runPi({ packages, provider, script, session: true });
  expect([stderr, requests.length, conversationFaults(requests)]).toEqual(["", script.length + 1, []]);
  const last = requests.at(-1);
  for (const name of ["one", "two", "three", "four", "five", "six", "one/bad"])
    expect([name, timesIn(last, `${name}_BODY`)]).toEqual([name, 1]);
  expect([timesIn(last, "alone_THOUGHT"), timesIn(last, "mixed_THOUGHT")]).toEqual([1, 1]);
  expect(requests.filter(({ wire }) => wire.charged)).toHaveLength(Number(provider === "github-copilot"));
  // Gemini signs its calls, and so reasons in every message. OpenAI has its effort set before each answer.
  const elided = { "github-copilot": [], google: [], openai: ["three"] };
  expect(elidedIn(last)).toEqual(elided[provider] ?? ["one", "two", "three", "six"]);

  const strict = last.tools.filter((tool) => tool.function.strict).map((tool) => tool.function.name);
  if (provider === "anthropic" || provider === "openai-codex")
    expect(strict.sort()).toEqual(["bash", "edit", "read", "write"]);
  const [file] = readdirSync(join(agentDir, "sessions"), { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  const stored = readFileSync(join(agentDir, "sessions", file), "utf8");
  expect([stored.includes('"content":"one_BODY'), stored.includes("call record elided;")]).toEqual([true, false]);
});

test("the choice for a write holds through another model, another setting and a restart", async () => {
  const script = [write("one"), "done", write("first"), write("two"), "done", write("three"), "done", write("four")];
  const pi = await startRpc({ packages, provider: "github-copilot", script });
  await pi.prompt("go");
  await pi.send({ type: "set_model", provider: "anthropic", modelId: "claude-opus-5-5" });
  await pi.prompt("go");
  await pi.close();
  const restart = (setting) => {
    configure(pi, setting);
    return runPi({ packages, sandbox: pi, session: true, args: ["--continue"] });
  };
  await restart("full");
  const { requests } = await restart("elide");
  expect(conversationFaults(requests.slice(2))).toEqual([]);
  expect(elidedIn(requests.at(-1))).toEqual(["two", "four"]);
  const counts = ["one", "first", "two", "three", "four"].map((name) => timesIn(requests.at(-1), `${name}_BODY`));
  expect(counts).toEqual([1, 1, 1, 2, 1]);
});

test("a session of version 0.1 goes on in the shape in which it was sent", async () => {
  const sandbox = await createSandbox({ provider: "anthropic" });
  const args = ["--session", releasedSession(sandbox.cwd)];
  const { requests } = await runPi({ packages, sandbox, session: true, args });
  expect(elidedIn(requests[0])).toEqual(["plain", "alone"]);
  expect([timesIn(requests[0], "mixed_BODY"), timesIn(requests[0], "mixed_THOUGHT")]).toEqual([2, 1]);
});

const call = { type: "toolCall", id: "1", name: "write", arguments: {} };
const thought = { type: "thinking", thinking: "" };
const assistant = (...content) => ({ role: "assistant", content });

test.each([
  ["auto", "openai/gpt-5.6-luna", [[thought], [call]], "elided"],
  ["auto", "amazon-bedrock/us.anthropic.claude-opus-5-5-v1", [[thought], [call]], "elided"],
  ["auto", "openai/gpt-5.5", [[thought], [call]], "shortened"],
  ["elide", "openai/gpt-5", [[thought], [call]], "shortened"],
  ["auto", "deepseek/deepseek-reasoner", [[thought], [call]], "shortened"],
  ["auto", "openai/gpt-5.5", [[thought], "user", [call]], "elided"],
  ["elide", "anthropic/claude-opus-5-5", [[thought, call]], "shortened"],
  ["elide", "github-copilot/gpt-6", [[call]], "elided"],
  ["auto", "openai/gpt-6", [[{ ...call, id: "a script" }]], "full"],
])("%s on %s, after %j: %s", (setting, name, turns, expected) => {
  const [provider, model] = name.split("/");
  const branch = turns.map((turn) => ({
    type: "message",
    message: turn === "user" ? { role: "user" } : { ...assistant(...turn), provider, model },
  }));
  expect(chooseCallRecord(setting, "1", branch)).toBe(expected);
});

test("ambiguous pairs, and results that do not hold the file, are left alone", () => {
  const result = (text = "Created f (1 bytes)\n\n1:abc|x") => ({
    role: "toolResult",
    toolCallId: "1",
    toolName: "write",
    content: [{ type: "text", text }],
  });
  const turns = [
    [assistant(call, call), result()],
    [assistant(call), result(), result()],
    [assistant(call)],
    [assistant(call), result("Successfully wrote")],
    [assistant(call), result("Created f (1 bytes)\n[It holds your content.]")],
  ];
  for (const messages of turns) expect(elideWrites(messages, "auto")).toEqual(messages);
  expect(elideWrites([assistant(call), result()], "auto").map(({ role }) => role)).toEqual(["user"]);
  expect(elideWrites([assistant(call), result()], "full")).toHaveLength(2);
});
