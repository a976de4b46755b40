import { chmodSync, closeSync, openSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  openReport,
  readVersioned,
  reportDirectory,
  saveReport,
  writeFileAtomically,
  writeFileAtomicallySync,
} from "pi-workbench-core/reports";
import { withScratch } from "pi-workbench-core/scratch";
import { testdir } from "pi-workbench-tooling/testkit";
import { beforeAll, expect, it, onTestFinished, vi } from "vitest";

beforeAll(() => {
  process.env.TMPDIR = testdir();
});

it("saves equal reports under different names, for the owner only", async () => {
  const saved = await Promise.all([1, 2, 3].map(() => saveReport("equal", "é")));
  expect(readdirSync(dirname(saved[0].path))).toHaveLength(3);
  expect(saved[0].bytes).toBe(2);
  expect(statSync(saved[0].path).mode & 0o777).toBe(0o600);
  expect(statSync(dirname(saved[0].path)).mode & 0o777).toBe(0o700);
});

it("checks a report on reopening, by its digest or by its name alone", async () => {
  const saved = await saveReport("check", "one");
  expect(await openReport(saved)).toEqual({ status: "ok", text: "one" });
  expect(await openReport({ path: saved.path })).toEqual({ status: "ok", text: "one" });
  writeFileSync(saved.path, "two");
  expect((await openReport(saved)).status).toBe("changed");
  expect((await openReport({ path: saved.path })).status).toBe("changed");
  rmSync(saved.path);
  expect((await openReport(saved)).status).toBe("missing");
  expect((await openReport({ path: import.meta.filename })).status).toBe("unreadable");
});

it("avoids a folder that others can enter", async () => {
  const usual = await reportDirectory("shared");
  chmodSync(usual, 0o777);
  expect(await reportDirectory("shared")).not.toBe(usual);
});

it("leaves nothing behind when a write fails", async () => {
  const folder = testdir({ "taken/file": "" });
  await expect(writeFileAtomically(join(folder, "taken"), "x")).rejects.toThrow();
  expect(readdirSync(folder)).toEqual(["taken"]);
});

it("gives the cause and the way out when the temporary directory cannot be written", async () => {
  // Root may write to a folder whatever its mode, but not below a file.
  const unusable = join(testdir({ file: "" }), "file");
  vi.stubEnv("TMPDIR", unusable);
  onTestFinished(() => vi.unstubAllEnvs());
  const message = `The temporary directory ${unusable} cannot be written: not a directory. Start Pi with TMPDIR set`;
  await expect(saveReport("a", "b")).rejects.toThrow(message);
  await expect(withScratch("a", async () => {})).rejects.toThrow(message);
});

it.each([
  ['\uFEFF{"version":1,"old":"a"}\r\n', { status: "ok", value: "a" }],
  ['{"version":2,"name":"b"}', { status: "ok", value: "b" }],
  ['{"version":3,"name":"c"}', { status: "unknown-version" }],
  ['{"version":2}', { status: "damaged" }],
  ['{"version":1}', { status: "damaged" }],
  ['{"version":"1"}', { status: "damaged" }],
  ["null", { status: "damaged" }],
  ["{", { status: "damaged" }],
])("reads the versioned file %s", (text, result) => {
  const readers = { 1: ({ old }) => old.trim(), 2: ({ name }) => name };
  expect(readVersioned(join(testdir({ file: text }), "file"), readers)).toMatchObject(result);
});

it("tells a versioned file that is missing from one that cannot be read", () => {
  expect(readVersioned(join(testdir(), "none"), {}).status).toBe("missing");
  expect(readVersioned(testdir(), {}).status).toBe("unreadable");
});

it("replaces a file whole, so that a reader who has it open still sees the old content", () => {
  const path = join(testdir({ file: "old" }), "file");
  const reader = openSync(path, "r");
  onTestFinished(() => closeSync(reader));
  writeFileAtomicallySync(path, "new");
  expect([readFileSync(reader, "utf8"), readFileSync(path, "utf8")]).toEqual(["old", "new"]);
});
