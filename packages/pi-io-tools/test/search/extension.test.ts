import { writeFileSync } from "node:fs";
import { runPi, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { bare } from "../harness.ts";

test("through Pi, lookups miss nothing that they do not name", async () => {
  const cwd = testRepo({
    "gen/tracked.js": "// needle\n",
    "nul.txt": "a\0\nneedle\n",
    "main.go": "func Total() {}\n",
    "u.js": "exports.foo = function foo() {};\nexports.lost = 1;\n",
    "m.js": "const u = require('./u');\nu.foo(1);\n",
    "a.py": 'def _run(): ...\ndef go(name): return globals()[f"_{name}"]\n',
  });
  writeFiles(cwd, { ".gitignore": "gen\n.env\n", ".env": "needle\n" });
  const canNameLatin1 = process.platform === "linux";
  if (canNameLatin1) writeFileSync(Buffer.from(`${cwd}/caf\xE9.js`, "latin1"), "require('./u').lost;\n");
  const cases = [
    ["grep", { pattern: "(?<=nee)dle", glob: "**/*" }, /^2 matches in 2 files\n== gen\/tracked\.js\n.*\n== nul\.txt/],
    ["search", { pattern: "Total()", others: false }, /Untracked files were left out[\s\S]*1\|func Total/],
    ["refs", { name: "Total" }, /degraded \(not analysed[\s\S]*1\|func Total/],
    ["refs", { name: "foo", path: "u.js", line: 1, column: 1 }, /2\|u\.foo\(1\)/],
    ["rename", { name: "_run", path: "a.py", line: 1, newName: "_go" }, /Warning: 1 lookup by a computed name/],
    ["rename", { name: "lost", path: "u.js", line: 2, newName: "b" }, canNameLatin1 ? /^Rename blocked/ : /^Dry run/],
  ];
  const script = cases.map(([tool, args]) => ({ tool, args }));
  const { toolResults } = await runPi({ packages: ["pi-io-tools"], cwd, script });
  expect(toolResults.map(({ text }) => bare(text))).toEqual(cases.map(([, , text]) => expect.stringMatching(text)));
});
