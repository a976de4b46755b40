import * as fs from "node:fs";
import { join } from "node:path";
import { testdir } from "pi-workbench-tooling/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { replaceFile } from "../../src/files/replace.ts";
import { bench, failure } from "../harness.ts";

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

test("if it cannot be undone, the error names a journal that holds the old content", async () => {
  const { folder } = linkedFile();
  fillDisk(9);
  const message = await failure(bench({}, { cwd: folder }).edit("a", { oldText: "old", newText: "new" }));
  const [, journal] = /disk is full.*could not be restored.*old content is in (.*)\.$/.exec(message);
  expect(JSON.parse(fs.readFileSync(journal, "utf8")).files[0].before).toBe(OLD);
  fs.rmSync(journal);
});

test.each([
  ["edit", (tools) => tools.edit("a", { oldText: "old", newText: "new" })],
  ["write", (tools) => tools.write("a", "new\n")],
  ["write", (tools) => tools.write("created", "new\n"), "created"],
])("a file that an editor saves during the %s keeps what was saved (%#)", async (title, change, name = "a") => {
  const { folder } = oneFile();
  const write = fs.writeFileSync.getMockImplementation();
  fs.writeFileSync.mockImplementation((target, ...rest) => {
    // Only the temporary file is written through a descriptor.
    if (typeof target === "number") write(join(folder, name), "theirs\n");
    write(target, ...rest);
  });
  expect(await failure(change(bench({}, { cwd: folder })))).toContain(`changed during the ${title}`);
  expect(fs.readFileSync(join(folder, name), "utf8")).toBe("theirs\n");
  expect(fs.readdirSync(folder)).toEqual([...new Set(["a", name])]);
});

test.skipIf(process.getuid?.() !== 0)("a file keeps its owner", () => {
  const { file } = oneFile();
  fs.chownSync(file.real, 1234, 4321);
  replaceFile(file, Buffer.from("new\n"));
  expect(fs.statSync(file.real)).toMatchObject({ uid: 1234, gid: 4321 });
});
