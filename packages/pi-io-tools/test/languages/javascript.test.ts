import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bench, failure } from "../harness.ts";
import { scene } from "../refactor/scene.ts";
import { conforms } from "./conformance.ts";

const TSCONFIG = { "tsconfig.json": '{"compilerOptions":{"strict":true,"module":"preserve"}}' };
const FOO = "export function foo() { return 1; }\n";

const PROTOTYPE = "function A() {}\nA.prototype.§ = function () {};\n";

const user = (from) => `import { § } from "${from}";\n§();\n`;
const declaration = FOO.replace("foo", "§");

conforms({
  sample: {
    "a.ts":
      "function shout(text: string) {}\nexport function greet() {\n  shout(console.log.name);\n}\nclass Box {\n  open() {}\n}\n",
  },
  badNames: [
    ["1x", /not a valid identifier/],
    ["class", /keyword/],
    ["shout", /old one/],
    ["a-b", /not a valid/],
    ["console", /Collision/],
  ],
  renamed: [
    [
      "with a BOM, CRLF and other scripts before the token",
      {
        ...TSCONFIG,
        "a é.ts": '\uFEFFconst é = "😀"; export const § = é;\r\n/* 日本 */ §;\r\n',
        "b.ts": '// \u2028\r\nimport { § } from "./a é"; "😀" + §;',
      },
    ],
    [
      "apart from shadows, members and mentions",
      {
        ...TSCONFIG,
        "a.ts": `${declaration}function g(foo: number) { return foo; }\nconst o = { foo: 1 }; o.foo;\n// foo\n"foo";\n`,
        "b.ts": "export const foo = 2;\n",
      },
    ],
    [
      "through aliases and re-exports",
      {
        ...TSCONFIG,
        "a.ts": declaration,
        "i.ts": 'export { § } from "./a";\nexport { § as other } from "./a";\n',
        "b.ts": 'import { § as f, other } from "./i";\nimport * as ns from "./i";\nf(); other(); ns.§();\n',
      },
    ],
    [
      "a required member, with its variable",
      { "a.js": "exports.§ = function §() {};\n", "b.js": 'var § = require("./a").§;\n§();\n' },
    ],
    [
      "the same, from the variable",
      { "b.js": 'var § = require("./a").§;\n§();\n', "a.js": "exports.§ = function () {};\n" },
    ],
    [
      "a prototype's method, apart from another's",
      {
        "a.js": `${PROTOTYPE}A.prototype.g = function () { var self = this; self.§(); this.§(); };\nmodule.exports = A;\n`,
        "b.js":
          'var A = require("./a");\nvar a = new A();\na.§();\nfunction B() {}\nB.prototype = { foo() {} };\nnew B().foo();\n',
      },
    ],
    [
      "a prototype's method with its overrides",
      {
        "a.js": `${PROTOTYPE}function B() {}\nB.prototype = Object.create(A.prototype);\nB.prototype.§ = function () { A.prototype.§.call(this); };\nclass C extends A { §() {} }\n`,
      },
    ],
    [
      "a plain object's method, and the calls that can be nothing else",
      { "a.js": "var res = Object.create(null);\nres.§ = function §() {};\nexports.f = (x) => x.§() + res.§();\n" },
    ],
    [
      "a class's method, and the untyped calls that can be nothing else",
      { "a.js": "export class A { §() {} }\nexport const f = (x) => x.§();\n" },
    ],
    [
      "a prototype's method with its declaration file",
      {
        "a.js": `${PROTOTYPE}module.exports = () => new A();\n`,
        "a.d.ts": "interface I { §(): void }\ndeclare function make(): I;\nexport = make;\n",
        "b.js": 'require("./a")().§();\n',
      },
    ],
    [
      "a variable that holds a module",
      {
        "a.js": 'const § = require("./b");\n§();\nexports.f = (t) => t.foo;\n',
        "b.js": "module.exports = () => {};\n",
      },
    ],
    [
      "or one that is not installed",
      { "a.js": 'const § = require("b");\n§();\n', "b.js": 'const foo = require("b");\n' },
    ],
    ["an alias alone", { ...TSCONFIG, "b.ts": 'import { x as § } from "./a";\n§;\n', "a.ts": "export const x = 1;\n" }],
    [
      "in sibling projects",
      {
        "a/a.ts": declaration,
        "a/tsconfig.json": "{}",
        "b/tsconfig.json": "{}",
        "b/b.ts": user("../a/a"),
        "c/tsconfig.json": "{}",
        "c/c.ts": user("../a/a"),
      },
    ],
    [
      "outside include",
      {
        "src/a.ts": declaration,
        "tsconfig.json": '{"include":["src"]}',
        "scripts/b.ts": user("../src/a"),
        ".config/c.ts": user("../src/a"),
      },
    ],
    ["in JavaScript without a config", { "a.mjs": declaration, "b.mjs": user("./a.mjs"), "c.jsx": user("./a.mjs") }],
    [
      "with baseUrl",
      {
        "src/lib/a.ts": declaration,
        "base.json": '{"compilerOptions":{"baseUrl":"src","module":"preserve"}}',
        "tsconfig.json": '{"extends":"./base"}',
        "src/b.ts": user("lib/a"),
        "src/x/c.ts": user("lib/a"),
      },
    ],
    [
      "with overrides and implementers",
      {
        ...TSCONFIG,
        "a.ts":
          "export class A { §() {} }\ninterface I { §(): void }\nexport class B extends A implements I { §() { super.§(); } }\nclass C implements I { §() {} }\nclass D { foo() {} }\nnew B()['§'](); new D().foo();\n",
      },
    ],
    [
      "across a union",
      {
        "a.js":
          "export class A { §() {} }\nexport class B { §() {} }\n/** @param {A|B} x */\nexport function u(x) { x.§(); }\n",
      },
    ],
    [
      "in a destructuring assignment from a union",
      {
        ...TSCONFIG,
        "a.ts":
          "interface A { §?: 1 }\ninterface B { §?: 1; b: 1 }\nexport function f(x: A | B, foo: unknown) {\n  ({ §: foo } = x); foo;\n}\n",
      },
    ],
    [
      "a parameter property",
      { ...TSCONFIG, "a.ts": "export class A { constructor(public §: number) { §; } }\nnew A(1).§;\n" },
    ],
    [
      "a JSX attribute",
      {
        "tsconfig.json": '{"compilerOptions":{"jsx":"preserve"}}',
        "a.tsx": "type P = { §: number };\nexport const C = (p: P) => p.§ as any;\n<C §={1} />;\n",
      },
    ],
    [
      "a local, whatever other files hold",
      {
        ...TSCONFIG,
        "a.ts": "export function f(x: any) { const § = x.foo; return §; }\n",
        "b.vue": "foo",
        "c.js": "foo();",
      },
    ],
  ],
  blocked: [
    [
      "a clash in scope",
      { "a.ts": "export const § = 1;\nconst bar = 2;\n" },
      /already declared[\s\S]*\n2:\w{3}\|const bar/,
    ],
    [
      "a clash in an importer",
      { "a.mjs": declaration, "b.mjs": 'import { foo } from "./a.mjs";\nlet bar;\n' },
      /== b.mjs\n2:\w{3}\|let bar/,
    ],
    [
      "capture by another name",
      { "a.ts": "export const § = 1;\nfunction f() {\n  const bar = 2;\n  return foo;\n}\n" },
      /would capture them\n3:\w{3}\| {2}const bar/,
    ],
    [
      "capture of another name",
      { "a.js": "export function f() {\n  const § = 2;\n  return foo + bar;\n}\nconst bar = 1;\n" },
      /same binding[\s\S]*\n3:/,
    ],
    ["an existing member", { "a.js": "class A {\n  §() {}\n  bar() {}\n}\n" }, /member named bar[\s\S]*\n3:/],
    [
      "a subclass's member",
      { "a.ts": "export class A { §() {} }\n", "b.ts": 'import { A } from "./a";\nclass B extends A { bar() {} }\n' },
      /== b.ts\n2:/,
    ],
    [
      "a clash between star exports",
      {
        "a.js": declaration,
        "b.js": "export const bar = 1;\n",
        "i.js": 'export * from "./a.js";\nexport * from "./b.js";\n',
      },
      /export \* would offer[\s\S]*== b.js/,
    ],
    [
      "a match by shape in a file that never names it",
      {
        ...TSCONFIG,
        "a.ts": "export class A { §() {} }\n",
        "b.ts": "export function f(x: { foo(): void }) {}\n",
        "c.ts": 'import { A } from "./a";\nimport { f } from "./b";\nf(new A());\n',
      },
      /1 type error[\s\S]*== c.ts/,
    ],
    [
      "an optional member filled by shape",
      {
        ...TSCONFIG,
        "a.ts": "export function f(o: { §?: number; x: 1 }) {}\nconst o = { foo: 1, x: 1 as const };\nf(o);\n",
      },
      /optional member/,
    ],
    [
      "a use that the server cannot place",
      { "a.ts": "export class A { §() {} }\nexport const f = (x: any) => x.foo();\n" },
      /1 token unresolved[\s\S]*\n2:/,
    ],
    [
      "an untyped call that either of two prototypes could take",
      { "a.js": `${PROTOTYPE}function B() {}\nB.prototype.foo = function () {};\nexports.f = (x) => x.foo();\n` },
      /1 token unresolved[\s\S]*\n5:/,
    ],
    [
      "an untyped call that a dependency could take",
      { "a.js": `${PROTOTYPE}exports.f = (x) => x.foo();\n`, "node_modules/d/index.js": "exports.foo = () => 1;\n" },
      /1 token unresolved[\s\S]*\n3:/,
    ],
    [
      "an untyped call where dependencies are not installed",
      { "a.js": `${PROTOTYPE}exports.f = (x) => x.foo();\n`, "package.json": '{"dependencies":{"d":"1"}}' },
      /1 token unresolved[\s\S]*\n3:/,
    ],
    [
      "an untyped read, which could be of data",
      { "a.js": `${PROTOTYPE}exports.f = (text) => JSON.parse(text).foo;\n` },
      /1 token unresolved[\s\S]*\n3:/,
    ],
    [
      "a prototype's override of a dependency's method",
      {
        "a.js": `${PROTOTYPE}require("util").inherits(A, require("d"));\n`,
        "node_modules/d/index.js": "module.exports = function () { this.foo(); };\n",
      },
      /may override a member/,
    ],
    [
      "a class's override of a method of a dependency without types",
      {
        "a.js": 'class B extends require("d").Base {}\nclass A extends B {\n  §() {}\n}\n',
        "node_modules/d/index.js": "exports.Base = class { run() { this.foo(); } };\n",
      },
      /may override a member/,
    ],
    [
      "an existing method of a prototype",
      { "a.js": `${PROTOTYPE}A.prototype.bar = function () {};\n` },
      /Collision[\s\S]*\n3:/,
    ],
    [
      "a destructuring assignment that the server cannot place",
      {
        ...TSCONFIG,
        "a.ts":
          "interface A { §?: 1 }\ninterface B { foo?: 1; b: 1 }\nexport function f(x: { y: A | B }) {\n  let foo;\n  ({ y: { foo } } = x);\n}\n",
      },
      /whose member it reads\n5:/,
    ],
    [
      "duck typing in unchecked JavaScript",
      {
        "a.js":
          "#!/usr/bin/env node\nclass A { foo() {} }\nclass B { §() {} }\nconst f = (x = new A()) => x.foo(); f(new B());\n",
      },
      /type error[\s\S]*\n4:/,
    ],
    [
      "an import that does not resolve",
      { "a.ts": declaration, "b.ts": 'import { foo } from "@/a";\nfoo();\n' },
      /2 tokens unresolved/,
    ],
    [
      "a lookup by its name",
      { "a.ts": declaration, "b.ts": 'import * as a from "./a";\nvi.spyOn(a, "foo");\n' },
      /looked up at run time/,
    ],
    [
      "a declaration in a dependency",
      { "a.ts": 'import { § } from "dep";\nfoo();\n', "node_modules/dep/index.d.ts": "export function foo(): void;\n" },
      /outside the project, in node_modules\/dep/,
    ],
    [
      "an override of a dependency's member",
      {
        ...TSCONFIG,
        "a.ts": 'import { D } from "dep";\nclass A extends D { §() {} }\n',
        "node_modules/dep/index.d.ts": "export class D { foo(): void }\n",
      },
      /outside the project/,
    ],
    [
      "a Vue file",
      { "a.ts": declaration, "b.vue": "<script>\nfoo()\n</script>\n" },
      /b.vue holds the name[\s\S]*\n2:\w{3}\|foo/,
    ],
    [
      "a file too large to parse",
      { "a.ts": declaration, "b.ts": `foo();\n${"//\n".repeat(800_000)}` },
      /b.ts holds the name, and is over 2 MB/,
    ],
    [
      "a use in an ignored file",
      { ...TSCONFIG, "a.ts": declaration, ".gitignore": "gen.ts\n", "gen.ts": 'import { foo } from "./a";\n' },
      /outside the file set[\s\S]*gen.ts/,
    ],
  ],
});

describe("renames exactly the binding", () => {
  test.each([
    ["exports.foo", "exports.§ = function () { return 7; };\n"],
    ["module.exports", "function §() { return 7; }\nmodule.exports = { § };\n"],
    ["both names", "function §() { return 7; }\nexports.§ = §;\n"],
  ])("CommonJS through %s", async (_name, library) => {
    const { tools, apply, now, fill } = scene({
      "a.js": library,
      "b.js": 'const { § } = require("./a");\nmodule.exports = §();\n',
      "c.js": 'console.log(String(require("./a").§() + require("./b")));\n',
    });
    await apply();
    expect(now()).toEqual(fill("bar"));
    expect(execFileSync(process.execPath, ["c.js"], { cwd: tools.cwd, encoding: "utf8" })).toBe("14\n");
  });

  test.each([
    ["const § = 1;\nexport const o = { foo };\no.foo;\n", "const bar = 1;\nexport const o = { foo: bar };\no.foo;\n"],
    [
      "interface I { §(): void }\nexport function f(i: I): I { const { foo } = i; foo(); return { foo }; }\n",
      "interface I { bar(): void }\nexport function f(i: I): I { const { bar: foo } = i; foo(); return { bar: foo }; }\n",
    ],
    ["export function f({ § = 1 }) { return foo; }\n", "export function f({ foo: bar = 1 }) { return bar; }\n"],
  ])("shorthands keep their other half: %j", async (before, after) => {
    const { tools, apply } = scene({ ...TSCONFIG, "a.ts": before });
    await apply();
    expect(tools.text("a.ts")).toBe(after);
  });

  test("a name that is also syntax, or a module's path", async () => {
    const tools = bench({
      "of.ts": "export const of = [1];\n",
      "b.ts": 'import { of } from "./of";\nfor (const x of of) {}\n',
    });
    await tools.rename({ path: "of.ts", line: 1, name: "of", newName: "all", strings: true, apply: true });
    expect(tools.text("b.ts")).toBe('import { all } from "./of";\nfor (const x of all) {}\n');
  });

  test("strings and comments on request", async () => {
    const files = { "a.ts": `${declaration}// foo, food\nconsole.log("a foo");\n` };
    for (const [option, expected] of [
      ["strings", '// foo, food\nconsole.log("a bar")'],
      ["comments", '// bar, food\nconsole.log("a foo")'],
    ]) {
      const { tools, apply } = scene(files);
      await apply({ [option]: true });
      expect(tools.text("a.ts")).toContain(expected);
    }
  });
});

describe("workspace packages", () => {
  function monorepo(manifest, extra, specifier = "a") {
    const found = scene({
      "a/src/index.ts": FOO.replace("foo", "§"),
      "a/package.json": JSON.stringify({ name: "a", ...manifest }),
      "b/tsconfig.json": '{"compilerOptions":{"module":"preserve"}}',
      "b/b.ts": `import { § } from "${specifier}";\n§();\n`,
      ".gitignore": "dist\nnode_modules\n",
      ...extra,
    });
    mkdirSync(join(found.tools.cwd, "node_modules"));
    symlinkSync("../a", join(found.tools.cwd, "node_modules/a"));
    return found;
  }
  const built = "export declare function foo(): number;\n";

  test("are followed through exports to source", async () => {
    const { apply, now, fill } = monorepo({ exports: "./src/index.ts" });
    await apply();
    expect(now()).toEqual(fill("bar"));
  });

  test.each([
    ["a built declaration file", { types: "dist/index.d.ts" }, { "a/dist/index.d.ts": built }, "a"],
    ["a deep import that bypasses exports", { exports: { "./x": "./x.js" } }, {}, "a/src/index"],
  ])("behind %s degrade refs and block rename", async (_name, manifest, extra, specifier) => {
    const { tools, cursor, apply } = monorepo(manifest, extra, specifier);
    expect(await tools.refs(cursor)).toMatch(/degraded \(2 tokens unresolved\)[\s\S]*\[unresolved\]\n== b\/b.ts/);
    expect(await failure(apply())).toMatch(/unresolved/);
  });

  test("are followed through a declaration map", async () => {
    const map = JSON.stringify({
      version: 3,
      file: "index.d.ts",
      sources: ["../src/index.ts"],
      names: [],
      mappings: "AAAA,wBAAgB,GAAG,WAAgB",
    });
    const { tools, cursor, apply } = monorepo(
      { types: "dist/index.d.ts" },
      { "a/dist/index.d.ts": `${built}//# sourceMappingURL=index.d.ts.map`, "a/dist/index.d.ts.map": map },
    );
    expect(await tools.refs(cursor)).toMatch(/3 binding-proven, 0 name match, 0 unresolved/);
    expect(await apply()).toContain("need a rebuild (a/dist/index.d.ts)");
    expect(tools.text("b/b.ts")).toBe('import { bar } from "a";\nbar();\n');
  });
});
