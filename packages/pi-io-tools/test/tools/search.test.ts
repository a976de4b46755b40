import { testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { anchorsIn, bare, bench, failure } from "../harness.ts";

test("gives spans, enclosing symbols and anchors", async () => {
  const tools = bench({
    "a.ts": "\uFEFFclass A {\r\n  m() {\r\n    é😀; f(1,\r\n      2);\r\n  }\r\n}\r\nf();\r\n".replace("é😀", "'é😀'"),
  });
  const result = await tools.search("f($_, $$$)");
  expect(bare(result)).toBe(
    "1 match in 1 file\n== a.ts\n-- span 3.12-4.9 in method A.m 2-5\n3|    'é😀'; f(1,\n4|      2);",
  );
  await tools.edit("a.ts", { op: "delete", anchor: anchorsIn(result)[3], end: anchorsIn(result)[4] });
  expect(await tools.search("f($$$)")).toMatch(/^1 match/);
});

test.each([
  [
    "a.ts",
    "function f(): void {}",
    "function $_($$$){$$$}",
    /1 more would match with a return type: function \$_\(\$\$\$\): \$_ \{/,
  ],
  ["a.ts", "function f<T>(): void {}", "function $_($$$){$$$}", /with a return type and type arguments/],
  [
    "a.py",
    "def f() -> int:\n  return 1\n",
    "def $_($$$): $$$",
    /1 more would match with a return type: def \$_\(\$\$\$\) -> \$_:/,
  ],
  [
    "a.ts",
    "f(0); f<T>(1); f?.(1);",
    "f($_)",
    /^1 match[\s\S]*1 more would match with type arguments[\s\S]*1 more would match with an optional call/,
  ],
  ["a.js", "f('a');", '"a"', /other quotes: 'a'/],
  ["a.ts", "class A { run(x) { go(); } }", "run($$$) { $$$ }", /^1 match/],
  ["a.js", "try {} catch (e) { go(); }", "catch ($_) { $$$ }", /^1 match/],
  ["a.py", "try:\n  a()\nexcept E:\n  pass\n", "except $_: $$$", /^1 match/],
  ["a.tsx", "const a = <B c={1} />;", "<B $$$ />", /^1 match/],
  ["a.js", "x = { a: 1 };", "a: $_", /^1 match/],
  ["a.js", "a; b;", "(a|b)", /No matches in 1 file.*parenthesized expression.*not regular expression groups/],
  ["a.js", "f(1); g(;", "f($_)", /Syntax errors may hide matches in \(1\): a.js:1/],
])("in %s holding %j, %s is explained", async (path, code, pattern, expected) => {
  expect(await bench({ [path]: code }).search(pattern)).toMatch(expected);
});

test("refuses what it cannot search", async () => {
  const tools = bench({ "a.ts": "f(1);", "big.ts": "//\n".repeat(800_000), "empty.txt": "" });
  expect(await failure(tools.search("f("))).toMatch(/does not parse as typescript/);
  expect(await failure(tools.search("a(); b();"))).toMatch(/several statements/);
  expect(await failure(tools.search("f()", { language: "ruby" }))).toMatch(/no parser for ruby/);
  expect(await failure(tools.search("f()", { language: "py" }))).toMatch(/no python files/);
  expect(await failure(tools.search("f()", { path: "empty.txt" }))).toMatch(/Give language/);
  expect(await tools.search("f($_)")).toMatch(/Skipped \(1\): big.ts is over 2 MB/);
});

test("gives the lines of languages that it cannot parse, as not analysed", async () => {
  const tools = bench({ "main.rb": "package main\nfunc main() { fmt.Println(1) }\n", "README.md": "fmt.Println\n" });
  const lines = /\[Not analysed.*\n== main\.rb\n2\|func main.*$/;
  for (const options of [{}, { language: "ruby" }, { path: "main.rb" }])
    expect(bare(await tools.search("fmt.Println($_)", options))).toMatch(lines);
  tools.put({ "a.js": "other();\n" });
  expect(bare(await tools.search("fmt.Println($_)"))).toMatch(lines);
  tools.put({ "a.js": "fmt.Println(2);\n" });
  expect(await tools.search("fmt.Println($_)")).toMatch(/^1 match[\s\S]*Not analysed.*1 line in main\.rb/);
});

test("keeps to the budget, and shortens a long match", async () => {
  const tools = bench({ "a.js": "f();\nf();\n", "b.js": `f(\n${"1,\n".repeat(20)});\n` });
  expect(await tools.search("f($$$)", { limit: 1 })).toContain(
    "[Omitted: 1 file, 2 matches, 23 matching lines. Rerun with limit: 3",
  );
  expect(bare(await tools.search("f($$$)", { path: "b.js" }))).toMatch(/\n10\|1,\n\[Lines 11-21 omitted.*\n22\|\);$/);
});

test("the file set follows git, and works without it", async () => {
  const filesFor = async (tools, options) => (await tools.search("f()", options)).match(/(?<=^== ).*/gm);
  const loose = { "new.js": "f()", "out.js": "f()", ".gitignore": "out.js\n" };
  const repository = bench(loose, { cwd: testRepo({ "old.js": "f()" }) });
  expect(await filesFor(repository, {})).toEqual(["new.js", "old.js"]);
  expect(await filesFor(repository, { others: false })).toEqual(["old.js"]);
  expect(await repository.search("g()", { others: false })).toContain("Untracked files were left out");
  expect(await filesFor(repository, { cached: false, ignored: true })).toEqual(["new.js", "out.js"]);
  expect(await failure(repository.search("f()", { others: false, ignored: true }))).toMatch(/needs others/);
  const folder = bench({ ...loose, "node_modules/x.js": "f()" });
  expect(await filesFor(folder, {})).toEqual(["new.js"]);
  expect(await filesFor(folder, { ignored: true })).toEqual(["new.js", "node_modules/x.js", "out.js"]);
});

test("a file that is nested too deeply for a map is searched all the same", async () => {
  const tools = bench({ "a.js": `x = ${"[".repeat(1500)}go(1)${"]".repeat(1500)};\n`, "b.js": "go(2);\n" });
  expect(await tools.search("go($_)")).toMatch(/^2 matches in 2 files\n== a\.js\n-- span [\d.-]+\n[\s\S]*== b\.js/);
});
