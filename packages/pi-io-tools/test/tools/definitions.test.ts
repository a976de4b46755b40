import { readFileSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { git, runPi, testdir, testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";

const packages = ["pi-io-tools"];
const call = (tool, args) => ({ tool, args });
const bash = (command) => call("bash", { command });
const extension = (source) => join(testdir({ "other.ts": source }), "other.ts");
const SOURCE = "export const foo = 1;\nexport function f() {\n  return foo;\n}\n";

test("filler values count as not given, and every result names the lines that it showed", async () => {
  const cwd = testRepo({ "a.ts": SOURCE, f: "a\nb\nc\n" });
  const fileSet = { cached: false, others: false, ignored: false };
  const blank = { anchor: "", end: "", text: "", symbol: "", oldText: "", newText: "" };
  const rename = { path: "a.ts", line: 1, name: "foo", newName: "bar" };
  const pairs = [
    ["read", { path: "a.ts" }, { offset: 0, limit: 0, map: false, symbol: "", bundle: false }],
    ["read", { path: "a.ts", symbol: "f" }, { offset: 0, limit: 0, map: false, bundle: false }],
    ["read", { path: "a.ts", map: true }, { offset: null, limit: null, symbol: null, bundle: null }],
    ["grep", { pattern: "foo" }, { path: "", glob: "", context: 0, limit: 0, mode: "", literal: false }],
    ["search", { pattern: "return $_" }, { language: "", path: "", limit: 0, ...fileSet }],
    ["refs", { name: "foo" }, { path: "", line: 1, column: 1, limit: 0, ...fileSet }],
    ["refs", { name: "foo", path: "a.ts", line: 3 }, { column: 1, limit: 0, ...fileSet }],
    ["rename", rename, { column: 1, apply: false, detail: "", strings: false, ...fileSet }],
  ];
  const edits = [
    { ...blank, op: "replace", anchor: anchorFor(1, "a") },
    { ...blank, op: "delete", anchor: anchorFor(2, "b") },
    { ...blank, op: "replace", oldText: "c" },
  ];
  // One message with a write in it, so that the results come in order.
  const script = [
    [
      ...pairs.flatMap(([tool, given, filler]) => [call(tool, given), call(tool, { ...given, ...filler })]),
      call("edit", { path: "f", edits }),
      call("write", { path: "g", content: "", exact: false }),
    ],
  ];
  const { toolResults } = await runPi({ packages, cwd, script });
  expect(toolResults.filter(({ isError }) => isError)).toEqual([]);
  pairs.forEach((_, index) => {
    expect(toolResults[2 * index + 1].text).toBe(toolResults[2 * index].text);
  });
  expect(readFileSync(join(cwd, "f"), "utf8")).toBe("\n\n");

  const reads = toolResults.map(({ details }) =>
    details.searchReads.map((read) => `${read.startLine}-${read.endLine}`),
  );
  const distinct = reads.filter((_, index) => index % 2 === 0).map((ranges) => ranges.join(" "));
  expect(distinct).toEqual(["1-4", "2-4", "1-2", "1-1 3-3", "3-3", "1-1 3-3", "1-1 3-3", "1-1 3-3", "1-2"]);
  expect(toolResults[0].details.searchReads[0].file).toBe(join(cwd, "a.ts"));
});

test("the calls of a message take effect in their order, and one that only reads stays parallel", async () => {
  const cwd = testRepo({ "a.ts": SOURCE, gone: "still here\n" });
  // Each of the two ends only once the other has begun.
  const meet = (own, other) => bash(`touch .git/${own}; until [ -e .git/${other} ]; do sleep 0.05; done`);
  const script = [
    [call("read", { path: "gone" }), bash("rm gone"), meet("x", "y"), call("grep", { pattern: "foo" }), meet("y", "x")],
    [call("rename", { path: "a.ts", line: 1, name: "foo", newName: "bar" }), call("read", { path: "a.ts" })],
    [call("rename", { path: "a.ts", line: 2, name: "f", newName: "g", apply: true }), bash("grep 'function g' a.ts")],
    [
      call("rename", { path: "a.ts", line: 1, name: "foo", newName: "bar", apply: true }),
      call("edit", { path: "a.ts", edits: [{ oldText: "return bar", newText: "return -bar" }] }),
      call("write", { path: "new", content: "x" }),
      bash("git add -A && git -c user.name=a -c user.email=a@example.com commit -m x"),
    ],
  ];
  const { toolResults } = await runPi({ packages, cwd, script });
  expect(toolResults.filter(({ isError }) => isError)).toEqual([]);
  expect(toolResults.slice(5, 7).map(({ toolName }) => toolName)).toEqual(["read", "rename"]);
  expect(git(cwd, "show", "HEAD:a.ts")).toContain("return -bar");
  expect(git(cwd, "status", "--short")).toBe("");
});

test("when another package's read has won, the user is told once", async () => {
  const other = extension(`export default (pi) => pi.registerTool({
    name: "read", label: "read", description: "theirs", parameters: { type: "object" },
    execute: async () => ({ content: [{ type: "text", text: "theirs" }], details: {} }),
  });`);
  const options = { script: [call("read", {})], prompt: ["one", "two"] };
  const ours = join(import.meta.dirname, "../..");
  const { stderr, toolResults } = await runPi({ ...options, extensions: [other, ours] });
  expect(toolResults[0].text).toBe("theirs");
  expect(stderr).toMatch(/^pi-io-tools: Pi uses read from .*other\.ts, and not ours.*\n$/);
});

test.each([
  [
    "another package registered a grammar first",
    `load("@ast-grep/napi").registerDynamicLanguage({ theirs: load("@ast-grep/lang-python") });`,
    /Syntax not checked.*another package registered/,
    /new syntax error/,
  ],
  [
    "the parser has no build for this host",
    `const { dlopen } = process;
     process.dlopen = (module, path) => { if (path.includes("ast-grep")) throw new Error("no"); dlopen(module, path); };`,
    /Syntax not checked.*python parser is not available/,
    /Syntax not checked.*typescript parser is not available/,
  ],
])("reads and edits work when %s", async (_name, setUp, python, script) => {
  const cwd = testdir({ "a.py": `x = 1\n${"y = 2\n".repeat(400)}`, "a.ts": "f(1);\n" });
  const other = extension(`import { createRequire } from "node:module";
    const load = createRequire(${JSON.stringify(import.meta.filename)});
    export default () => { ${setUp} };`);
  const { toolResults } = await runPi({
    packages,
    cwd,
    extensions: [other],
    script: [
      call("read", { path: "a.py" }),
      call("edit", { path: "a.py", edits: [{ oldText: "x = 1", newText: "x = 3" }] }),
      call("edit", { path: "a.ts", edits: [{ oldText: "1)", newText: "1" }] }),
      call("edit", { path: "a.py", edits: [{ op: "replace_symbol", symbol: "x", text: "x = 4" }] }),
    ],
  });
  expect(toolResults.map(({ isError }) => isError)).toEqual([false, false, false, true]);
  expect(toolResults[0].text).toMatch(/^1:\w+\|x = 1\n.*No Structure Map.*not available/s);
  expect(toolResults[1].text).toMatch(python);
  expect(toolResults[2].text).toMatch(script);
  expect(readFileSync(join(cwd, "a.py"), "utf8")).toMatch(/^x = 3\n/);
});
