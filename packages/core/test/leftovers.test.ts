import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { leftoverNotesDirectory } from "pi-workbench-core/entry";
import { removeIfKilled } from "pi-workbench-core/scratch";
import { createSandbox, runPi, startRpc, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it, vi } from "vitest";
import { removeLeftovers } from "../src/scratch/sweep.ts";

const extensions = [join(import.meta.dirname, "fixtures/output-extension.ts")];

it("removes at the next start what a killed Pi left, and nothing of a live one", async () => {
  const sandbox = await createSandbox();
  const holding = async (name) => {
    const pi = await startRpc({ sandbox, extensions });
    const events = await pi.prompt(`/hold ${name}`);
    return { pi, scratch: events.find(({ method }) => method === "notify").message };
  };
  const [killed, live] = await Promise.all([holding("killed.tmp"), holding("live.tmp")]);
  killed.pi.child.kill("SIGKILL");
  await killed.pi.done;
  expect(existsSync(killed.scratch)).toBe(true);

  await runPi({ sandbox, extensions, prompt: "/say" });
  expect(readdirSync(sandbox.cwd)).toEqual(["live.tmp"]);
  expect([killed.scratch, live.scratch].map(existsSync)).toEqual([false, true]);
  await live.pi.prompt("/release");
  await live.pi.close();
  expect(existsSync(live.scratch)).toBe(false);
  expect(readdirSync(join(sandbox.agentDir, "pi-workbench-leftovers"))).toEqual([]);
});

it("acts on another machine's note only when it is old, and never on one that it cannot understand", () => {
  const folder = testdir({ recent: "", old: "", newer: "", cut: "", stray: "" });
  const note = (name, version = 1) => JSON.stringify({ version, path: join(folder, name) });
  const notes = {
    "other-1-recent.json": note("recent"),
    "other-1-old.json": note("old"),
    "other-1-newer.json": note("newer", 2),
    "other-1-cut.json": note("cut").slice(0, -6),
    "stray.json": note("stray"),
  };
  writeFiles(leftoverNotesDirectory(), notes);
  for (const name of Object.keys(notes).slice(1)) utimesSync(join(leftoverNotesDirectory(), name), 0, 0);
  removeLeftovers(leftoverNotesDirectory());
  expect(readdirSync(folder)).toEqual(["cut", "newer", "recent", "stray"]);
  expect(readdirSync(leftoverNotesDirectory())).toEqual(["other-1-newer.json", "other-1-recent.json", "stray.json"]);
});

it("spares a path whose process lives, and one whose removal was called off", () => {
  const folder = testdir({ live: "", kept: "" });
  vi.stubEnv("PI_CODING_AGENT_DIR", testdir());
  const callOff = removeIfKilled(join(folder, "live"));
  removeIfKilled(join(folder, "kept"))();
  removeLeftovers(leftoverNotesDirectory());
  expect(readdirSync(folder)).toEqual(["kept", "live"]);
  callOff();
  expect(readdirSync(leftoverNotesDirectory())).toEqual([]);
});
