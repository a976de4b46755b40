import {
  appendFileSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import {
  captureTree,
  captureWithPermissions,
  changedFiles,
  diffTrees,
  dirtyPaths,
  emptyTree,
  exportCommit,
  gitOutput,
  readTreeFile,
} from "pi-workbench-core/git";
import { commitFiles, git, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it, onTestFinished, vi } from "vitest";

const pathsIn = async (snapshot) =>
  (await changedFiles(await emptyTree(snapshot.root), snapshot)).map((change) => change.path);

const fingerprint = (directory) =>
  readdirSync(directory, { recursive: true }).map((name) => {
    const { mtimeMs, size } = statSync(join(directory, name));
    // Git renews the time of a shared index whenever it reads one.
    return [name, name.includes("sharedindex") || mtimeMs, size];
  });

it("captures dirty and untracked files, and leaves the repository exactly as it was", async () => {
  const root = testRepo({ ".gitignore": "*.log\n", "kept.txt": "same\n", "edited.txt": "one\n", "gone.txt": "x\n" });
  git(root, "config", "core.splitIndex", "true");
  const big = Buffer.alloc(2_000_000, "\0\xff", "latin1");
  const odd = 'a "b"\\ \n日本\r';
  writeFiles(root, { "edited.txt": "staged\n" });
  git(root, "add", "edited.txt");
  writeFiles(root, { "edited.txt": "two\n", "new/big.bin": big, [odd]: "same\n", "debug.log": "" });
  rmSync(join(root, "gone.txt"));
  const before = fingerprint(root);

  const snapshot = await captureTree(root, join(testdir(), "with:colon"));
  expect(await pathsIn(snapshot)).toEqual([".gitignore", odd, "edited.txt", "kept.txt", "new/big.bin"]);
  expect((await readTreeFile(snapshot, "new/big.bin")).equals(big)).toBe(true);
  expect(String(await readTreeFile(snapshot, "edited.txt"))).toBe("two\n");
  expect(await dirtyPaths(root)).toEqual([odd, "edited.txt", "gone.txt", "new/big.bin"]);
  expect(fingerprint(root)).toEqual(before);
});

it("works on an unborn branch", async () => {
  const root = testdir();
  git(root, "init");
  const first = await captureTree(root, testdir());
  writeFiles(root, { "a.txt": "a\n" });
  expect(await diffTrees(first, await captureTree(root, testdir()))).toMatchObject([
    { path: "a.txt", status: "added", hunks: "@@ -0,0 +1 @@\n+a\n" },
  ]);
});

it("keeps exact bytes under autocrlf and clean filters, or what git would commit when asked", async () => {
  const root = testRepo();
  git(root, "config", "core.autocrlf", "true");
  git(root, "config", "filter.upper.clean", "tr a-z A-Z");
  commitFiles(root, { ".gitattributes": "*.up filter=upper\n", "mixed.txt": "a\r\nb\n", "secret.up": "lower\n" });
  writeFiles(root, { "new.up": "new\r\n" });
  const exact = await captureTree(root, testdir());
  expect(String(await readTreeFile(exact, "mixed.txt"))).toBe("a\r\nb\n");
  expect(String(await readTreeFile(exact, "secret.up"))).toBe("lower\n");
  const committed = await captureTree(root, testdir(), { content: "as-committed" });
  expect(await diffTrees({ root, tree: "HEAD" }, committed)).toMatchObject([
    { path: "new.up", hunks: "@@ -0,0 +1 @@\n+NEW\n" },
  ]);
});

it("sees edits that the index was told to overlook, and keeps files that a sparse checkout left out", async () => {
  const root = testRepo({ "assumed.txt": "1\n", "sparse.txt": "1\n" });
  git(root, "update-index", "--assume-unchanged", "assumed.txt");
  git(root, "update-index", "--skip-worktree", "sparse.txt");
  writeFiles(root, { "assumed.txt": "2\n" });
  rmSync(join(root, "sparse.txt"));
  const changes = await changedFiles({ root, tree: "HEAD" }, await captureTree(root, testdir()));
  expect(changes.map((change) => change.path)).toEqual(["assumed.txt"]);
});

it.each(["exact", "as-committed"])(
  "%s: gives the tree that git add would, whatever the paths became",
  async (content) => {
    const root = testRepo({ "folder/a": "a", "other/a": "b", file: "f", "run.sh": "", "was/folder": "" });
    rmSync(join(root, "folder"), { recursive: true });
    symlinkSync("other", join(root, "folder"));
    symlinkSync("nowhere", join(root, "dangling"));
    rmSync(join(root, "file"));
    rmSync(join(root, "was"), { recursive: true });
    writeFiles(root, { "file/inside": "i", was: "now a file" });
    if (process.platform === "linux") writeFileSync(Buffer.from(`${root}/caf\xe9`, "latin1"), "not UTF-8");
    chmodSync(join(root, "run.sh"), 0o755);
    mkdirSync(join(root, "nested"));
    git(join(root, "nested"), "init");
    commitFiles(join(root, "nested"), { n: "" });
    const { tree } = await captureTree(root, testdir(), { content });
    git(root, "add", "--all");
    expect(tree).toBe(git(root, "write-tree"));
  },
);

it("diffs two snapshots across commits, with renames, binaries and changed kinds", async () => {
  const text = "one\ntwo\nthree\n";
  const root = testRepo({ "old.txt": text, "a.txt": "diff --git a b\n", "image.png": "\0a", link: "file\n" });
  writeFiles(root, { "dirty.txt": "before\n" });
  const first = await captureTree(root, testdir());
  renameSync(join(root, "old.txt"), join(root, "moved.txt"));
  rmSync(join(root, "link"));
  symlinkSync("a.txt", join(root, "link"));
  commitFiles(root, { "a.txt": "diff --git a b\nmore\n", "image.png": "\0b" });
  const second = await captureTree(root, testdir());
  expect(await diffTrees(first, second, { renames: true })).toMatchObject([
    { path: "a.txt", hunks: "@@ -1 +1,2 @@\n diff --git a b\n+more\n" },
    { path: "image.png", binary: true },
    { path: "link", hunks: expect.stringMatching(/-file\n.*\+a\.txt/s) },
    { path: "moved.txt", status: "renamed", renamedFrom: "old.txt", hunks: "" },
  ]);
  expect(await changedFiles(first, second, { paths: ["*.txt"] })).toEqual([]);
});

it.each(["exact", "as-committed"])("%s: shows text that attributes or ignore rules would hide", async (content) => {
  const root = testRepo({ "a.sql": "1\n", "b.dat": "1\n", "c.cfg": "1\n", "d.png": "\0a", "tracked.log": "1\n" });
  commitFiles(root, { ".gitattributes": "*.sql -diff\n*.dat binary\n*.png binary\n", ".gitignore": "*.log\n" });
  writeFiles(root, { ".git/info/attributes": "*.cfg -diff\n", "huge.sql": "row\n".repeat(600_000), "new.log": "" });
  writeFiles(root, { "a.sql": "a\n", "b.dat": "b\n", "c.cfg": "c\n", "d.png": "\0b", "tracked.log": "t\n" });
  const diffs = await diffTrees({ root, tree: "HEAD" }, await captureTree(root, testdir(), { content }));
  expect(diffs.map(({ path, binary, hunks, hiddenByAttributes }) => [path, binary, hunks, hiddenByAttributes])).toEqual(
    [
      ["a.sql", false, "@@ -1 +1 @@\n-1\n+a\n", true],
      ["b.dat", false, "@@ -1 +1 @@\n-1\n+b\n", true],
      ["c.cfg", false, "@@ -1 +1 @@\n-1\n+c\n", true],
      ["d.png", true, "", undefined],
      ["huge.sql", true, "", undefined],
      ["tracked.log", false, "@@ -1 +1 @@\n-1\n+t\n", undefined],
    ],
  );
});

it("copies a huge untracked file only for an exact capture that did not ask to skip it", async () => {
  const root = testRepo();
  const size = 17 * 1024 * 1024;
  writeFiles(root, { "dump.bin": Buffer.alloc(size) });
  expect(await readTreeFile(await captureTree(root, testdir()), "dump.bin")).toHaveLength(size);

  const first = await captureTree(root, testdir(), { content: "as-committed" });
  expect(first.leftOut).toEqual(["dump.bin"]);
  expect((await readTreeFile(first, "dump.bin")).length).toBeLessThan(100);
  expect(await diffTrees({ root, tree: "HEAD" }, first)).toMatchObject([{ path: "dump.bin", binary: true }]);
  expect(await changedFiles(first, await captureTree(root, testdir(), { skipHuge: true }))).toEqual([]);
  appendFileSync(join(root, "dump.bin"), "more");
  expect(await changedFiles(first, await captureTree(root, testdir(), { skipHuge: true }))).toHaveLength(1);
});

it("reads again only the files that were touched since the previous capture", async () => {
  const root = testRepo();
  writeFiles(root, { same: "1", edited: "1" });
  const edited = join(root, "edited");
  utimesSync(edited, 1, 1);
  const objects = testdir();
  expect((await captureWithPermissions(root, objects)).seen.size, "too new for their times to be trusted").toBe(0);

  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  const previous = await captureWithPermissions(root, objects);
  writeFileSync(edited, "2");
  utimesSync(edited, 1, 1);
  const { snapshot } = await captureWithPermissions(root, objects, { previous });
  expect(await changedFiles(previous.snapshot, snapshot)).toMatchObject([{ path: "edited" }]);
  const elsewhere = await captureTree(root, testdir(), { previous });
  expect(String(await readTreeFile(elsewhere, "same"))).toBe("1");

  const planted = "2".repeat(40);
  const seen = new Map([...previous.seen.keys()].map((state) => [state, planted]));
  const reused = await captureTree(root, objects, { previous: { ...previous, seen } });
  expect(await changedFiles(snapshot, reused)).toMatchObject([{ path: "same", after: { id: planted } }]);
});

it("neither refreshes the user's index nor runs their hooks, whatever it is asked", async () => {
  const root = testRepo({ a: "1" });
  const traces = testdir();
  // A plain query may ask the monitor, as the user's own would. One on a private index may not.
  const script = `#!/bin/sh\n[ -n "$GIT_INDEX_FILE" ] && touch "${traces}/ran"\nexit 1\n`;
  const hook = join(root, ".git/hooks/post-index-change");
  writeFiles(root, { ".git/hooks/post-index-change": script });
  chmodSync(hook, 0o755);
  git(root, "config", "core.splitIndex", "true");
  git(root, "config", "core.fsmonitor", hook);
  utimesSync(join(root, "a"), 1, 1);
  const before = fingerprint(root);

  await dirtyPaths(root);
  await gitOutput(root, ["diff", "HEAD"]);
  await captureTree(root, testdir());
  await exportCommit(root, "HEAD", join(testdir(), "code"));
  expect(fingerprint(root)).toEqual(before);
  expect(readdirSync(traces)).toEqual([]);
});

it("exports every file of a commit in a sparse checkout, with links as plain files", async () => {
  const root = testRepo({ "in/a": "", "out/b": "" });
  symlinkSync(join(testdir({ private: "the user's" }), "private"), join(root, "link"));
  commitFiles(root, {});
  git(root, "sparse-checkout", "set", "--sparse-index", "in");
  const code = join(testdir(), "code");
  await exportCommit(root, "HEAD", code);
  expect(readdirSync(code)).toEqual(["in", "link", "out"]);
  expect(lstatSync(join(code, "link")).isFile()).toBe(true);
});

it("keeps all that a rollback needs: modes, ignored files that are asked for, and huge tracked files", async () => {
  const root = testRepo({ ".gitignore": ".env\n", big: "" });
  const size = 17 * 1024 * 1024;
  writeFiles(root, { ".env": "KEY=1", big: Buffer.alloc(size) });
  chmodSync(join(root, ".env"), 0o640);
  const options = { include: [".env"], skipHuge: true };
  const { snapshot, permissions } = await captureWithPermissions(root, testdir(), options);
  expect(String(await readTreeFile(snapshot, ".env"))).toBe("KEY=1");
  expect(permissions.get(".env")).toBe(0o640);
  expect(await readTreeFile(snapshot, "big")).toHaveLength(size);
});

it("records nothing that lies behind a link", async () => {
  const root = testRepo();
  symlinkSync(testdir({ private: "the user's" }), join(root, "link"));
  commitFiles(root, {});
  expect(await pathsIn(await captureTree(root, testdir(), { include: ["link/private"] }))).toEqual(["link"]);
});
