import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { createSandbox, runPi, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { commit } from "../../src/changes/commit.ts";
import { nameFile } from "../../src/files/locate.ts";
import { Snapshot } from "../../src/text/snapshot.ts";
import { anchorsIn, bench, failure, numbered } from "../harness.ts";

const packages = ["pi-io-tools"];
const FILES = { changed: "old\n", deleted: "gone\n", moved: "a\n}\n}\n" };
const snapshot = (text) => new Snapshot(Buffer.from(text));
const treeOf = (cwd) =>
  Object.fromEntries(
    readdirSync(cwd, { recursive: true }).map((name) => [
      name,
      statSync(join(cwd, name)).isFile() ? readFileSync(join(cwd, name), "utf8") : "folder",
    ]),
  );

function everyKind(cwd) {
  const file = (name) => nameFile(cwd, name);
  return [
    { kind: "modify", file: file("changed"), before: snapshot("old\n"), after: snapshot("new\n") },
    { kind: "create", file: file("x/y/created"), after: snapshot("made\n") },
    { kind: "delete", file: file("deleted"), before: snapshot("gone\n") },
    { kind: "move", file: file("moved"), before: snapshot(FILES.moved), to: file("z/arrived") },
  ];
}

test("one commit changes, creates, deletes and moves, and a moved file keeps its mode and its anchors", async () => {
  const tools = bench(FILES);
  chmodSync(join(tools.cwd, "moved"), 0o755);
  const a = anchorsIn(await tools.read("moved"));
  await commit({ title: "test", files: everyKind(tools.cwd) }, tools.call);
  await tools.edit("z/arrived", { op: "delete", anchor: a[1] });
  await tools.edit("z/arrived", { op: "replace", anchor: a[2], text: "first" });
  expect(treeOf(tools.cwd)).toEqual({
    ...{ x: "folder", "x/y": "folder", z: "folder" },
    ...{ changed: "new\n", "x/y/created": "made\n", "z/arrived": "first\n}\n" },
  });
  expect(statSync(join(tools.cwd, "z/arrived")).mode & 0o777).toBe(0o755);
});

test("a last step that fails takes back every kind before it", async () => {
  const tools = bench({ ...FILES, last: "theirs\n" });
  const last = { kind: "create", file: nameFile(tools.cwd, "last"), after: snapshot("ours\n") };
  const files = [...everyKind(tools.cwd), last];
  expect(await failure(commit({ title: "test", files }, tools.call))).toMatch(/^last changed during the test/);
  expect(treeOf(tools.cwd)).toEqual({ ...FILES, last: "theirs\n" });
});

test.each(["changed", "x/y/created", "deleted", "moved", "z/arrived"])(
  "someone else's %s stops the commit, and is kept",
  async (name) => {
    const tools = bench({ ...FILES, [name]: "theirs\n" });
    const before = treeOf(tools.cwd);
    const refusal = await failure(commit({ title: "test", files: everyKind(tools.cwd) }, tools.call));
    expect([refusal, treeOf(tools.cwd)]).toEqual([expect.stringMatching(`^${name} changed`), before]);
  },
);

test("a cancelled call writes nothing", async () => {
  const tools = bench(FILES);
  await failure(commit({ title: "test", files: everyKind(tools.cwd) }, { ...tools.call, signal: AbortSignal.abort() }));
  expect(treeOf(tools.cwd)).toEqual(FILES);
});

test("several Pis write one file at once, past the lock of one that was killed, and every edit is there", async () => {
  const [PIS, EDITS] = [4, 6];
  const cwd = testdir({ f: numbered(PIS * EDITS) });
  const editOf = (line) => ({
    tool: "edit",
    args: { path: "f", edits: [{ op: "replace", anchor: anchorFor(line, `line ${line}`), text: `done ${line}` }] },
  });
  const extensions = [join(import.meta.dirname, "../fixtures/break-write.ts")];
  // The wait before each rename is where one Pi's write would replace another's.
  const env = { BREAK_AT: "/f", BREAK_HOW: "slow" };
  const { promise: everyoneIsReady, resolve: release } = Promise.withResolvers();
  let ready = 0;
  const running = Array.from({ length: PIS }, (_, pi) => {
    const script = async (_request, index) => {
      if (index > 0) return "done";
      ready++;
      await everyoneIsReady;
      return Array.from({ length: EDITS }, (_, edit) => editOf(1 + pi * EDITS + edit));
    };
    return runPi({ packages, cwd, extensions, env, script });
  });
  await expect.poll(() => ready, { timeout: 60_000 }).toBe(PIS);
  const killed = await runPi({
    ...{ packages, cwd, extensions, script: [editOf(1)] },
    env: { ...env, BREAK_HOW: "kill before" },
  });
  expect(readdirSync(cwd)).toEqual([expect.stringMatching(/\.tmp$/), "f"]);
  release();

  const results = (await Promise.all(running)).flatMap(({ toolResults }) => toolResults);
  expect(results.map(({ text }) => text.slice(0, 8))).toEqual(Array(PIS * EDITS).fill("Edited f"));
  await runPi({ packages, sandbox: killed });
  expect(treeOf(cwd)).toEqual({ f: numbered(PIS * EDITS, "done") });
  expect(readdirSync(join(killed.agentDir, "io-tools/locks"))).toEqual([]);
});

test("edits need neither a temporary directory nor a place for locks", async () => {
  const cwd = testdir({ f: "a\n", "not a folder": "" });
  const script = [{ tool: "edit", args: { path: "f", edits: [{ oldText: "a", newText: "b" }] } }];
  const sandbox = await createSandbox({ cwd, script, env: { TMPDIR: join(cwd, "not a folder") } });
  writeFiles(sandbox.agentDir, { "io-tools": "" });
  const { toolResults } = await runPi({ packages, sandbox });
  expect([toolResults[0].text, treeOf(cwd).f]).toEqual([expect.stringMatching(/^Edited f/), "b\n"]);
});
