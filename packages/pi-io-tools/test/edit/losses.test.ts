import { chmodSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { runPi, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { refusePlaceholder } from "../../src/edit/placeholders.ts";
import { anchorsIn, bench, failure, numbered, releasedSession } from "../harness.ts";

describe("a write over changes that the model has not seen", () => {
  const theirs = {
    appended: `${numbered(9)}theirs\n`,
    changed: numbered(9).replace("line 5", "theirs"),
    removed: numbered(9).replace("line 5\n", ""),
  };
  const meanwhile = {
    nothing: () => {},
    "a restart": (tools) => tools.restart(),
    "a grep hit elsewhere": (tools) => tools.grep("line 1"),
    "an edit elsewhere": (tools) => tools.edit("f", { oldText: "line 1", newText: "one\nmore" }),
  };
  const cases = Object.keys(theirs).flatMap((how) => Object.keys(meanwhile).map((step) => [how, step]));

  test.each(cases)("is refused until it is read: a line %s, then %s", async (how, step) => {
    const tools = bench({ f: numbered(9) });
    await tools.read("f");
    tools.put({ f: theirs[how] });
    await meanwhile[step](tools);
    const refusal = await failure(tools.write("f", "mine\n"));
    expect(refusal).toMatch(how === "removed" ? /removed after line/ : /\n\+ theirs/);
    expect(refusal).not.toContain("+ line");
    await failure(tools.write("f", "mine\n", { exact: true }));
    await tools.read("f", JSON.parse(/read (\{.*)$/.exec(refusal)[1]));
    expect(await tools.write("f", "mine\n")).not.toContain("Note");
  });

  test("is refused after our own write too, and a first page counts as rereading only after the refusal", async () => {
    const tools = bench();
    await tools.write("f", numbered(2000));
    tools.put({ f: `${numbered(2000)}theirs\n` });
    await tools.read("f");
    expect(await failure(tools.write("f", "mine\n"))).toContain("+ theirs");
    await tools.read("f");
    await tools.write("f", "mine\n");
  });

  test("is not what follows our own edits, a change that was taken back, or the same text", async () => {
    const tools = bench({ f: numbered(100) });
    await tools.read("f");
    await tools.edit("f", { oldText: "line 50\n", newText: numbered(100, "new") });
    const edited = tools.text("f");
    tools.put({ f: "stashed\n" });
    await tools.grep("absent", { mode: "count" });
    await failure(tools.edit("f", { oldText: "absent", newText: "x" }));
    tools.put({ f: edited });
    expect(await tools.write("f", "a\n")).not.toContain("Note");
    tools.put({ f: "b\n" });
    await tools.write("f", "b\n");
  });

  test("is refused for a file that was empty when it was read", async () => {
    const tools = bench({ f: "" });
    await tools.read("f");
    tools.put({ f: "theirs\n" });
    expect(await failure(tools.write("f", "mine\n"))).toContain("+ theirs");
  });

  test("says how many lines went that were never read", async () => {
    const tools = bench({ never: numbered(120), partly: numbered(120) });
    expect(await tools.write("never", "x\n")).toContain("overwrote 120 lines that had not been read");
    await tools.read("partly", { limit: 20 });
    expect(await tools.write("partly", "x\n")).toContain("overwrote 100 lines");
  });
});

describe("a comment that stands for missing text", () => {
  const old = numbered(40).split("\n");
  test.each([
    "// ... rest unchanged ...",
    "  // ...",
    "# ... existing code ...",
    "    # rest of the file remains the same",
    "/* other 39 functions unchanged */",
    "{/* … remaining rows … */}",
    "<!-- rest of the page omitted for brevity -->",
    "-- (previous code stays as is)",
    "// existing code here",
    "// Rest of UserService unchanged",
    "// ... keep the remaining handlers as they are",
    "// implementation omitted for brevity",
    "// same as before",
    "function f() { /* unchanged */ }",
    "[... rest of the document ...]",
    "// the helpers remain unchanged",
  ])("%s is refused", (comment) => {
    expect(() => refusePlaceholder(old, ["kept", comment])).toThrow(/seems to stand for the rest/);
    refusePlaceholder([comment, ...old], ["kept", comment]);
    refusePlaceholder(["a"], ["kept", comment]);
  });

  test.each([
    "// The rest of the list is sorted later",
    "// keep existing behaviour for old clients",
    "// returns the input unchanged",
    "// ...and then flush the buffer",
    "# Other functions",
    "# run before the other hooks",
    "// other threads use the same lock",
    "const { a, ...rest } = b;",
    "    ...rest,",
    "[other]",
    "// TODO: more tests",
    "// ----------",
    "// Loading...",
    "// Before:",
    "...     left(10)",
    "[[4], ...]",
    "n = 400 * k  # ..., -399, 1, 401, ...",
  ])("%s passes", (comment) => {
    expect(() => refusePlaceholder(old, ["kept", comment])).not.toThrow();
  });

  test("may list the names that went, or be dots alone where those are no body", () => {
    const source = ["parse", "render", "format", "save", "f1", "f39"].map((name) => `function ${name}() {}`);
    for (const comment of [
      "// ... parse, render, format and save unchanged ...",
      "// f1..f39 omitted for brevity",
      "...",
    ])
      expect(() => refusePlaceholder(source, ["kept();", comment])).toThrow(/stand for the rest/);
    refusePlaceholder(source, ["def stub():", "    ..."]);
    refusePlaceholder(source, ["    ..."]);
    refusePlaceholder(source, ["kept();", "// callers parse, render and save the result"]);
  });

  test("is refused in every operation, and written with exact", async () => {
    const source = `class A {\n${Array.from({ length: 40 }, (_, index) => `  m${index}() {}\n`).join("")}}\n`;
    const tools = bench({ "f.ts": source });
    const a = anchorsIn(await tools.read("f.ts"));
    const text = "class A {\n  // ... rest unchanged ...\n}\n";
    for (const entry of [
      { op: "replace_symbol", symbol: "A", text },
      { op: "replace", anchor: a[1], end: a[42], text },
      { oldText: source, newText: text },
    ]) {
      expect(await failure(tools.edit("f.ts", entry))).toMatch(/3 lines in place of 42/);
    }
    expect(await failure(tools.write("f.ts", text))).toMatch(/stand for the rest.*exact: true/);
    expect(tools.text("f.ts")).toBe(source);
    await tools.write("f.ts", text, { exact: true });
  });
});

describe("new text is written as given", () => {
  const python = "class A:\n    @one\n    @two(1)\n    def f(self):\n        pass\n";
  const script = "a();\nexport async function f() {\n  b();\n}\nc();\n";
  const make = "X = a \\\n  b\nall: x\n\techo 1\n";
  const symbol = (name, text) => () => ({ op: "replace_symbol", symbol: name, text });
  const at = (op, line, text) => (a) => ({ op, anchor: a[line], text });

  test.each([
    ["f.ts", script, symbol("f", "async function f() {}"), /drops "export" from f/],
    ["f.ts", script, at("replace", 2, "function g() {"), /drops "export async" from f/],
    ["f.py", python, symbol("A.f", "    @one\n    def f(self): ..."), /lost its decorators @two\./],
    ["f.py", python, symbol("A.f", "@one\n@two(1)\ndef f(self): ..."), /by 0 spaces, where the old text had 4/],
    ["Makefile", make, at("replace", 4, "    echo 2"), /make needs a tab/],
    ["rules.mk", make, at("insert_after", 4, "  echo 2"), /make needs a tab/],
    ["f.ts", script, at("replace", 3, "  d();\n}"), /ends with a duplicate of the line below it \("}"\)/],
    ["f.ts", script, at("insert_after", 1, "a();\nd();"), /starts with a duplicate of the line above/],
    ["f.ts", script, () => ({ oldText: "b();", newText: "d();\n}\nc();" }), /duplicate of the 2 lines below/],
    ["f.ts", script, symbol("f", "export async function f(x) {\n  d();\n}"), undefined],
    ["f.ts", script, at("insert_after", 4, "\nfunction g() {\n}"), undefined],
    ["f.ts", script, () => ({ oldText: "  b();\n", newText: "" }), undefined],
    ["f.py", python, symbol("A.f", "    @two(2)\n    @one\n    def g(self): ..."), undefined],
    ["Makefile", make, at("replace", 2, "  c"), undefined],
  ])("in %s, with a note where it looks like a slip (%#)", async (path, text, entryFor, note) => {
    const tools = bench({ [path]: text });
    const entry = entryFor(anchorsIn(await tools.read(path)));
    const notes = (await tools.edit(path, entry)).split("\n").filter((line) => line.startsWith("Note:"));
    expect(notes).toEqual(note ? [expect.stringMatching(note)] : []);
    expect(tools.text(path)).toContain(entry.text ?? entry.newText);
  });
});

test("in Pi, across a fork and from a session of version 0.1, nothing is lost or misplaced", async () => {
  const twins = "def load():\n    return None\n\n\ndef save():\n    return None\n";
  const cwd = testdir({ "twins.py": twins, notes: "one\ntwo\nthree\n" });
  const call = (tool, args) => ({ tool, args });
  const replace = (line, text) =>
    call("edit", { path: "twins.py", edits: [{ op: "replace", anchor: anchorFor(line, "    return None"), text }] });
  const session = releasedSession(cwd);
  const script = [
    [call("read", { path: "notes" }), replace(2, "return 1")],
    "done",
    [
      replace(2, "    return 2"),
      replace(6, "    return 3"),
      call("write", { path: "notes", content: "mine\n" }),
      call("read", { path: "notes" }),
      call("write", { path: "notes", content: "one\n# ... rest unchanged\n" }),
      call("write", { path: "notes", content: "mine\n" }),
    ],
  ];
  const options = { packages: ["pi-io-tools"], session: true };
  const sandbox = await runPi({ ...options, cwd, script, args: ["--session", session] });
  expect(sandbox.toolResults[1].text).toContain("indented by 0 spaces");
  writeFiles(cwd, { notes: "one\ntwo\nthree\ntheirs\n" });
  const { toolResults } = await runPi({ ...options, sandbox, args: ["--fork", session] });
  expect(toolResults.map(({ isError }) => isError)).toEqual([true, false, true, false, true, false]);
  expect(toolResults[0].details.searchReads).not.toEqual([]);
  expect(readFileSync(join(cwd, "twins.py"), "utf8")).toBe("def load():\nreturn 1\n\n\ndef save():\n    return 3\n");
});

describe("write", () => {
  test("leaves a read-only file, and refuses half of a surrogate pair and a folder's name", async () => {
    const tools = bench({ locked: "a\n" });
    chmodSync(join(tools.cwd, "locked"), 0o444);
    expect(await failure(tools.write("locked", "b"))).toMatch(/read-only/);
    expect(await failure(tools.write("f", "\uD83D"))).toMatch(/surrogate/);
    expect(await failure(tools.write("f/", "b"))).toMatch(/names a directory/);
    expect([readdirSync(tools.cwd), tools.text("locked")]).toEqual([["locked"], "a\n"]);
  });

  test("says when the old file was too large to compare, and notes a recipe with spaces", async () => {
    const tools = bench({ Makefile: "" });
    truncateSync(join(tools.cwd, "Makefile"), 51 * 2 ** 20);
    expect(await tools.write("Makefile", "all:\n  echo\n")).toMatch(/without being compared.*make needs a tab/s);
  });

  test("goes ahead after one refusal where the model has no read of ours", async () => {
    const tools = bench({ f: "a\n" });
    tools.call.canRead = () => false;
    await tools.grep("a");
    tools.put({ f: "a\ntheirs\n" });
    expect(await failure(tools.write("f", "mine\n"))).toContain("+ theirs");
    await tools.write("f", "mine\n");
  });
});
