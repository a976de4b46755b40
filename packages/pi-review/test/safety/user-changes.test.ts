import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { commitFiles, git, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { editsSentence } from "../../src/output/edits.ts";
import { outcomeOf } from "../../src/safety/outcomes.ts";
import { read } from "../helpers.ts";
import { guarded, guardedStory } from "./guarded.ts";

const CHECK = "! grep -rI --exclude-dir=.git BROKEN .";
const lines = (first, last, ending = "\n") => [first, "2", "3", "4", last, ""].join(ending);

it.each(["\n", "\r\n"])("undoes the agent's lines of a file and keeps the user's, with %j endings", async (ending) => {
  const root = testRepo({ a: lines("1", "5", ending), b: "old" });
  const repository = () => [readFileSync(join(root, ".git/index")), git(root, "count-objects")];
  const untouched = repository();
  const edits = await guardedStory(root, CHECK, async (asAgent) => {
    writeFiles(root, { b: "saved first" });
    await asAgent(() => writeFiles(root, { a: lines("BROKEN", "5", ending), b: "BROKEN" }));
    writeFiles(root, { a: lines("BROKEN", "mine", ending) });
    await asAgent(() => writeFiles(root, { a: lines("BROKEN again", "mine", ending) }));
  });
  expect(edits).toMatchObject({ result: "restored", restored: ["a", "b"], irreversible: [] });
  expect([read(root, "a"), read(root, "b")]).toEqual([lines("1", "mine", ending), "saved first"]);
  expect(repository()).toEqual(untouched);
});

it("leaves the user's deletions, modes, folders and change of branch, even when it undoes everything", async () => {
  const root = testRepo({ a: "old", gone: "old", edited: "old" });
  git(root, "checkout", "-b", "other");
  commitFiles(root, { theirs: "1" });
  git(root, "checkout", "main");
  const edits = await guardedStory(root, "false", async (asAgent) => {
    await asAgent(() => writeFiles(root, { a: "new", edited: "new" }));
    for (const path of ["gone", "edited"]) rmSync(join(root, path));
    chmodSync(join(root, "a"), 0o600);
    mkdirSync(join(root, "empty"));
    git(root, "checkout", "other");
    await asAgent(() => writeFiles(root, { "empty/made": "" }));
  });
  expect(edits).toMatchObject({
    restored: ["a", "empty/made"],
    deleted: ["empty/made"],
    irreversible: [{ path: "edited" }],
  });
  expect(readdirSync(root).sort()).toEqual([".git", "a", "empty", "theirs"]);
  expect(statSync(join(root, "a")).mode & 0o777).toBe(0o600);
});

it("lets the user's version stand where both changed one line, and calls nothing fixed or undone", async () => {
  const root = testRepo();
  writeFiles(root, { a: "uncommitted\n" });
  const edits = await guardedStory(root, CHECK, async (asAgent) => {
    await asAgent(() => writeFiles(root, { a: "BROKEN\n", made: "new\n" }));
    writeFiles(root, { a: "BROKEN, and mine\n", made: "new\nmine\n" });
  });
  expect([read(root, "a"), read(root, "made")]).toEqual(["BROKEN, and mine\n", "new\nmine\n"]);
  expect(edits).toMatchObject({
    restored: [],
    irreversible: [{ path: "a", reason: "changed-by-user" }, { path: "made" }],
  });
  expect(readFileSync(edits.irreversible[0].copy, "utf8")).toBe("uncommitted\n");
  expect(editsSentence(edits)).toContain("fails even with every edit undone that could be");
  expect(outcomeOf({ file: "a" }, { outcome: "fixed" }, edits).outcome).toBe("edited");
});

it("gives a call that names its file only that file, as the user may save while it waits", async () => {
  const root = testRepo({ a: "old", b: "old", c: "old" });
  const edits = await guardedStory(root, "false", async (asAgent) => {
    await asAgent(() => writeFiles(root, { a: "new", b: "mine" }), { file: join(root, "a") });
    await asAgent(() => writeFiles(root, { c: "mine" }), { file: join(root, "refused"), failed: true });
  });
  expect([edits.restored, read(root, "b"), read(root, "c")]).toEqual([["a"], "mine", "mine"]);
});

it("keeps an ignored file that the user adds meanwhile, when the agent then reveals it", async () => {
  const root = testRepo({ ".gitignore": ".env\n" });
  await guardedStory(root, "false", async (asAgent) => {
    writeFiles(root, { ".env": "key" });
    await asAgent(() => writeFiles(root, { ".gitignore": "" }));
  });
  expect(read(root, ".env")).toBe("key");
});

it("keeps a save that is made to other lines of an edited file while the check runs", async () => {
  const root = testRepo({ a: lines("1", "5") });
  const check = "grep -q mine a || echo mine >> a; ! grep BROKEN a";
  const edits = await guarded(root, check, () => writeFiles(root, { a: lines("BROKEN", "5") }));
  expect([read(root, "a"), edits.rescued]).toEqual([lines("1", "5\nmine"), []]);
});

it("names the edits that no snapshot holds, and never writes over those files", async () => {
  const root = testRepo({ ".gitignore": ".env\n" });
  const latin = Buffer.concat([Buffer.from(`${root}/`), Buffer.from("caf\xe9", "latin1")]);
  writeFiles(root, { huge: "" });
  truncateSync(join(root, "huge"), 20e6);
  const edits = await guardedStory(root, "false", async (asAgent) => {
    await asAgent(() => writeFiles(root, { ".env": "new" }), { file: join(root, ".env") });
    await asAgent(() => {
      writeFiles(root, { huge: "small" });
      writeFileSync(latin, "new");
      git(root, "clone", testRepo(), "nested");
    });
  });
  expect(edits.irreversible.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    ".env unwatched",
    "caf\uFFFD name-not-utf8",
    "huge too-large",
    "nested unwatched",
  ]);
  expect([edits.restored, read(root, "huge"), existsSync(latin)]).toEqual([[], "small", true]);
});
