import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { runPi, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { bare } from "../harness.ts";
import { expectThroughPi } from "../through-pi.ts";

const call = (tool, args) => ({ tool, args });
const edit = (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] });
const FILES = {
  "a.ts": "export const size = (): number => 1;\n",
  "b.ts": 'import { size } from "./a";\nsize().toFixed();\n',
};

async function run(errorCheck, script) {
  const cwd = testRepo(FILES);
  writeFiles(join(cwd, ".pi/io-tools"), { "settings.json": JSON.stringify({ fileTools: { errorCheck } }) });
  const { toolResults } = await runPi({ packages: ["pi-io-tools"], cwd, script, args: ["--approve"] });
  return toolResults.map(({ text }) => bare(text).replace(/TypeScript [\d.]+\d/, "TypeScript"));
}

test("through Pi, a message's writes are reported once, with anchors that edit takes", async () => {
  const mend = { op: "replace", anchor: anchorFor(2, "size().toFixed();"), text: "size().trim();" };
  const stray = () => call("write", { path: "node_modules/x/index.ts", content: "" });
  const results = await run({ deadlineMs: 60_000 }, [
    edit("a.ts", "number => 1", 'string => ""'),
    call("edit", { path: "b.ts", edits: [mend] }),
    [edit("a.ts", "size", "length"), edit("b.ts", "{ size }", "{ length as size }")],
    [edit("b.ts", "trim", "trm"), edit("b.ts", "absent", "")],
    call("diagnostics", { paths: [] }),
    stray(),
    stray(),
  ]);
  expect(results).toMatchInlineSnapshot(`
    [
      "Edited a.ts (1 edit; now 1 line): 1 new error, below
    1|export const size = (): string => "";
    [1 new error, by TypeScript]
    == b.ts
    -- error: Property 'toFixed' does not exist on type 'string'. Did you mean 'fixed'?
    2|size().toFixed();",
      "Edited b.ts (1 edit; now 2 lines): no new errors
    1|import { size } from "./a";
    2|size().trim();",
      "Edited a.ts (1 edit; now 1 line)
    1|export const length = (): string => "";",
      "Edited b.ts (1 edit; now 2 lines): no new errors
    1|import { length as size } from "./a";
    2|size().trim();",
      "Edited b.ts (1 edit; now 2 lines)
    1|import { length as size } from "./a";
    2|size().trm();",
      "Nothing was written to b.ts.
    edits[0]: Its oldText is not in the file.
    [1 new error from earlier edits, by TypeScript]
    == b.ts
    -- error: Property 'trm' does not exist on type 'string'. Did you mean 'trim'?
    2|size().trm();",
      "1 error in 1 file (2 files checked, uncommitted or importing those, by TypeScript)
    == b.ts
    -- error: Property 'trm' does not exist on type 'string'. Did you mean 'trim'?
    2|size().trm();",
      "Created node_modules/x/index.ts (0 bytes)
    Not checked for errors (node_modules/x/index.ts): it belongs to a dependency.",
      "Replaced node_modules/x/index.ts (0 bytes)",
    ]
  `);
});

test("through Pi, a write is checked in Python too, an old error is not blamed, and diagnostics lists both", async () => {
  const old = "wrong: int = 'old'\n";
  const size = "def size() -> int:\n    return 1\n";
  const files = { "core.py": old + size, "use.py": "from core import size\nsize()\n", "run.rb": "puts 1\n" };
  const write = (content) => ["write", { path: "core.py", content }];
  const steps = [
    [...write(`\n${size}${old}`), /^Replaced core\.py.*: no new errors\n/],
    [
      ...write(size.replace("()", "(unit)") + old),
      /^Replaced core\.py.*: 1 new error, below/,
      /by Pyright.*\n== use\.py\n.*"unit"\n2\|size\(\)$/,
    ],
    [
      "diagnostics",
      { paths: ["core.py", "run.rb"] },
      /^1 error in 1 file.*\n== core\.py\n[\s\S]*\n3\|wrong: int/,
      /Not checked for errors \(run\.rb\): no language server is known/,
    ],
    ["diagnostics", {}, /^2 errors in 2 files[\s\S]*== use\.py/],
    ["diagnostics", { paths: ["cor.py"] }, /did you mean core\.py/],
    [
      "edit",
      { path: "core.py", edits: [{ oldText: "    return", newText: "    n = 1\n      return" }] },
      /new syntax error at line 3/,
    ],
  ];
  await expectThroughPi(files, steps, ["core.py"]);
});

test("through Pi, a rewrite among other writes is checked together with them", async () => {
  const rewrite = (pattern, replacement) => call("rewrite", { pattern, replacement, path: "b.ts", apply: true });
  const results = await run({ deadlineMs: 0 }, [
    [rewrite("size()", "size(1)"), edit("a.ts", "()", "(n: number)")],
    [edit("a.ts", "n: number", "n: string"), rewrite("size(1)", 'size("")')],
    [rewrite("$A.toFixed()", "$A.trim()"), edit("a.ts", "=> 1", "=> 2")],
    rewrite("$A.trim()", "$A.trm()"),
  ]);
  expect(results.map((text) => text.match(/^.*error(?!:).*$/gm))).toEqual([
    null,
    ["Edited a.ts (1 edit; now 1 line): no new errors"],
    null,
    ["Rewrote 1 match in 1 file: no new errors"],
    null,
    ["Edited a.ts (1 edit; now 1 line): 1 new error, below", "[1 new error, by TypeScript]"],
    ["[It has added 1 error, by TypeScript]"],
  ]);
});

test("through Pi, a late answer rides on a later result of any tool, once", async () => {
  const wait = call("diagnostics", { paths: ["a.ts"] });
  const echo = call("bash", { command: "echo done" });
  const [first, ...rest] = await run({ deadlineMs: 0 }, [
    edit("a.ts", "number => 1", 'string => ""'),
    wait,
    wait,
    echo,
  ]);
  expect(first).toMatch(/^Edited a\.ts .*: still being checked/);
  expect(rest.filter((text) => /1 new error from earlier edits.*\n== b\.ts\n.*toFixed/.test(text))).toHaveLength(1);
});

test("through Pi, the setting turns the check off", async () => {
  const [result] = await run({ enabled: false }, [edit("a.ts", "=> 1", '=> ""')]);
  expect(result).toBe('Edited a.ts (1 edit; now 1 line)\n1|export const size = (): number => "";');
});
