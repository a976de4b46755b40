import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { git, runPi, testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { bare, bench, failure } from "../harness.ts";
import { expectMove, expectRepairs, side } from "./move-scene.ts";

test("JavaScript: every way to name a file follows it, in its own style", async () => {
  await expectRepairs(
    {
      "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"], "m": ["./src/«m|lib/n».ts"] } } } // c',
      "package.json": '{ "name": "p", "exports": { "./m": "./src/«m|lib/n».ts" }, "imports": { "#*": "./src/*.ts" } }',
      "src/m.ts": `import "«./|../»side.css?inline"; import { k } from '«./k.js|../k.js»'; import("«./made|../made»");
        new URL("«./|../»side.css", import.meta.url); join(__dirname, "«..", "data|../../data»"); import(\`«./|../»k/\${x}.js\`);`,
      "src/k.ts": "",
      "src/side.css": "",
      "src/use.ts": `\uFEFFexport * from "./«m|lib/n»";\r\nimport type { T } from "./«m|lib/n».js"; import a = require("./«m|lib/n»");
        import "@/«m|lib/n»"; import "m"; import "p/m"; import "#«m|lib/n»"; await import(/* c */ "./«m|lib/n».ts");
        vi.mock("./«m|lib/n».js", () => vi.importActual<typeof import("./«m|lib/n»")>("./«m|lib/n»")); jest.mock(\`./«m|lib/n»\`);
        /** @type {import("./«m|lib/n»").T} */ const text = "./m"; import "./k";`,
      "src/App.vue": '<script>import m from "./«m|lib/n»"</script>',
      "other/m.ts": "",
      "other/use.cjs": 'require("./m"); require.resolve("../src/«m|lib/n»");',
    },
    "src/m.ts",
    "src/lib/n.ts",
  );
});

test("JavaScript: a folder keeps its inner imports, and an import that a move would capture is spelt out", async () => {
  await expectRepairs(
    {
      "tsconfig.json": '{ "compilerOptions": { "baseUrl": "src", "paths": { "@u/*": ["«u|core/v»/*"] } } }',
      "src/u/index.ts": 'import "./a"; import "«..|../..»/top";',
      "src/u/a.ts": 'import ".";',
      "src/top.ts": 'import "./«u|core/v»"; import "./«u|core/v»/index"; import "@u/a"; import "«u|core/v»/a";',
    },
    "src/u",
    "src/core/v",
  );
  await expectRepairs({ "a/index.js": "", "b.js": "", "use.js": 'require("./a«|/index»");' }, "b.js", "a.js");
});

test("Python: every form of import follows, and local names stay", async () => {
  const repairs = await expectRepairs(
    {
      "pyproject.toml": '[project.scripts]\ntool = "pkg.«m|sub.n»:main"\n',
      "src/pkg/__init__.py": "from «.|.sub» import «m|n as m»\nfrom .«m|sub.n» import *\n",
      "src/pkg/m.py": "from «.|..» import k\nfrom «.|..»k import x\nfrom «.|..»_version import v\nimport os\n",
      "src/pkg/k.py": "«|from .sub import n as m\r\n»from . import (\r\n«    m,\r\n|»    other,  # why\r\n)\r\n",
      "tests/test_m.py": `import pkg.«m|sub.n», pkg.«m|sub.n» as alias
«|from pkg.sub import n as z\n»from pkg import k«, m as z|»
if x: «|from pkg.sub import n as m; »from pkg import «m, |»k
pkg.«m|sub.n».f().m; patch("pkg.«m|sub.n».f"); print("see pkg.m", pkg.k.m)
`,
    },
    "src/pkg/m.py",
    "src/pkg/sub/n.py",
  );
  expect([...repairs.created.keys()]).toEqual([expect.stringMatching(/sub.__init__\.py$/)]);
  await expectRepairs(
    {
      "a/__init__.py": "from .f import f\n",
      "a/f.py": "from . import g\nimport «a|z».g\n«a|z».g.x\n",
      "a/g.py": "",
      "use.py": 'import «a|z as a»\nfrom «a|z» import f\na.f(); import_module("«a|z»"); "a"\n',
    },
    "a",
    "z",
  );
  const shadowed = {
    "a/__init__.py": "from .«f|h» import f\n",
    "a/f.py": "def f(): ...\n",
    "use.py": "from a import f\n",
  };
  await expectRepairs(shadowed, "a/f.py", "a/h.py");
});

test("a move crosses sibling projects, is not held to old errors, and accounts for other mentions", async () => {
  const files = {
    ".gitignore": "node_modules\n",
    "README.md": "See a/src/format.ts, and format nothing else.\n",
    "a/package.json": '{ "name": "a", "exports": { "./*": "./src/*.ts" }, "scripts": { "x": "node dist/format.js" } }',
    "a/tsconfig.json": '{ "compilerOptions": { "module": "preserve" } }',
    "a/src/format.ts": 'export const format: number = "old error";\n',
    "b/tsconfig.json": '{ "compilerOptions": { "module": "preserve" } }',
    "b/use.ts": 'import { format } from "a/«format|text/shape»";\nformat.toFixed();\n',
  };
  const tools = bench({}, { cwd: testRepo(side(files, "before")) });
  mkdirSync(join(tools.cwd, "node_modules"));
  symlinkSync("../a", join(tools.cwd, "node_modules/a"));
  const result = await tools.move("a/src/format.ts", "a/src/text/shape.ts");
  expect(bare(result).replace(/TypeScript [\d.]+\d/, "TypeScript")).toMatchInlineSnapshot(`
    "Moved a/src/format.ts -> a/src/text/shape.ts (1 file; references change in 1 file)
    No new error in 2 files, by TypeScript.
    == b/use.ts
    1|import { format } from "a/text/shape";
    [These name the old path, and are not changed]
    == README.md
    1|See a/src/format.ts, and format nothing else.
    == a/package.json
    1|{ "name": "a", "exports": { "./*": "./src/*.ts" }, "scripts": { "x": "node dist/format.js" } }"
  `);
  expect(tools.text("b/use.ts")).toBe(side(files, "after")["b/use.ts"]);
});

test("a Python move is rehearsed too", async () => {
  const files = { "p/__init__.py": "", "p/a.py": "x = 1\n", "use.py": "from p.«a|q.b» import x\n" };
  const { result, text } = await expectMove(files, "p/a.py", "p/q/b.py");
  expect(result).toMatch(/New file: p\/q\/__init__\.py\nNo new error in 2 files, by Pyright/);
  expect(text("p/q/__init__.py")).toBe("");
});

test("a new error blocks, bad input is refused by name, and nothing is written", async () => {
  const cwd = testRepo({
    "loose/tsconfig.json": '{ "compilerOptions": { "strict": false } }',
    "loose/a.ts": "export const f = (x) => x;\n",
    "strict/tsconfig.json": '{ "compilerOptions": { "strict": true } }',
    "strict/b.ts": "export {};\n",
    "m.py": "",
    "use.py": "import m, json\n",
  });
  symlinkSync("../m.py", join(cwd, ".git/link"));
  const tools = bench({}, { cwd });
  for (const [from, to, reason] of [
    ["loose/a.ts", "strict", /^Move blocked.*\n\[It would add 1 error\]\n== strict\/a\.ts\n.*implicitly/],
    ["m.py", "my-module.py", /must be a Python name/],
    ["m.py", "json.py", /json would come to mean a moved module/],
    ["loose/a.ts", "strict/b.ts", /exists, and move replaces nothing/],
    ["loose", "loose/inner", /into itself/],
    ["loose/a.ts", "m.py/a.ts", /is a file, not a folder/],
    ["loose/b.ts", "c.ts", /does not exist/],
    ["m.py", "../m.py", /not among the project's own files/],
    ["m.py", ".git/m.py", /not among the project's own files/],
    [".git/link", "n.py", /symbolic link/],
    ["m.py", "./m.py", /there already/],
  ])
    expect(await failure(tools.move(from, to))).toMatch(reason);
  expect(git(cwd, "status", "--short")).toBe("");
});

test("through Pi, move and rewrite are dry runs unless applied, and one undo takes both back", async () => {
  const cwd = testRepo({
    "u/a.ts": 'import "../top";\nexport const a = f(1);\ndeclare function f(...n: number[]): 1;\n',
    "top.ts": 'import "./u/a";\n',
  });
  const move = { from: "u", to: "lib/v" };
  const rewrite = { pattern: "f($A)", replacement: "f($A, 2)" };
  const status = { tool: "bash", args: { command: "git status --short; cat top.ts lib/v/a.ts" } };
  const script = [
    [{ tool: "move", args: move }, { tool: "rewrite", args: rewrite }, status],
    [{ tool: "move", args: { ...move, apply: true } }, { tool: "rewrite", args: { ...rewrite, apply: true } }, status],
  ];
  const { toolResults } = await runPi({ packages: ["pi-io-tools"], cwd, script, prompt: ["go", "/undo-edits"] });
  expect(toolResults.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Dry run: u -> lib\/v/),
    expect.stringMatching(/^Dry run: it would rewrite 1 match/),
    expect.stringMatching(/^import ".\/u\/a"/),
    expect.stringMatching(/^Moved u -> lib\/v/),
    expect.stringMatching(/^Rewrote 1 match/),
    expect.stringContaining('import "./lib/v/a";\nimport "../../top";\nexport const a = f(1, 2);'),
  ]);
  expect(git(cwd, "status", "--short")).toBe("");
  expect(git(cwd, "clean", "-nd")).toBe("");
});
