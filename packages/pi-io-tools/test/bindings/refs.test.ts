import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git, isRunning, testRepo, waitUntil } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { lookupsOf } from "../../src/bindings/lookups.ts";
import { languageNamed } from "../../src/languages/index.ts";
import { anchorsIn, bare, bench, failure } from "../harness.ts";
import { serversIn } from "../lsp/processes.ts";

const FILES = {
  "tsconfig.json": "{}",
  "a.ts": "export function foo() {}\nfunction g(foo: number) { return foo; }\n// foo\n",
  "b.ts": 'import { foo as f } from "./a";\nf();\n',
};
const CURSOR = { name: "foo", path: "a.ts", line: 1 };

test("a cursor gives one binding with its aliases, its provider and its closure", async () => {
  const tools = bench(FILES);
  const result = await tools.refs(CURSOR);
  expect(bare(result).split("\n")).toEqual([
    "Lines with foo: 3 binding-proven, 0 name match, 0 unresolved",
    "Provider: TypeScript 7.1.2. Project: tsconfig.json.",
    "Closure: complete.",
    "Not listed: 2 tokens of other bindings, 1 in strings or comments.",
    "[binding-proven: declared at a.ts:1]",
    ...["== a.ts", "1|export function foo() {}", "== b.ts", '1|import { foo as f } from "./a";', "2|f();"],
  ]);
  expect(await tools.refs({ ...CURSOR, line: 2 })).toMatch(/^Lines with foo: 1 binding-proven/);
  expect(await tools.refs({ ...CURSOR, limit: 1 })).toContain(
    "[Omitted: 1 file, 2 matches, 2 matching lines. Rerun with limit: 3",
  );
  await tools.edit("b.ts", { op: "delete", anchor: anchorsIn(result)[2] });
  expect(await tools.refs(CURSOR)).toMatch(/^Lines with foo: 2 binding-proven/);
});

test("a name alone gives every binding and all three tiers, in both languages", async () => {
  const result = await bench({
    ...FILES,
    "c.js": "export default (x) => x.foo;\n",
    "d.svelte": "foo\n",
    "p.py": "foo = 1\n",
  }).refs({ name: "foo" });
  expect(result.match(/^\[.*/gm)).toEqual([
    "[binding-proven: declared at a.ts:1]",
    "[binding-proven: declared at a.ts:2]",
    "[unresolved]",
    "[name match: in strings and comments]",
    "[binding-proven: declared at p.py:1]",
  ]);
  expect(result).toMatch(
    /TypeScript.*\n.*Pyright.*\nClosure: degraded \(1 token unresolved; d.svelte is of a type that cannot be analysed\)/,
  );
});

test("a cursor that is unclear is refused with the choices", async () => {
  const tools = bench({ ...FILES, "c.ts": "export const x = 1, y = (x: number) => x;\n" });
  expect(await failure(tools.refs({ ...CURSOR, line: 30 }))).toMatch(
    /not in the code of a.ts:30\. It is on line 1, 2\./,
  );
  expect(await failure(tools.refs({ ...CURSOR, line: 3 }))).toMatchInlineSnapshot(`
    "foo is not on a.ts:3, and has more than one binding near it. Give line: one of 1, 2.
    line 1, column 17: \`function foo(\`, a function declared here
    line 2, column 12: \`g(foo:\`, a parameter declared here"
  `);
  expect(await failure(tools.refs({ name: "foo", path: "a.ts" }))).toMatch(/Give line: one of 1, 2/);
  expect(await failure(tools.refs({ name: "x", path: "c.ts", line: 1 }))).toMatch(/Give column: one of 14, 26\./);
  expect(await tools.refs({ name: "x", path: "c.ts", line: 1, column: 26 })).toMatch(/1 token of other bindings/);
  expect(await failure(tools.refs({ name: "A.foo" }))).toMatch(/bare name/);
  expect(await tools.refs({ ...CURSOR, column: 1 })).toMatch(/^Lines with foo: 3 binding-proven/);
  expect(await tools.refs({ name: "absent" })).toMatch(/^No source file/);
});

test("a narrower file set is said to leave references out", async () => {
  const { "b.ts": untracked, ...tracked } = FILES;
  expect(await bench({ "b.ts": untracked }, { cwd: testRepo(tracked) }).refs({ ...CURSOR, others: false })).toMatch(
    /1 binding-proven[\s\S]*degraded \(2 references outside the file set\)/,
  );
});

describe.skipIf(process.platform !== "linux")("the server", () => {
  const proven = async (tools) => Number(/(\d+) binding-proven/.exec(await tools.refs(CURSOR))[1]);

  test("starts on first use, stays warm, sees the shell's changes, and comes back after a crash", async () => {
    const tools = bench(FILES);
    await tools.read("a.ts", { symbol: "foo" });
    expect(serversIn(tools.cwd)).toEqual([]);
    expect(await proven(tools)).toBe(3);
    const [pid] = serversIn(tools.cwd);
    tools.put({ "new.ts": 'import { foo } from "./i";\n', "i.ts": 'export * from "./a";\n' });
    expect(await proven(tools)).toBe(4);
    tools.put({ "i.ts": "export {};\n" });
    rmSync(join(tools.cwd, "b.ts"));
    expect(await proven(tools)).toBe(1);
    expect(serversIn(tools.cwd)).toEqual([pid]);

    process.kill(pid, "SIGKILL");
    expect(await proven(tools)).toBe(1);
    expect(serversIn(tools.cwd)).not.toContain(pid);
  });

  test("is replaced after it has hung and the call was cancelled", async () => {
    const tools = bench(FILES);
    await proven(tools);
    const [pid] = serversIn(tools.cwd);
    process.kill(pid, "SIGSTOP");
    const controller = new AbortController();
    const progress = (status) => status.startsWith("Resolving") && setTimeout(() => controller.abort(), 50);
    expect(await failure(tools.refs(CURSOR, { signal: controller.signal, progress }))).toMatch(/abort/i);
    expect(await proven(tools)).toBe(3);
    await tools.stop();
    expect(isRunning(pid)).toBe(false);
  });

  test("follows a change of tsconfig", async () => {
    const tools = bench({ ...FILES, "b.ts": 'import { foo } from "@a";\n' });
    expect(await proven(tools)).toBe(1);
    tools.put({ "tsconfig.json": '{"compilerOptions":{"paths":{"@a":["./a.ts"]}}}' });
    expect(await proven(tools)).toBe(2);
  });

  test("reports progress, can be cancelled, and stops when idle", async () => {
    const tools = bench(FILES, { idleMs: 200 });
    const controller = new AbortController();
    const [statuses, pids] = [[], []];
    const progress = (status) => {
      statuses.push(status);
      pids.push(...serversIn(tools.cwd));
      if (status.startsWith("Resolving")) controller.abort();
    };
    expect(await failure(tools.refs(CURSOR, { signal: controller.signal, progress }))).toMatch(/abort/i);
    expect(statuses[0]).toMatch(/^Starting TypeScript/);
    expect(await proven(tools)).toBe(3);
    expect(pids.length).toBeGreaterThan(0);
    await waitUntil(() => !pids.some(isRunning) && serversIn(tools.cwd).length === 0);
  });
});

describe("a Local Symbol Bundle", () => {
  const source =
    "const LIMIT = 1;\nfunction helper() {\n  return 2;\n}\nfunction shadowed() {}\nexport function main(shadowed: number) {\n  return { LIMIT, a: helper() + shadowed };\n}\nfunction loose(x: any) { x.helper(); }\n";
  const read = (symbol, localBundleBudget = {}, options = {}) => {
    const tools = bench({ "a.ts": source }, { settings: { localBundleBudget } });
    return tools.read("a.ts", { symbol, ...options }).finally(tools.stop);
  };

  test("holds what is proven to be used, and nothing that only shares a name", async () => {
    expect((await read("main")).match(/^(--|\[Local).*/gm)).toEqual([
      "-- uses const LIMIT 1",
      "-- uses function helper 2-4",
      "[Local Symbol Bundle complete: 2 dependencies]",
    ]);
    expect(await read("main", {}, { bundle: false })).not.toMatch(/LIMIT = 1|Bundle/);
    expect(await read("loose")).toContain("degraded: 0 dependencies; helper at line 9 is unresolved");
  });

  test.each([{ maxSymbols: 1 }, { maxSourceLines: 2 }, { maxBytes: 20 }])("is incomplete past %o", async (budget) => {
    expect(await read("main", budget)).toContain(
      "incomplete: 1 dependency; 1 over budget, to read by symbol: helper 2-4",
    );
  });

  test("follows self in Python", async () => {
    const tools = bench({
      "a.py":
        "class A:\r\n    def a(self):\r\n        return self.b()\r\n    def b(self): ...\r\nclass B:\r\n    def b(self): ...\r\n",
    });
    expect((await tools.read("a.py", { symbol: "A.a" })).match(/^--.*/gm)).toEqual(["-- uses method A.b 4"]);
  });
});

test("a warm lookup sees files that have joined or left the file set since the last one", async () => {
  const tools = bench({ "a.ts": "export const foo = 1;\n" });
  const lookUp = (extra) => tools.refs({ name: "foo", path: "a.ts", line: 1, ...extra });
  expect(await lookUp()).toContain("1 binding-proven");
  tools.put({ "new/b.ts": "import { foo } from '../a';\n" });
  expect(await lookUp()).toContain("2 binding-proven");
  tools.put({ "new/b.ts": "import { foo } from '../a';\nfoo;\n" });
  expect(await lookUp()).toContain("3 binding-proven");
  tools.put({ ".ignore": "new\n" });
  expect(await lookUp()).toMatch(/1 binding-proven[\s\S]*2 references outside the file set/);
  expect(await lookUp({ ignored: true }).finally(tools.stop)).toContain("3 binding-proven");
});

test("without a cursor it says what lies outside the file set or the folder", async () => {
  const tools = bench({
    "a.ts": "export const foo = 1;\n",
    "gen/b.ts": "import { foo } from '../a';\n",
    ".gitignore": "gen\n",
    "other/c.ts": "\n",
    "tsconfig.json": "{}",
  });
  expect(await tools.refs({ name: "foo" })).toContain("Closure: degraded (1 reference outside the file set)");
  expect(await tools.refs({ name: "foo", path: "other" }).finally(tools.stop)).toContain("file set under other holds");
});

test("a name in a language that has no server gives its lines, as not analysed", async () => {
  const tools = bench({ "a.rb": "func Total() {}\nvar x = Total()\nvar Totals int\n", "b.swift": "Total\n" });
  for (const cursor of [{}, { path: "a.rb", line: 1 }]) {
    expect(bare(await tools.refs({ name: "Total", ...cursor })).split("\n")).toEqual([
      "Lines with Total: 0 binding-proven, 3 name match, 0 unresolved",
      "Closure: degraded (not analysed: 3 lines in a.rb, b.swift).",
      "[name match: not analysed, as no language server here reads these files]",
      ...["== a.rb", "1|func Total() {}", "2|var x = Total()", "== b.swift", "1|Total"],
    ]);
  }
});

test.each([
  "exports.foo = function foo() {};",
  "exports.foo = exports.other = function foo() {};",
  "module.exports = { foo: function foo() {} };",
  "exports.foo = wrap(function foo() {}); function wrap(f) { return f; }",
])("finds the caller of %s", async (declaration) => {
  const tools = bench({ "u.js": declaration, "m.js": "const u = require('./u');\nu.foo(1);\n" });
  const result = await tools.refs({ name: "foo", path: "u.js", line: 1, column: declaration.indexOf("foo") + 1 });
  expect(bare(result)).toMatch(/Closure: complete[\s\S]*\[binding-proven.*\n== m\.js\n2\|u\.foo\(1\);/);
});

describe("the closure is not called complete", () => {
  const rename = { ...CURSOR, newName: "bar" };

  test.skipIf(process.platform !== "linux")("with a use in a file whose name is not UTF-8", async () => {
    const tools = bench({}, { cwd: testRepo(FILES) });
    const path = Buffer.from(`${tools.cwd}/caf\xE9.ts`, "latin1");
    writeFileSync(path, "export {};\n");
    expect(await tools.refs(CURSOR)).toContain("Closure: complete");
    writeFileSync(path, 'import { foo } from "./a";\n');
    expect(await tools.refs(CURSOR)).toMatch(/Closure: degraded \(caf.\.ts has a name that is not UTF-8/);
    expect(await tools.rename(rename)).toMatch(/^Rename blocked[\s\S]*rename the file/);
  });

  test("in a sparse checkout, or with a submodule that is not checked out", async () => {
    const cwd = testRepo({ ...FILES, "far/c.ts": 'import { foo } from "../a";\n' });
    git(cwd, "sparse-checkout", "set", "near");
    git(cwd, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
    const tools = bench({}, { cwd });
    const gaps = "far/c.ts is not checked out; lib is not checked out";
    expect(await tools.refs(CURSOR)).toContain(`Closure: degraded (${gaps})`);
    expect(await tools.refs({ name: "absent" })).toContain(`Closure: degraded (${gaps})`);
    expect(await tools.rename(rename)).toMatch(/^Dry run[\s\S]*Warning: far\/c\.ts is not checked out/);
    expect(await tools.search("foo()")).toContain(`Skipped (2): ${gaps}`);
  });

  test("where a narrower file set hides the only holder", async () => {
    const tools = bench({ "new.ts": "export const fresh = 1;\n" }, { cwd: testRepo(FILES) });
    expect(await tools.refs({ name: "fresh", others: false })).toMatch(/degraded \(1 reference outside[\s\S]*left out/);
  });

  test.each(["app", "App.prototype"])(
    "for a function on %s, which the server cannot follow, once another object has its name",
    async (holder) => {
      const declaration = `${holder}.foo = function foo() {};`;
      const tools = bench({
        "u.js": `function App() {}\nvar app = (exports.app = {});\n${declaration}\n`,
        "m.js": "exports.run = (app) => app.foo();\n",
      });
      const cursor = { name: "foo", path: "u.js", line: 3 };
      expect(await tools.rename({ ...cursor, newName: "bar" })).toMatch(/^Dry run[\s\S]*By elimination: 1 use/);
      tools.put({ "rival.js": "exports.rival = { foo() {} };\n" });
      for (const column of [declaration.indexOf("foo") + 1, declaration.lastIndexOf("foo") + 1])
        expect(await tools.refs({ ...cursor, column })).toMatch(/Closure: degraded[\s\S]*app\.foo\(\)/);
      expect(await tools.rename({ ...cursor, newName: "bar" })).toMatch(/^Rename blocked[\s\S]*app\.foo\(\)/);
    },
  );

  test("for a member of a package that is not installed, whose variable is still free to change", async () => {
    const tools = bench({ "a.js": "function run() {\nvar foo = require('absent').foo;\nfoo();\n}\n" });
    const request = { name: "foo", path: "a.js", line: 2, newName: "bar" };
    expect(await tools.rename({ ...request, column: 29 })).toMatch(/^Rename blocked/);
    expect(await tools.rename({ ...request, column: 5 })).toContain("-> var bar = require('absent').foo;");
  });

  test.each(["BUILD", ".bashrc", ".hooks.rb", "CMakeLists.txt"])("where only %s holds the name", async (path) => {
    const tools = bench({ [path]: "foo(1)\n", "a.js": "\n" });
    expect(await tools.refs({ name: "foo" })).toContain(`degraded (not analysed: 1 line in ${path})`);
    expect(await tools.search("foo($$$)")).toContain(`== ${path}`);
  });

  test("where the only holder is tracked, and hidden from ripgrep by .ignore", async () => {
    const tools = bench({}, { cwd: testRepo({ ".ignore": "gen\n", "gen/a.rb": "func foo() {}\n" }) });
    expect(await tools.refs({ name: "foo" })).toContain("degraded (not analysed: 1 line in gen/a.rb)");
  });

  test("where another file looks into the declaring module", async () => {
    const lookup = (from) => `import * as all from "${from}";\nexport const run = (key) => all[key]();\n`;
    const tools = bench({ "a.js": "export function foo() {}\n", "b.js": lookup("./other.js") });
    const cursor = { name: "foo", path: "a.js", line: 1 };
    expect(await tools.refs(cursor)).toContain("Closure: complete");
    tools.put({ "b.js": lookup("./a.js") });
    expect(await tools.refs(cursor)).toMatch(/degraded \(1 lookup by a computed name[\s\S]*all\[key\]/);
  });

  test("where a template holds the name", async () => {
    const tools = bench({ ...FILES, "README.md": "foo\n" });
    expect(await tools.rename(rename)).toMatch(/Closure: complete[\s\S]*1 in docs \(README\.md:1/);
    tools.put({ "page.ejs": "<%= foo() %>\n" });
    expect(await tools.refs(CURSOR)).toMatch(/Closure: degraded \(a template holds the name.*page\.ejs/);
    expect(await tools.rename(rename)).toMatch(/^Dry run[\s\S]*Warning: a template holds the name/);
  });

  test("where code computes the name", async () => {
    const tools = bench({ "a.py": 'def _foo(): ...\ndef run(name):\n    return globals()[f"_{name}"]()\n' });
    const cursor = { name: "_foo", path: "a.py", line: 1 };
    expect(bare(await tools.refs(cursor))).toMatch(/degraded \(1 lookup by a computed name[\s\S]*3\|/);
    expect(await tools.rename({ ...cursor, newName: "_bar" })).toMatch(
      /^Dry run[\s\S]*degraded[\s\S]*Warning.*a\.py:3/,
    );
  });
});

test.each([
  ["python", 'getattr(node, "on_" + kind)', "anywhere"],
  ["python", 'getattr(node, "on_%s" % kind, None)', "anywhere"],
  ["python", 'getattr(node, "on_{}".format(kind))', "anywhere"],
  ["python", 'getattr(node, kind + "_click")', "anywhere"],
  ["python", "globals().get(name)", "module"],
  ["python", "getattr(sys.modules[__name__], name)", "module"],
  ["python", "getattr(self, name)", "member"],
  ["python", 'getattr(self, f"{name}")', "member"],
  ["python", 'getattr(self, f"visit_{kind}")', undefined],
  ["python", 'getattr(self, "other", {})', undefined],
  ["python", "getattr(node, name)", undefined],
  ["python", "eval('on_' + kind)", "anywhere"],
  ["python", "eval(name)", "module"],
  ["python", "model.eval()", undefined],
  ["python", "from . import views, events as e\ngetattr(e, name)", "import"],
  ["python", "import app.events\nvars(app.events)[name]", "import"],
  ["javascript", "const events = require('./events'); events[name]", "import"],
  ["javascript", "import * as events from './events'; (events as any)[name]", "import"],
  ["javascript", "const rows = require('./events').rows; rows[index]", undefined],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is source text
  ["javascript", "handlers[`on_${kind}`]()", "anywhere"],
  ["javascript", "handlers['on_' + kind]()", "anywhere"],
  ["javascript", "module.exports[name]", "module"],
  ["javascript", "this[name]()", "member"],
  ["javascript", "this['other']; rows[index]; this[0]", undefined],
])("in %s, %s can reach on_click from: %s", async (id, code, reach) => {
  const { lookups } = await languageNamed(id).bindings();
  expect(lookupsOf(lookups, code, "on_click")[0]?.reach).toBe(reach);
});
