import { readFileSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { isRunning, messageText, runPi, startRpc, testdir, waitUntil, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { numbered } from "./harness.ts";
import { serversIn } from "./lsp/processes.ts";

const packages = ["pi-io-tools"];
const call = (tool, args) => ({ tool, args });
const toolsOf = ({ requests }) =>
  (requests[0].tools ?? [])
    .map((tool) => tool.function.name)
    .sort()
    .join(" ");
const replace = (line, text) => ({ op: "replace", anchor: anchorFor(line, `line ${line}`), text });
const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

test("the tools chain in Pi, in parallel too, and take edits in every shape that models send", async () => {
  const cwd = testdir({ f: numbered(100), "a.ts": "export const foo = 1;\nf(foo);\n", "p.png": PIXEL });
  const { toolResults, requests, stderr } = await runPi({
    packages,
    cwd,
    script: [
      [
        call("read", { path: "f" }),
        call("grep", { pattern: "foo" }),
        call("search", { pattern: "f($_)" }),
        call("refs", { name: "foo" }),
      ],
      [
        call("edit", { path: "f", edits: [replace(50, "a\nb")] }),
        call("edit", { path: "f", edits: [replace(75, "c")] }),
      ],
      call("edit", { path: "f", edits: JSON.stringify([replace(1, "d")]) }),
      call("edit", { path: "f", edits: [JSON.stringify(replace(2, "e"))] }),
      call("edit", { path: "f", edits: [{ oldText: "line 99", newText: "f" }] }),
      call("edit", { path: "f", oldText: "line 100", newText: "g" }),
      call("rename", { path: "a.ts", line: 1, name: "foo", newName: "bar", apply: true }),
      call("read", { path: "p.png" }),
    ],
  });
  expect([stderr, toolResults.filter(({ isError }) => isError)]).toEqual(["", []]);
  const changes = { 1: "d", 2: "e", 50: "a\nb", 75: "c", 99: "f", 100: "g" };
  expect(readFileSync(join(cwd, "f"), "utf8")).toBe(
    numbered(100).replace(/line (\d+)/g, (line, number) => changes[number] ?? line),
  );
  expect(readFileSync(join(cwd, "a.ts"), "utf8")).toBe("export const bar = 1;\nf(bar);\n");
  expect(JSON.stringify(requests.at(-1))).toContain("data:image/png;base64,");
  expect(toolResults[6].details).toMatchObject({ diff: expect.stringContaining("+  1 d"), firstChangedLine: 1 });
});

test("codemode scripts get structured results, and bash output whole", async () => {
  const cwd = testdir({ f: "a\nb\n" });
  const code = `const { lines } = await tools.grep({ pattern: "b" });
    const { changed } = await tools.edit({ path: lines[0].path, edits: [{ op: "delete", anchor: lines[0].anchor }] });
    return [changed, JSON.stringify(await tools.bash({ command: "seq 500" })).includes("250")].join();`;
  const script = [call("codemode", { code }), call("bash", { command: "seq 1500" })];
  const { toolResults } = await runPi({ packages, cwd, settings: { defaultTools: ["+codemode"] }, script });
  expect(toolResults.find(({ toolName }) => toolName === "codemode").text).toContain("true,true");
  expect(toolResults.at(-1).text).not.toContain("\n750\n");
  expect(readFileSync(join(cwd, "f"), "utf8")).toBe("a\n");
});

test("after a restart, the session's results place an anchor or refuse it", async () => {
  const cwd = testdir({ f: "a {\n  1\n}\nb {\n  2\n}\nc {\n  3\n}\n" });
  const edit = (line) =>
    call("edit", { path: "f", edits: [{ op: "replace", anchor: anchorFor(line, "}"), text: "MARK" }] });
  const sandbox = await runPi({
    packages,
    cwd,
    session: true,
    script: [call("read", { path: "f" }), "done", edit(3), edit(9)],
  });
  writeFiles(cwd, { f: "b {\n  2\n}\nc {\n  3\n}\n" });
  const { toolResults } = await runPi({ packages, sandbox, session: true, args: ["--continue"] });
  expect(toolResults.map(({ isError }) => isError)).toEqual([true, false]);
  expect(readFileSync(join(cwd, "f"), "utf8")).toBe("b {\n  2\n}\nc {\n  3\nMARK\n");
});

test("other packages learn what a call does, and their anchors go into edit", async () => {
  const cwd = testdir({ f: numbered(3) });
  const calls = [
    ["read"],
    ["grep"],
    ["search"],
    ["refs"],
    ["rename"],
    ["rename", { apply: true }],
    ["edit"],
    ["write"],
    ["bash"],
  ];
  const { toolResults } = await runPi({
    packages,
    cwd,
    extensions: [join(import.meta.dirname, "fixtures/asker.ts")],
    script: [
      call("ask", { calls: calls.map(([toolName, input = {}]) => ({ toolName, input })) }),
      call("ask", { path: "f", anchors: [anchorFor(2, "line 2")] }),
      () => {
        writeFiles(cwd, { f: `new\n${numbered(3)}` });
        return call("edit", { path: "f", edits: [replace(2, "x")] });
      },
    ],
  });
  expect(toolResults.slice(0, 2).map(({ text }) => text)).toEqual([
    "read read read read read write write write absent",
    "answered",
  ]);
  expect(readFileSync(join(cwd, "f"), "utf8")).toBe("new\nline 1\nx\nline 3\n");
});

describe("tool selection", () => {
  test("by default all are on, within 6,000 bytes a request", async () => {
    const [ours, bare] = [await runPi({ packages }), await runPi({})];
    expect(toolsOf(ours)).toBe("bash diagnostics edit grep move read refs rename rewrite search write");
    expect(JSON.stringify(ours.requests[0]).length - JSON.stringify(bare.requests[0]).length).toBeLessThanOrEqual(6000);
    expect(messageText(ours.requests[0].messages[0])).toContain("anchors go straight into edit");
  });

  test.each([
    [{ args: ["--tools", "read,refs"] }, "read refs"],
    [{ args: ["--exclude-tools", "grep,rename"] }, "bash diagnostics edit move read refs rewrite search write"],
    [{ args: ["--tools", "-write,-grep,-rename"] }, "bash diagnostics edit move read refs rewrite search"],
    [{ args: ["--no-tools"] }, ""],
    [{ settings: { defaultTools: ["read", "-rename"] } }, "diagnostics move read refs rewrite search"],
  ])("%j is respected", async (options, expected) => {
    expect(toolsOf(await runPi({ packages, ...options }))).toBe(expected);
  });
});

test.skipIf(process.platform !== "linux").each(["killed", "closed"])(
  "no language server outlives a Pi that is %s",
  async (how) => {
    const cwd = testdir({ "a.ts": "export const foo = 1;\n", "a.py": "foo = 1\n" });
    const pi = await startRpc({ packages, cwd, script: [call("refs", { name: "foo" })] });
    const events = await pi.prompt("go");
    expect(JSON.stringify(events.filter(({ type }) => type === "tool_execution_update"))).toContain("Starting Pyright");
    const servers = serversIn(cwd, pi.child.pid);
    expect(servers).toHaveLength(2);
    if (how === "killed") pi.child.kill("SIGKILL");
    else await pi.close();
    await waitUntil(() => !servers.some(isRunning));
  },
);
