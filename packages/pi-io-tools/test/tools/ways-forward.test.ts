import { runPi, testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { bare, numbered } from "../harness.ts";

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");

const FILES = {
  "test/a.test.js":
    'function add() {}\ndescribe("add", () => {\n  it.each([1])("takes %s", () => {});\n  it(\'it\\\'s 1.5\', () => {});\n});\n',
  "lib/view.js": [
    "function View() {}",
    "View.prototype.lookUpView = function lookUpView(name) {};",
    "View.prototype.a = View.prototype.b = function () {};",
    "exports.use = (view) => view.lookUpView(",
    "  'index',",
    ");",
    "",
  ].join("\n"),
  "lib/big.ts": `export class Big {\n${repeat(150, (n) => `  m${n}() {\n    return ${n};\n  }\n`)}}\nexport const table = {\n${repeat(400, (n) => `  k${n}: ${n},\n`)}};\n`,
  "lib/script.py": `import os\n${numbered(600, "print(1) #")}`,
  "lib/uses.ts":
    "function help() {}\nexport function a() { help(); b(); }\nexport function b() { help(); }\nconsole.a();\n",
  "lib/loose.js":
    "export class A { foo() {} } export class B { foo() {} }\nexport const f = (x) => x.foo();\nexport const g = (y) => y.foo();\n",
  "lib/log.ts": "console.log();\nexport function log() {}\n",
  "lib/only.js": "export class A { pickOnlyChild() {} }\nexport const f = (node) => node.pickOnlyChild();\n",
  "lib/query.ts":
    'import type { Result } from "./result";\nexport class Query {\n  isStale(result: Result) { return result.isStale; }\n}\n',
  "lib/result.ts": "export interface Result { isStale: boolean }\n",
  "lib/plain.js": "const shelf = { stackUp() {} };\nshelf.stackUp();\n",
  "test/b.test.js": 'test("stands alone", () => {});\n',
  "README.md": "`lookUpView` finds it.\n",
  ".gitignore": "dist\n",
};

test("through Pi, maps are worth their tokens and a rename has a way forward", async () => {
  const cwd = testRepo(FILES);
  const view = { path: "lib/view.js", name: "lookUpView", newName: "find" };
  const loose = { path: "lib/loose.js", line: 1, column: 18, name: "foo", newName: "bar" };
  const cases = [
    ["read", { path: "test/a.test.js", map: true }, /\n2-5 describe add\n3 {2}it takes %s\n4 {2}it it's 1\.5\n/],
    ["read", { path: "test/a.test.js", symbol: "add > it's 1.5" }, /^\[it add\.it's 1\.5 4\]/],
    ["read", { path: "test/a.test.js", symbol: "add" }, /^\[function add 1\]/],
    ["read", { path: "test/a.test.js", symbol: "describe add" }, /^\[describe add 2-5\]/],
    ["read", { path: "test/b.test.js", map: true }, /\n1 test stands alone\n/],
    ["read", { path: "lib/view.js", map: true }, /\n2 method View\.lookUpView\(name\)\n3 method View\.a\(\)\n/],
    ["read", { path: "lib/view.js", symbol: "View.prototype.b" }, /\n3\|View/],
    ["read", { path: "lib/big.ts" }, /^Structure Map[\s\S]*m149[\s\S]*property k97\n\[302 nested entries omitted/],
    ["read", { path: "lib/big.ts", symbol: "Big" }, /^\[class Big 1-452 is large[\s\S]*method m149\(\)\n\[For/],
    ["read", { path: "lib/big.ts", symbol: "table.k399" }, /\| {2}k399: 399,/],
    ["read", { path: "lib/script.py" }, /^1\|import os\n[\s\S]*\n601\|print\(1\) # 600$/],
    ["read", { path: "." }, /^\. is a directory of 14 files.*\nlib\/\n {2}big\.ts\n[\s\S]*\nREADME\.md$/],
    ["search", { pattern: "a($$$)", path: "lib/uses.ts" }, /1 more would match with a qualifier: \$_\.a\(\$\$\$\)/],
    ["refs", { name: "lookUpView", path: view.path }, /By elimination: 1 use[\s\S]*\n4\|.*\n5\| {2}'index',\n6\|\);/],
    ["rename", { ...view, line: 4000 }, /It is on line 2, 4/],
    ["rename", { ...view, line: 1 }, /^Dry run[\s\S]*1 in docs \(README\.md:1[\s\S]*not on line 1; the one on line 2/],
    ["rename", { ...view, docs: true, apply: true }, /^Renamed.*4 occurrences[\s\S]*\|`find` finds it/],
    ["rename", { path: "lib/log.ts", name: "log", newName: "note" }, /^Dry run.*1 occurrence/],
    [
      "rename",
      { path: "lib/query.ts", name: "isStale", newName: "isOld" },
      /^Dry run.*1 occurrence[\s\S]*-> isOld\(result/,
    ],
    [
      "rename",
      { path: "lib/only.js", name: "pickOnlyChild", newName: "child" },
      /^Dry run.*2 occ[\s\S]*By elimination: 1/,
    ],
    [
      "rename",
      { path: "lib/plain.js", name: "stackUp", newName: "pile", apply: true },
      /^Renamed.*2 occurrences[\s\S]*\n2\|shelf\.pile\(\)/,
    ],
    [
      "rename",
      { ...loose, column: undefined },
      /Give column: one of 18, 46\.\ncolumn 18: `A \{ foo\(`, a method declared here\ncolumn 46: `B \{ foo\(`, a method/,
    ],
    ["rename", loose, /^Rename blocked[\s\S]*2 tokens unresolved/],
    [
      "rename",
      { ...loose, include: ["lib/loose.js:2"], exclude: ["lib/loose.js:3"], apply: true },
      /^Renamed[\s\S]*Settled by hand, not proven: 1 included \(lib\/loose\.js:2\); 1 excluded \(lib\/loose\.js:3\)/,
    ],
  ];
  const reads = ["a", "b"].map((symbol) => ({ tool: "read", args: { path: "lib/uses.ts", symbol } }));
  const script = [...cases.map(([tool, args]) => ({ tool, args })), reads, reads[0]];
  const { toolResults } = await runPi({ packages: ["pi-io-tools"], cwd, script });
  const texts = toolResults.map(({ text }) => bare(text));
  expect(texts.slice(0, cases.length)).toEqual(cases.map(([, , text]) => expect.stringMatching(text)));

  // Parallel calls end in either order.
  const [a, b] = texts.slice(cases.length, -1).sort();
  const later = texts.at(-1);
  const sourceLines = (text) => text.match(/^\d+(?=\|)/gm).sort();
  expect(sourceLines(`${a}\n${b}`)).toEqual(["1", "2", "3"]);
  expect(a).toMatch(/Bundle complete: 2 dependencies; shown by another call of this message: .*b 3\]/);
  expect(sourceLines(later)).toEqual(["1", "2", "3"]);
});
