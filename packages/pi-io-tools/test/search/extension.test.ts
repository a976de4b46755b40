import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  CURRENT_HOST,
  hasProgram,
  onCleanUp,
  runPi,
  startRpc,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { bare } from "../harness.ts";
import { serversIn } from "../lsp/processes.ts";

test("through Pi, lookups miss nothing that they do not name", async () => {
  const cwd = testRepo({
    "gen/tracked.js": "// needle\n",
    "nul.txt": "a\0\nneedle\n",
    "main.rb": "func Total() {}\n",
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

const isRoot = process.getuid?.() === 0;

/** Root reads everything, unless it gives that right up. */
function unprivilegedHost() {
  const drop = "--bounding-set=-dac_override,-dac_read_search";
  const node = join(testdir({ run: `#!/bin/sh\nexec setpriv ${drop} '${CURRENT_HOST.node}' "$@"\n` }), "run");
  chmodSync(node, 0o755);
  return { ...CURRENT_HOST, node };
}

test.skipIf(process.platform === "win32" || (isRoot && !hasProgram("setpriv")))(
  "an unreadable file or folder is named, with the way out (needs setpriv under root)",
  async () => {
    const cwd = testRepo({
      "a.ts": "export const foo = 1;\n",
      "b.ts": 'import { foo } from "./a";\n',
      "c.rb": "foo\n",
    });
    writeFiles(cwd, { "locked/d.ts": "foo\n" });
    onCleanUp(() => chmodSync(join(cwd, "locked"), 0o755));
    const rename = { tool: "rename", args: { path: "a.ts", line: 1, name: "foo", newName: "bar" } };
    const script = [
      rename,
      { tool: "bash", args: { command: "chmod 0 b.ts c.rb locked" } },
      rename,
      { tool: "refs", args: { name: "foo" } },
      { tool: "search", args: { pattern: "foo" } },
      { tool: "grep", args: { pattern: "foo" } },
    ];
    const host = isRoot ? unprivilegedHost() : CURRENT_HOST;
    const { toolResults } = await runPi({ packages: ["pi-io-tools"], cwd, script, host });
    const [, , renamed, ...lookups] = toolResults.map(({ text }) => text);
    expect(renamed).toMatch(
      /^Rename blocked[\s\S]*b\.ts may hold the name, and cannot be read: permission is denied; fix/,
    );
    expect(lookups).toHaveLength(3);
    for (const text of lookups) for (const name of ["b.ts", "c.rb", "locked"]) expect(text).toContain(name);
    expect(toolResults.map(({ text }) => text).join()).not.toContain("EACCES");
  },
);

test.skipIf(process.platform !== "linux")("after Esc on a hung server, the next call gets a new one", async () => {
  const cwd = testRepo({ "a.ts": "export const foo = 1;\n" });
  const refs = { tool: "refs", args: { name: "foo", path: "a.ts", line: 1 } };
  let next = refs;
  const script = () => {
    const step = next;
    next = "done";
    return step;
  };
  const pi = await startRpc({ packages: ["pi-io-tools"], cwd, script });
  await pi.prompt("go");
  const [hung] = serversIn(cwd);
  process.kill(hung, "SIGSTOP");

  next = refs;
  const from = pi.events.length;
  const interrupted = pi.prompt("again");
  await pi.waitFor((event) => event.type === "tool_execution_update" && /Resolving/.test(JSON.stringify(event)), from);
  await pi.send({ type: "abort" });
  await interrupted;

  next = refs;
  await pi.prompt("once more");
  const { toolResults } = await pi.close();
  expect(toolResults.map(({ isError }) => isError)).toEqual([false, true, false]);
  expect(toolResults[2].text).toContain("1 binding-proven");
});
