import { chmodSync, linkSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runPi, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { recoverJournals } from "../../src/changes/recover.ts";
import { journalDirectory } from "../../src/files/locations.ts";
import { failure } from "../harness.ts";
import { scene } from "../refactor/scene.ts";

const FILES = {
  "a.ts": "export const foo = 1;\n",
  "b.ts": 'import { foo } from "./a";\n',
  "c.ts": 'import { foo } from "./a";\n',
};
const packages = ["pi-io-tools"];
const contentOf = (cwd) =>
  Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), "utf8")]));

function brokenRename(how) {
  return runPi({
    packages,
    cwd: testdir(FILES),
    extensions: [join(import.meta.dirname, "../fixtures/break-write.ts")],
    env: { BREAK_AT: "c.ts", BREAK_HOW: how },
    script: [{ tool: "rename", args: { path: "a.ts", line: 1, name: "foo", newName: "bar", apply: true } }],
  });
}

test("a failure part-way restores every file", async () => {
  const { cwd, agentDir, toolResults } = await brokenRename("full");
  expect(toolResults[0]).toMatchObject({
    isError: true,
    text: expect.stringMatching(/disk is full.*Nothing was renamed/),
  });
  expect(contentOf(cwd)).toEqual(FILES);
  expect(readdirSync(join(agentDir, "io-tools/journal"))).toEqual([]);
});

test("after a kill part-way the next start restores, and spares a file that has changed since", async () => {
  const sandbox = await brokenRename("kill before");
  expect(contentOf(sandbox.cwd)["a.ts"]).toContain("bar");
  writeFiles(sandbox.cwd, { "b.ts": "mine\n" });
  const { stderr } = await runPi({ packages, sandbox, mode: "print" });
  expect(contentOf(sandbox.cwd)).toEqual({ ...FILES, "b.ts": "mine\n" });
  const [, kept] = /1 file restored\. Left alone.*b\.ts\. Their old content is in (.*)\./.exec(stderr);
  expect(JSON.parse(readFileSync(kept, "utf8"))).toMatchObject({
    version: 2,
    files: [{}, { before: FILES["b.ts"] }, {}],
  });
  expect(readdirSync(join(sandbox.agentDir, "io-tools/journal"))).toEqual([]);
});

test("after a kill past the last file the rename stands", async () => {
  const sandbox = await brokenRename("kill after");
  expect((await runPi({ packages, sandbox, mode: "print" })).stderr).toMatch(/is complete/);
  expect(Object.values(contentOf(sandbox.cwd))).toEqual(Object.values(FILES).map((text) => text.replace("foo", "bar")));
});

test("one read-only file, or one that changes during the proof, stops it all", async () => {
  const { tools, cursor } = scene({ ...FILES, "a.ts": "export const § = 1;\n" });
  const input = { ...cursor, newName: "bar", apply: true };
  const changed = `${FILES["b.ts"]}foo;\n`;
  const progress = (status) => status.startsWith("Type-checking") && tools.put({ "b.ts": changed });
  expect(await failure(tools.rename(input, { progress }))).toMatch(/b.ts changed while/);
  chmodSync(join(tools.cwd, "c.ts"), 0o444);
  expect(await failure(tools.rename(input))).toMatch(/c.ts is read-only/);
  expect(contentOf(tools.cwd)).toEqual({ ...FILES, "b.ts": changed });
});

test("a journal of version 1 is still undone, and one from a later release is left alone", () => {
  const cwd = testdir({ ...FILES, "a.ts": "export const bar = 1;\n", ".b.ts.9ef0594ab872.tmp": "half" });
  const released = JSON.parse(readFileSync(join(import.meta.dirname, "../fixtures/released/journal.txt"), "utf8"));
  const files = released.files.map((file) => ({ ...file, real: file.real.replace("<cwd>", cwd) }));
  // Our own number stands for a process that has ended.
  writeFiles(journalDirectory(), { "old.json": JSON.stringify({ ...released, files, pid: process.pid }) });
  writeFiles(journalDirectory(), { "later.json": '{"version":3}' });
  expect(recoverJournals()).toEqual([
    expect.stringContaining("newer pi-io-tools"),
    "The rename foo -> bar was interrupted, and has been undone: 1 file restored.",
  ]);
  expect([contentOf(cwd), readdirSync(journalDirectory())]).toEqual([FILES, ["later.json"]]);
  rmSync(join(journalDirectory(), "later.json"));
});

test("a journal whose Pi is still writing is left to it", () => {
  const cwd = testdir({ a: "new", b: "old" });
  const files = ["a", "b"].map((name) => ({ kind: "write", real: join(cwd, name), before: "old", after: "new" }));
  writeFiles(journalDirectory(), { "live.json": JSON.stringify({ version: 2, pid: process.ppid, tag: "t", files }) });
  expect([recoverJournals(), contentOf(cwd)]).toEqual([[], { a: "new", b: "old" }]);
  rmSync(join(journalDirectory(), "live.json"));
});

test("a kill that tears a file with two names is undone at the next start", async () => {
  const cwd = testdir({ a: "one two three\n" });
  linkSync(join(cwd, "a"), join(cwd, "b"));
  const sandbox = await runPi({
    packages,
    cwd,
    extensions: [join(import.meta.dirname, "../fixtures/break-write.ts")],
    env: { BREAK_AT: "/a", BREAK_HOW: "kill in place" },
    script: [{ tool: "edit", args: { path: "a", edits: [{ oldText: "one two", newText: "1" }] } }],
  });
  expect(contentOf(cwd).b).toBe("1 three\nthree\n");
  expect((await runPi({ packages, sandbox, mode: "print" })).stderr).toMatch(
    /The edit was interrupted.*1 file restored/,
  );
  expect(contentOf(cwd)).toEqual({ a: "one two three\n", b: "one two three\n" });
});
