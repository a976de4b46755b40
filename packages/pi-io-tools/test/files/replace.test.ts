import * as fs from "node:fs";
import { join } from "node:path";
import { testdir } from "pi-workbench-tooling/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { replaceFile } from "../../src/files/replace.ts";

// The real file system, with a way to make one call fail as a full disk or a mount point would.
vi.mock("node:fs", async (original) => {
  const real = await original();
  return { ...real, writeFileSync: vi.fn(real.writeFileSync), renameSync: vi.fn(real.renameSync) };
});
afterEach(() => vi.resetAllMocks());

const OLD = "the old content\n";
const systemError = (code) => Object.assign(new Error(code), { code });

function oneFile() {
  const folder = testdir({ a: OLD });
  return { folder, file: { real: join(folder, "a"), shown: "a" } };
}

function linkedFile() {
  const made = oneFile();
  fs.linkSync(made.file.real, join(made.folder, "b"));
  return made;
}

/** The next `times` writes in place put down a few bytes, then find the disk full. */
function fillDisk(times) {
  const write = fs.writeFileSync.getMockImplementation();
  let left = times;
  fs.writeFileSync.mockImplementation((path, bytes, options) => {
    if (options?.flag !== "r+" || left-- <= 0) return write(path, bytes, options);
    write(path, "####", options);
    throw systemError("ENOSPC");
  });
}

test.each(["short\n", "", OLD.repeat(3)])("a file with two names takes %j in place", (text) => {
  const { folder, file } = linkedFile();
  replaceFile(file, Buffer.from(text));
  expect(fs.readFileSync(join(folder, "b"), "utf8")).toBe(text);
  expect(fs.readdirSync(folder)).toEqual(["a", "b"]);
});

test("a file that cannot be renamed over is written in place", () => {
  const { folder, file } = oneFile();
  const { ino } = fs.statSync(file.real);
  fs.renameSync.mockImplementationOnce(() => {
    throw systemError("EBUSY");
  });
  replaceFile(file, Buffer.from("new\n"));
  expect([fs.readFileSync(file.real, "utf8"), fs.statSync(file.real).ino]).toEqual(["new\n", ino]);
  expect(fs.readdirSync(folder)).toEqual(["a"]);
});

test("a write in place that fails part-way is undone", () => {
  const { folder, file } = linkedFile();
  fillDisk(1);
  expect(() => replaceFile(file, Buffer.from("new\n"))).toThrow(/disk is full, so it was left as it was/);
  expect(fs.readFileSync(file.real, "utf8")).toBe(OLD);
  expect(fs.readdirSync(folder)).toEqual(["a", "b"]);
});

test("if it cannot be undone, the error names a backup that is whole", () => {
  const { folder, file } = linkedFile();
  fillDisk(2);
  const backup = join(folder, ".a.tag.tmp");
  expect(() => replaceFile(file, Buffer.from("new\n"), "tag")).toThrow(`its old content is in ${backup}`);
  expect(fs.readFileSync(backup, "utf8")).toBe(OLD);
});
