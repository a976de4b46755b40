import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runPi, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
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
    version: 1,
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
