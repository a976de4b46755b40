import { join } from "node:path";
import { test } from "vitest";
import { expectThroughPi } from "../through-pi.ts";

const move = (from, to) => ["move", { from, to, apply: true }];
const rewrite = (pattern, replacement, more) => ["rewrite", { pattern, replacement, apply: true, ...more }];

test("through Pi, a move repairs every kind of reference, and a failure writes nothing", async () => {
  const files = {
    "README.md": "See a/src/format.ts.\n",
    "ci.yml": "entry: a/src/format.ts\n",
    "a/package.json": '{ "main": "src/«format|text/shape».ts", "scripts": { "x": "node dist/format.js" } }',
    "a/tsconfig.json": '{ "compilerOptions": { "module": "preserve", "paths": { "@/*": ["./src/*"] } } }',
    "a/src/format.ts": 'import { pad } from "«./|../»pad";\nexport const format = pad;\n',
    "a/src/pad.ts": "export const pad = 1;\n",
    "a/src/index.ts": 'export * from "./«format|text/shape»";\n',
    "a/src/alias.ts": 'import "@/«format|text/shape»";\n',
    "a/src/lazy.ts": 'export const load = () => import("./«format|text/shape»");\n',
    "a/src/mocked.test.js": 'vi.mock("./«format|text/shape»");\n',
    "b/tsconfig.json": '{ "compilerOptions": { "module": "preserve", "strict": false } }',
    "b/sibling.ts": 'import "../a/src/«format|text/shape»";\n',
    "b/loose.ts": "export const f = (x) => x;\n",
    "js/util.js": "exports.n = 1;\n",
    "js/main.cjs": 'require("./«util|lib/util»");\n',
    "pkg/__init__.py": "",
    "pkg/k.py": "y = 1\n",
    "pkg/m.py": "from «.|..»k import y\n",
    "use.py": "from pkg.«m|sub.n» import y\n",
    "full/a.ts": "export {};\n",
    "full/b.ts": 'import "./a";\n',
    "full/last.ts": 'import "./a";\n',
  };
  const moved = [
    { from: "a/src/format.ts", to: "a/src/text/shape.ts" },
    { from: "js/util.js", to: "js/lib/util.js" },
    { from: "pkg/m.py", to: "pkg/sub/n.py" },
  ];
  const [typescript, javascript, python] = moved.map(({ from, to }) => move(from, to));
  const steps = [
    [
      ...typescript,
      /^Moved.*\nNo new error in \d files, by TypeScript/,
      /name the old path, and are not changed\]\n== README\.md\n.*\n== a\/package\.json\n.*\n== ci\.yml\n1\|entry/,
    ],
    [...javascript, /^Moved/],
    [...python, /^Moved[\s\S]*No new error in \d files, by Pyright/],
    [...move("b/loose.ts", "a/src/loose.ts"), /^Move blocked.*\n\[It would add 1 error\]\n.*\n.*implicitly/],
    [...move("full/a.ts", "full/new/a.ts"), /disk is full.*Nothing was moved/],
    [...rewrite("./a", "./a.js", { path: "full", literal: true }), /disk is full.*Nothing was rewritten/],
    [...move("b/loose.ts", "b/sibling.ts"), /exists, and move replaces nothing/],
    [...move("b", "b/inner"), /into itself/],
  ];
  const repaired = Object.keys(files).filter((path) => files[path].includes("«"));
  const changed = [...[...repaired, "js/util.js"].sort(), "a/src/text/", "js/lib/", "pkg/sub/"];
  await expectThroughPi(files, steps, changed, {
    moved,
    extensions: [join(import.meta.dirname, "../fixtures/break-write.ts")],
    env: { BREAK_AT: "last.ts", BREAK_HOW: "full" },
  });
});

test("through Pi, a rewrite keeps the meaning and the layout, shows what it would do, or is refused", async () => {
  const files = {
    "nested.js": "x = «f(f(1))|g(0, g(0, 1))»;\n",
    "empty-list.js": "«f()|g(0)»;\n",
    "precedence.js": "x = «m(a + b)|(a + b) * 2»;\n",
    "comment.js": "«h(a, /* why */ b)|h(/* why */ b, a)»;\n",
    "indented.js": "if (a) {\n\t«open(1);|lock();\n\tenter(1);»\n}\n",
    "half.ts": "export const half = (n: number): number => n / 2;\nexport const two = half(4);\n",
    "use.ts": 'import { two } from "./half";\ntwo.toFixed();\n',
    "notes.md": "Pay «$OLD|$NEW».\r\n",
    Makefile: "all: «$OLD|$NEW»\n",
    "all.txt": "«a|b», «a|b»; «a|b»\n",
  };
  const everyA = { oldText: "a", newText: "b" };
  const steps = [
    [...rewrite("f($$$A)", "g(0, $$$A)"), /^Rewrote 3 matches in 2 files/],
    [...rewrite("m($A)", "$A * 2"), /^Rewrote 1 match/],
    [...rewrite("h($A, $B)", "h($B, $A)"), /^Rewrote 1 match/],
    [...rewrite("open($A)", "lock();\nenter($A);"), /^Rewrote 1 match/],
    [...rewrite("$OLD", "$NEW", { literal: true }), /^Rewrote 2 matches in 2 files/],
    [
      "rewrite",
      { pattern: "half($N)", replacement: "String($N)" },
      /^Dry run[\s\S]*\n2\|export const two = half\(4\);\n {2}-> export const two = String\(4\);/,
      /\[It would add 1 error, by TypeScript.*\n== use\.ts\n.*toFixed/,
    ],
    [...rewrite("half($N)", "half($N"), /^Rewrite blocked: 1 match in 1 file would add 1 syntax error/],
    [...rewrite("half($N)", "half($M)"), /uses \$M, which the pattern does not capture/],
    ["edit", { path: "all.txt", edits: [everyA] }, /more than once.*all: true/],
    ["edit", { path: "all.txt", edits: [{ ...everyA, all: true }] }, /Replaced 3 occurrences/],
  ];
  const changed = Object.keys(files).filter((path) => files[path].includes("«"));
  await expectThroughPi(files, steps, changed.sort());
});
