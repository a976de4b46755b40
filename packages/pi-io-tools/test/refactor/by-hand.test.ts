import { expect, test } from "vitest";
import { bare, bench, failure } from "../harness.ts";

const FILES = {
  "a.js": "export class A { foo() {} }\nexport class B { foo() {} }\n",
  "my b.js": "export const f = (x) => x.foo(); // foo\nexport const g = (y, z) => y.foo() + z.foo();\n",
  "c.vue": "<script>\na.foo()\nb.foo()\n</script>\n",
  "README.md": "Call `foo()`, not foo-bar or [this](docs/foo.md).\r\nfoo is a word.\r\n",
  "CHANGELOG.md": "Added foo.\n",
};
const RENAME = { path: "a.js", line: 1, name: "foo", newName: "bar", apply: true };

test("include and exclude settle every kind of doubt, the narrower entry first, and the result names them", async () => {
  const tools = bench(FILES);
  expect(await failure(tools.rename({ ...RENAME, include: ["my b.js:1"] }))).toMatch(/2 tokens unresolved.*in include/);
  const include = ["my b.js", "@c.vue:2:abc"];
  const result = await tools.rename({
    ...RENAME,
    include,
    exclude: ["my b.js:2:40", "c.vue:3", "README.md:2"],
    docs: true,
  });
  expect(result.split("\n").slice(2, 4)).toEqual([
    "Settled by hand, not proven: 3 included (c.vue:2, my b.js:1, my b.js:2); 3 excluded (c.vue:3, my b.js:2, README.md:2).",
    "Left unchanged: 1 token of other bindings; 1 in comments (my b.js:1; comments: true renames them); 1 in changelogs (CHANGELOG.md:1).",
  ]);
  expect(Object.keys(FILES).map(tools.text)).toEqual([
    "export class A { bar() {} }\nexport class B { foo() {} }\n",
    "export const f = (x) => x.bar(); // foo\nexport const g = (y, z) => y.bar() + z.foo();\n",
    "<script>\na.bar()\nb.foo()\n</script>\n",
    "Call `bar()`, not foo-bar or [this](docs/foo.md).\r\nfoo is a word.\r\n",
    "Added foo.\n",
  ]);
});

test("an entry that goes against a proof, or settles nothing, is refused", async () => {
  const tools = bench(FILES);
  const cases = [
    [{ exclude: ["a.js:1"] }, /proven to be this binding/],
    [{ include: ["a.js:2"] }, /proven to be another binding/],
    [{ include: ["my b.js:9"] }, /my b\.js:9, which holds no unresolved foo/],
    [{ include: ["nowhere.js:1"] }, /holds no unresolved foo/],
    [{ include: ["my b.js:1"], exclude: ["my b.js:1"] }, /in both/],
  ];
  for (const [lists, reason] of cases) expect(await failure(tools.rename({ ...RENAME, ...lists }))).toMatch(reason);
  expect(Object.keys(FILES).map(tools.text)).toEqual(Object.values(FILES));
});

test("a file that cannot be read, and a name that the language uses, can be settled too", async () => {
  const tools = bench({ "a.js": "export class A { toJSON() {} }\n", "b.js": Buffer.from("toJSON; // \xE9", "latin1") });
  const rename = { ...RENAME, name: "toJSON" };
  expect(await failure(tools.rename(rename))).toMatch(/list these in include[\s\S]*list its path in exclude/);
  expect(await failure(tools.rename({ ...rename, include: ["b.js"] }))).toMatch(/cannot be rewritten/);
  expect(bare(await tools.rename({ ...rename, include: ["a.js:1"], exclude: ["b.js"] }))).toMatch(/^Renamed/);
});

test("a method that the runtime also has is not taken by elimination", async () => {
  const source = (name) => `function A() {}\nA.prototype.${name} = function () {};\nexports.f = (x) => x.${name}();\n`;
  const tools = bench({ "a.js": source("setNoDelay"), "b.js": source("flatMap") });
  expect(await tools.refs({ path: "a.js", name: "setNoDelay", line: 2 })).toMatch(/1 unresolved/);
  expect(await tools.refs({ path: "b.js", name: "flatMap", line: 2 })).toMatch(/1 unresolved/);
});

test("a class's method is in doubt only where an unknown base or the browser may call it", async () => {
  const tools = bench({
    "base.js": "class Base {}\nmodule.exports = { Base };\n",
    "a.js": `const { Base } = require("./base");
class A extends Base { start() {} connectedCallback() {} }
class B extends Error { format() {} }
class C extends require("node:stream").Readable { _read() {} }
`,
  });
  const rename = (name) => tools.rename({ path: "a.js", name, newName: "other", apply: false });
  for (const name of ["start", "format"]) expect(await rename(name)).toMatch(/^Dry run[\s\S]*Closure: complete/);
  expect(await rename("_read")).toMatch(/^Rename blocked[\s\S]*may override/);
  expect(await rename("connectedCallback")).toMatch(/^Rename blocked[\s\S]*calls a member of this name/);
});
