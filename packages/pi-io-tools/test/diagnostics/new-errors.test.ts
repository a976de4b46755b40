import { readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { WriteWatch } from "../../src/diagnostics/write-watch.ts";
import { bare, bench, failure } from "../harness.ts";

/** Changes files as one message would, and gives the places of the new errors. Then it takes the change back. */
function watched(files) {
  const tools = bench({}, { cwd: testRepo(files) });
  const watch = new WriteWatch(tools.call);
  return async (changes) => {
    for (const path of Object.keys(changes))
      watch.noteWrite(join(tools.cwd, path), path in files ? readFileSync(join(tools.cwd, path)) : undefined);
    tools.put(changes);
    watch.start();
    await watch.wait(60_000);
    const { errors, status } = watch.takeNews();
    tools.put(files);
    expect(status).toBe(errors.length > 0 ? "failed" : "clean");
    return [...new Set(errors.map(({ path, line }) => `${relative(tools.cwd, path)}:${line + 1}`))].sort();
  };
}

const TSCONFIG = '{ "compilerOptions": { "strict": true, "module": "preserve", "paths": { "@/*": ["./src/*"] } } }';

test("TypeScript: new errors are found in the file and in its importers, and old ones never", async () => {
  const old = 'export const wrong: number = "old";\n';
  const size = "export function size(): number {\n  return 1;\n}\n";
  const check = watched({
    "tsconfig.json": TSCONFIG,
    "src/a.ts": old + size,
    "src/b.ts": "export {};\n",
    "src/index.ts": 'export * from "./middle";\n',
    "src/middle.ts": 'export { size as measure } from "./a.js";\n',
    "src/direct.ts": '\uFEFFimport { size } from "@/a";\r\nconst n: number = size();\r\nconst s: boolean = size();\r\n',
    "src/far away.ts": 'import { measure } from ".";\nmeasure().toFixed();\n',
    "src/whole.ts": 'import * as all from "./index";\nall.measure().toFixed();\n',
  });
  expect(await check({ "src/a.ts": `\n\n// moved down\n${old}${size}` })).toEqual([]);
  expect(await check({ "src/a.ts": size + old })).toEqual([]);
  expect(await check({ "src/a.ts": old.replace("wrong", "renamed") + size })).toEqual([]);
  expect(await check({ "src/a.ts": size, "src/b.ts": old })).toEqual([]);
  expect(await check({ "src/a.ts": `${old}${size}export const twin: number = "old";\n` })).toEqual(["src/a.ts:5"]);
  expect(await check({ "src/a.ts": `export const wrong: number = true;\n${size}` })).toEqual(["src/a.ts:1"]);
  expect(await check({ "src/a.ts": `${old}export const size = (): string => "";\n` })).toEqual([
    "src/direct.ts:2",
    "src/far away.ts:2",
    "src/whole.ts:2",
  ]);
  expect(await check({ "src/new.ts": 'import { size } from "./a";\nsize(1);\n' })).toEqual(["src/new.ts:2"]);
});

test("JavaScript that nobody type-checks is held only to what would stop it", async () => {
  const lib = "exports.add = function add(a, b) {\n  return a + b;\n};\n";
  const check = watched({ "lib.js": lib, "use.js": 'const { add } = require("./lib");\nadd(1, 2);\n' });
  const loose = "function f(x) {\n  const o = {};\n  o.y = x.z;\n  let n = 1;\n  n = __dirname + require('fs');\n}\n";
  expect(await check({ "lib.js": lib + loose })).toEqual([]);
  expect(await check({ "lib.js": lib.replace("a + b", "a + c") })).toEqual(["lib.js:2"]);
  expect(await check({ "lib.js": lib.replace("exports.add", "exports.sum") })).toEqual(["use.js:1"]);
  expect(await check({ "lib.js": `${lib}require("./gone");\n` })).toEqual(["lib.js:4"]);
});

test("Python: importers are found through packages and relative imports", async () => {
  const core = "def size() -> int:\n    return 1\n\nwrong: int = 'old'\n";
  const check = watched({
    "src/pkg/__init__.py": "from .core import size\n",
    "src/pkg/core.py": core,
    "src/pkg/near.py": "from . import core\ncore.size()\n",
    "tests/test_far.py": "from pkg import (\n    size,  # why\n)\nsize()\n",
  });
  expect(await check({ "src/pkg/core.py": `import os\n\n${core}` })).toEqual([]);
  expect(await check({ "src/pkg/core.py": core.replace("return 1", "return ''") })).toEqual(["src/pkg/core.py:2"]);
  expect(await check({ "src/pkg/core.py": core.replace("size()", "size(unit)") })).toEqual([
    "src/pkg/near.py:2",
    "tests/test_far.py:4",
  ]);
});

test.each([
  ["def f():\n    a = 1\n        b = 2\n", "line 3"],
  ["def f():\n    a = 1\n  b = 2\n", "line 3"],
  ["def f():\nreturn 1\n", "line 1"],
  ["a = 1\n  b = 2\n", "line 2"],
  ["if a:\n    b = 1\n\tc = 2\n", "line 3"],
  ["if a:\n    b = 1\n  else:\n    c = 2\n", "line 3"],
  ["if a: b = 1; c = 2\nelse:\n  # why\n      d = [\n  1]\n      e = 1; \\\n f = 2\n", undefined],
])("the indentation of %j is judged with no server", async (text, place) => {
  const result = await bench({ "a.py": "pass\n" }).edit("a.py", { oldText: "pass\n", newText: text });
  expect(/new syntax error at (line \d+)/.exec(result)?.[1]).toBe(place);
});

test("a message that fails several lines is said once, and errors past the limit are counted", async () => {
  const files = { "a.ts": "gone(1);\nlost(2);\ngone(3, gone);\ngone(lost);\n", "b.ts": "absent();\n".repeat(60) };
  const tools = bench({}, { cwd: testRepo({ "tsconfig.json": TSCONFIG, ...files }) });
  expect(
    bare(await tools.diagnostics(["a.ts"]))
      .split("\n")
      .slice(1),
  ).toEqual([
    "== a.ts",
    "-- error on 2 lines: Cannot find name 'gone'.",
    "1|gone(1);",
    "3|gone(3, gone);",
    "-- error: Cannot find name 'lost'.",
    "2|lost(2);",
    "-- error: Cannot find name 'gone'.",
    "-- error: Cannot find name 'lost'.",
    "4|gone(lost);",
  ]);
  expect((await tools.diagnostics(["b.ts"])).match(/^(?:--|\[).*/gm)).toEqual([
    "-- error on 50 lines: Cannot find name 'absent'.",
    "[10 more errors: b.ts 10]",
  ]);
});

test("diagnostics takes named paths or the uncommitted files, and names what it could not check", async () => {
  const cwd = testRepo({
    "tsconfig.json": TSCONFIG,
    "src/gone.ts": "export const a = 1;\n",
    "src/user.ts": 'import { a } from "./gone";\nexport const b = a;\n',
    "src/old.ts": 'export const c: number = "";\n',
  });
  const tools = bench({}, { cwd });
  expect(await tools.diagnostics()).toBe("No source file has uncommitted changes. Name some in paths.");
  rmSync(join(cwd, "src/gone.ts"));
  tools.put({ "run.rb": "puts 1\n", "notes.md": "x\n" });
  expect(bare(await tools.diagnostics()).replace(/TypeScript [\d.]+/, "TypeScript")).toMatchInlineSnapshot(`
    "1 error in 1 file (1 file checked, uncommitted or importing those, by TypeScript)
    == src/user.ts
    -- error: Cannot find module './gone' or its corresponding type declarations.
    1|import { a } from "./gone";
    Not checked for errors (run.rb): no language server is known for this type of file."
  `);
  expect(await tools.diagnostics(["src"])).toMatch(/^2 errors in 2 files \(2 files checked/);
  expect(await tools.diagnostics(["notes.md"])).toMatch(/^Nothing was checked\.\nNot checked for errors \(notes\.md\)/);
  expect(await failure(tools.diagnostics(["src/usr.ts"]))).toMatch(/did you mean src\/user\.ts/);
  expect(await failure(bench().diagnostics())).toMatch(/not a git repository/);
});
