import { execFileSync } from "node:child_process";
import { readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { anchorsIn, bare, bench, failure, numbered } from "../harness.ts";

const count = (text) => Object.keys(anchorsIn(text)).length;
const entriesOf = (map) => bare(map).split("\n").slice(1, -1);

describe("read", () => {
  test("pages a file within its budgets, with grace for a small one", async () => {
    const tools = bench({
      small: numbered(375),
      large: numbered(376),
      wide: `${"x".repeat(999)}\n`.repeat(30),
      empty: "",
    });
    expect(count(await tools.read("small"))).toBe(375);
    expect(await tools.read("large")).toMatch(
      /\|line 250\n\[Lines 251-376 omitted: read \{"path":"large","offset":251\}\]$/,
    );
    expect(count(await tools.read("large", { limit: 300 }))).toBe(300);
    expect(count(await tools.read("wide"))).toBe(16);
    expect(await tools.read("empty")).toMatch(/empty/);
    expect(await failure(tools.read("small", { offset: 376 }))).toMatch(/past the end.*375 lines/);
  });

  test("follows its settings", async () => {
    const read = (options) => bench({ f: numbered(10) }, { settings: { read: options } }).read("f");
    expect(count(await read({ defaultMaxLines: 4 }))).toBe(4);
    expect(count(await read({ defaultMaxLines: 4, smallFileGraceMultiplier: 3 }))).toBe(10);
    expect(count(await read({ defaultMaxBytes: 21 }))).toBe(3);
    expect(await read({ maxLineChars: 2 })).toContain("|li… [clipped: 6 characters in all]");
  });

  test("gives the same anchors whatever the endings, the BOM or the file's name", async () => {
    const tools = bench({ plain: "é\nb\n", "my dir/a b é": "\uFEFFé\r\nb" });
    expect(await tools.read("@my dir/a b e\u0301")).toBe(await tools.read("plain"));
  });

  test("clips a 200 KB line, which can still be replaced", async () => {
    const tools = bench({ f: `${"x".repeat(200_000)}\n` });
    const result = await tools.read("f");
    expect(result).toMatch(/^.{2006}… \[clipped: 200000 characters in all\]$/);
    await tools.edit("f", { op: "replace", anchor: anchorsIn(result)[1], text: "y" });
    expect(tools.text("f")).toBe("y\n");
  });

  test("streams a large file as it would read a small one", async () => {
    const tools = bench({ large: `\uFEFFé\r\n${"y".repeat(9e6)}\r\nlast`, small: "é\ny\nlast" });
    const [large, small] = [await tools.read("large"), await tools.read("small")].map((text) => text.split("\n"));
    expect([large[0], large[2]]).toEqual([small[0], small[2]]);
    expect(large[1]).toMatch(/clipped: 9000000 bytes in all/);
  });

  test("shows text that is not clean UTF-8 as Pi does, and says that edit will refuse it", async () => {
    const latin = (tail) => Buffer.from(`caf\xE9\n${tail}`, "latin1");
    const tools = bench({ small: latin(""), large: latin("x\n".repeat(5e6)), nul: "const separator = '\0';\n" });
    for (const path of ["small", "large"])
      expect(bare(await tools.read(path))).toMatch(/^1\|caf\uFFFD\n.*edit refuses .*invalid byte 0xE9/s);
    expect(bare(await tools.read("nul"))).toMatch(/^1\|const separator.*edit refuses nul, which holds NUL/s);
  });

  test("names what is wrong with a path", async () => {
    const tools = bench({ "src/config.ts": "", data: Buffer.from([1, 0, 2]), latin: Buffer.from([0xe9]) });
    execFileSync("mkfifo", [join(tools.cwd, "pipe")]);
    symlinkSync("loop", join(tools.cwd, "loop"));
    const cases = {
      src: /a directory/,
      "src/confg.ts": /did you mean src\/config.ts\?/,
      "srcs/config.ts": /did you mean src\/config.ts/,
      pipe: /FIFO/,
      "/dev/null": /a device/,
      data: /binary/,
      loop: /loop/,
      "data/x": /not a folder/,
    };
    for (const [path, message] of Object.entries(cases))
      expect(await failure(tools.read(path, { symbol: "a" }))).toMatch(message);
    for (const path of ["src", "pipe", "data/x"]) expect(await failure(tools.write(path, "x"))).toMatch(cases[path]);
    expect(await failure(tools.write("latin", "x"))).toMatch(/0xE9/);
    expect(await failure(tools.grep("x", { path: "pipe" }))).toMatch(/FIFO/);
  });
});

describe("maps", () => {
  const script =
    "export const N = 1;\nexport function f(a) {\n  const local = 1;\n}\nclass K {\n  x = 1;\n  m() {}\n}\nconst g = () => 1;\n";
  test.each([".js", ".jsx", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx"])("of %s", async (extension) => {
    const map = await bench({ [`f${extension}`]: script }).read(`f${extension}`, { map: true });
    expect(entriesOf(map)).toEqual([
      "1 const N",
      "2-4 function f(a)",
      "5-8 class K",
      "6  field x",
      "7  method m()",
      "9 function g()",
    ]);
  });

  const python = "N = 1\n@d\nclass K:\n    x: int\n    async def m(self):\n        y = 1\n";
  const pythonMap = ["1 variable N", "2-6 class K", "4  field x", "5-6  method m(self)"];
  test.each([
    [
      "f.ts",
      "interface I {\n  a: 1;\n}\ntype T = 1;\nenum E {}\nnamespace N {\n  export const c = 1;\n}\n",
      ["1-3 interface I", "2  property a", "4 type T", "5 enum E", "6-8 namespace N", "7  const c"],
    ],
    ["f.py", python, pythonMap],
    ["f.pyi", python, pythonMap],
    ["f.md", "---\nt: 1\n---\n# A\n\n```\n# no\n```\n\nB\n-\ntext\n# C\n", ["4-12 # A", "10-12 ## B", "13 # C"]],
    ["f.json", '{\n"a": {\n"b": [1]\n}\n}\n', ["2-4 object a (1)", "3  array b (1)", "3   [0] = 1"]],
    ["f.jsonc", '// c\n{"a": 1,}\n', ["2 a = 1"]],
    ["f.yaml", "a:\n  b: 1\n# c\nd: x\n", ["1-2 object a (1)", "2  b = 1", "4 d = x"]],
    ["f.yml", "a: 1\n---\nb: 2\n", ["1  a = 1", "3  b = 2"]],
    [
      "f.toml",
      "a = 1\n[t.u]\nb = [1]\n[[c]]\n",
      ["1 a = 1", "2-3 table t.u (1)", "3   array b (1)", "4 table c[0] (0)"],
    ],
  ])("of %s, with a BOM and CRLF too", async (path, text, expected) => {
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
      expect(entriesOf(await bench({ [path]: saved }).read(path, { map: true }))).toEqual(expected);
    }
  });

  test("are refused for a file whose lines end in a bare CR", async () => {
    expect(await bench({ "f.py": python.replaceAll("\n", "\r") }).read("f.py", { map: true })).toMatch(/bare CR/);
  });

  test.each([
    ["f.ts", "function f() {\n", "}\n"],
    ["f.js", "f(() => { const x = 1;\n", "});\n"],
    ["f.py", "[\n", "]\n"],
    ["f.json", '{"a":\n', "}\n"],
    ["f.yaml", "[\n", "]\n"],
    ["f.md", "> ", "\n"],
    ["f.md", "- ", "\n"],
  ])("give way to plain lines in %s nested 5,000 deep with %j", async (path, open, close) => {
    const tools = bench({ [path]: `${open.repeat(5000)}777${close.repeat(5000)}` });
    expect(await tools.read(path)).toMatch(/^1:.*\[No Structure Map: .* over 500 levels deep/s);
    expect(await tools.edit(path, { oldText: "777", newText: "8" })).not.toMatch(/stack|Warning/);
  });

  test("come first for a large file, drop nested entries before others, and say what they left out", async () => {
    const classes = (n) => Array.from({ length: n }, (_, index) => `class C${index} {\n  m() {}\n}\n`).join("");
    const tools = bench({
      "a.ts": classes(200),
      "b.ts": classes(300),
      "bad.ts": "function a() {}\nf(1;\n",
      "big.ts": "//\n".repeat(800_000),
    });
    expect(await tools.read("a.ts")).toMatch(
      /C49\n.* method m\(\)\n.*C50\n.*C51\n[\s\S]*C199\n\[150 nested entries omitted: read \{"path":"a.ts","map":true,"offset":152\}/,
    );
    expect(await tools.read("a.ts", { map: true, offset: 4, limit: 3 })).toMatch(/class C1\n.* method m\(\)\n\[For/);
    expect(await tools.read("b.ts")).toContain(
      '[50 more entries omitted: read {"path":"b.ts","map":true,"offset":751}]',
    );
    expect(count(await tools.read("a.ts", { map: false }))).toBe(250);
    expect(await tools.read("bad.ts", { map: true })).toMatch(/May be incomplete: 1 syntax error/);
    expect(await tools.read("big.ts")).toMatch(/No Structure Map.*over 2 MB/);
    expect(await failure(tools.read("big.ts", { symbol: "a" }))).toMatch(/over 2 MB/);
  });
});

test("symbols are found by qualified name, and ambiguity lists names that work", async () => {
  const tools = bench({
    "f.ts": "function helper() {}\nclass A {\n  helper() {}\n  get x() { return 1; }\n  set x(v) {}\n}\n",
    "f.json": '{"a": {"b": [\n1,\n2]}}',
  });
  const read = (symbol, path = "f.ts") => tools.read(path, { symbol, bundle: false }).then(bare);
  expect(await failure(read("helper"))).toMatch(/top-level\.helper \(function, line 1\)\nA\.helper \(method, line 3\)/);
  expect(await read("top-level.helper")).toBe("[function helper 1]\n1|function helper() {}");
  expect(await read("A.helper")).toContain("3|");
  expect(await failure(read("x"))).toMatch(/A\.x@4.*\nA\.x@5/);
  expect(await read("A.x@5")).toContain("5|");
  expect(await failure(read("helpr"))).toMatch(/Did you mean helper or A\.helper/);
  expect(await read("a.b[1]", "f.json")).toContain("3|2]");
});

describe("write", () => {
  test("creates folders, and its anchors work at once", async () => {
    const tools = bench();
    const result = await tools.write("a/b/f", "é\ny\n");
    expect(bare(result)).toBe("Created a/b/f (5 bytes)\n\n1|é\n2|y");
    await tools.edit("a/b/f", { op: "delete", anchor: anchorsIn(result)[1] });
    expect(tools.text("a/b/f")).toBe("y\n");
  });

  test("keeps a BOM and CRLF, unless exact or the endings were mixed", async () => {
    const tools = bench({ a: "\uFEFFx\r\n", b: "\uFEFFx\r\n", c: "x\r\ny\n" });
    expect(await tools.write("a", "p\nq\n")).toMatch(/kept its BOM and CRLF/);
    await tools.write("b", "p\n", { exact: true });
    await tools.write("c", "p\n");
    expect(["a", "b", "c"].map(tools.text)).toEqual(["\uFEFFp\r\nq\r\n", "p\n", "p\n"]);
  });

  test("goes through a link to a file that is not there yet", async () => {
    const tools = bench();
    symlinkSync("target", join(tools.cwd, "link"));
    await tools.write("link", "x");
    expect([readlinkSync(join(tools.cwd, "link")), tools.text("target")]).toEqual(["target", "x"]);
  });

  test("shows head and tail past either gate", async () => {
    const write = (content, gate) => bench({}, { settings: { write: gate } }).write("f", content);
    expect(count(await write(numbered(1000)))).toBe(1000);
    expect(await write(numbered(1001))).toMatch(
      /\|line 50\n\[Lines 51-991 omitted: read .*"offset":51,"limit":941\}\]\n992:/,
    );
    expect(count(await write(numbered(100), { fullContentMaxBytes: 100, headLines: 3, tailLines: 1 }))).toBe(4);
    expect(count(await write(numbered(60), { fullContentMaxLines: 5 }))).toBe(60);
    expect(count(await write(numbered(61), { fullContentMaxLines: 5 }))).toBe(60);
  });

  test("refuses a pasted result, from another file too", async () => {
    const tools = bench({ f: numbered(2) });
    const result = await tools.read("f");
    expect(await failure(tools.write("g", result))).toMatch(/anchor prefix/);
    await tools.write("g", result, { exact: true });
    expect(tools.text("g")).toBe(result);
  });
});
