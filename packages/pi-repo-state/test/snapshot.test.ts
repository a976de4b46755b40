import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  commitFiles,
  git,
  needs,
  pathWithLatestGit,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { afterEach, describe, expect, it, vi } from "vitest";
import { publicAddress } from "../src/fields/remotes.ts";
import { iterLine } from "../src/iter-line.ts";
import { takeSnapshot } from "../src/snapshot.ts";
import { cloneOf, id } from "./repositories.ts";

const full = (cwd) => takeSnapshot(cwd, "full");
const stopsOnConflict = (repo, ...args) => expect(() => git(repo, ...args)).toThrow();

/** On `feature`, which conflicts with `main`. */
function diverged() {
  const repo = testRepo({ a: "base\n" });
  git(repo, "branch", "feature");
  commitFiles(repo, { a: "main\n" });
  git(repo, "checkout", "feature");
  commitFiles(repo, { a: "feature\n" });
  commitFiles(repo, { a: "feature again\n" });
  return repo;
}

afterEach(() => vi.unstubAllEnvs());

it("gives every field, from a subfolder reached through a link too", async () => {
  const origin = testRepo({ "src/a.ts": "1\n2\n", gone: "x\n", old: "long enough to be a rename\n", bin: "\0" });
  const repo = cloneOf(origin);
  commitFiles(repo, {}, "Second");
  writeFiles(repo, { gone: "stashed" });
  git(repo, "stash", "push", "-m", "for later");
  git(repo, "remote", "set-url", "origin", "https://user:secret@example.invalid/o/r.git");
  git(repo, "mv", "old", "new");
  rmSync(join(repo, "gone"));
  writeFiles(repo, { "src/a.ts": "1\n3\n4\n", bin: "\0\0", "fresh/one": "", "fresh/two": "" });
  const link = join(testdir(), "link");
  symlinkSync(join(repo, "src"), link);

  const lines = [
    `repo: ${repo}`,
    "branch: main — ahead 1 / behind 0 (upstream origin/main)",
    "dirty: 2 modified, 1 staged, 2 untracked, 1 deleted",
    "diff: +2/-2 across 4 files",
    "  top: src/a.ts (+2/-1), gone (+0/-1), bin (binary), new (+0/-0)",
    `recent: ${id(repo)} Second | ${id(repo, "HEAD~")} First commit`,
    "remote: example.invalid/o/r (origin)",
    "worktrees: 1 (this one)",
    "stashes: 1 — stash@{0} On main: for later",
  ];
  expect((await full(link)).split("\n")).toEqual(lines);
  expect((await takeSnapshot(repo, "quick")).split("\n")).toEqual(lines.slice(0, 3));
});

describe("states", () => {
  it("unborn", async () => {
    const repo = testdir({ a: "1\n" });
    git(repo, "init", "-b", "main");
    git(repo, "add", "a");
    const text = await full(repo);
    expect(text).toContain("branch: main (unborn: no commits yet)\n");
    expect(text).toContain("diff: +1/-0 across 1 file\n");
    expect(text).toContain("recent: no commits yet\nremote: none");
    expect(text).not.toContain("unknown");
  });

  it("detached", async () => {
    const repo = testRepo();
    git(repo, "checkout", "--detach");
    expect(await full(repo)).toContain(
      `branch: detached HEAD at ${id(repo)}\ndirty: 0 modified, 0 staged, 0 untracked, 0 deleted (clean)`,
    );
  });

  it.each(["--merge", "--apply"])("rebase %s", async (backend) => {
    const repo = diverged();
    stopsOnConflict(repo, "rebase", backend, "main");
    const text = await full(repo);
    expect(text).toContain(`REBASE in progress (feature onto ${id(repo, "main")}, step 1/2)`);
    expect(text).toContain("0 deleted, 1 CONFLICTS");
  });

  it.each([
    ["merge", "main"],
    ["cherry-pick", "main"],
    ["revert", "HEAD~"],
  ])("%s", async (command, ref) => {
    const repo = diverged();
    stopsOnConflict(repo, command, ref);
    expect(await full(repo)).toContain(
      `feature — no upstream — ${command.toUpperCase()} in progress (${id(repo, ref)})`,
    );
  });

  it("a series of picks, paused between commits", async () => {
    const repo = diverged();
    git(repo, "checkout", "main");
    stopsOnConflict(repo, "cherry-pick", "feature~", "feature");
    commitFiles(repo, { a: "resolved\n" });
    expect(await full(repo)).toContain("CHERRY-PICK in progress");
  });

  it("am", async () => {
    const repo = diverged();
    stopsOnConflict(repo, "am", git(repo, "format-patch", "-1", "main", "-o", testdir()));
    expect(await full(repo)).toContain("AM in progress (step 1/1)");
  });

  it("bisect", async () => {
    const repo = diverged();
    git(repo, "bisect", "start", "HEAD", "HEAD~2");
    expect(await full(repo)).toMatch(/detached HEAD at \w+ — BISECT in progress \(started from feature\)/);
  });

  it("gone upstream, in a shallow clone", async () => {
    const repo = cloneOf(diverged(), "--depth=1");
    git(repo, "update-ref", "-d", "refs/remotes/origin/feature");
    expect(await full(repo)).toContain("(shallow clone)\nbranch: feature — upstream origin/feature is gone\n");
  });

  it("an upstream that a single-branch clone does not fetch", async () => {
    const repo = cloneOf(testRepo(), "--single-branch");
    git(repo, "checkout", "-b", "fix.1");
    git(repo, "push", "-u", "origin", "fix.1");
    expect(await full(repo)).toContain("branch: fix.1 — upstream is set but not fetched");
  });

  it.each(["", `${"1".repeat(40)}\n`])("a branch damaged to %j is not called unborn", async (content) => {
    const repo = testRepo({ a: "" });
    writeFiles(repo, { ".git/refs/heads/main": content });
    const text = await full(repo);
    expect(text).toMatch(/dirty: unknown \(.*\ndiff: unknown .*\nrecent: unknown \(/);
    expect(text).not.toContain("no commits");
  });

  it("entries of .gitmodules that outlived their submodules", async () => {
    const entry = (name) => `[submodule "${name}"]\npath = ${name}\n`;
    const repo = testRepo({ ".gitmodules": entry("vendored") + entry("gone"), "vendored/a": "" });
    expect(await full(repo)).not.toContain("submodules:");
  });

  it.for(["cherry-pick", "revert"])("%s with refs in a reftable", needs("git 2.45"), async (command) => {
    vi.stubEnv("PATH", pathWithLatestGit());
    const repo = testdir();
    git(repo, "init", "--ref-format=reftable");
    for (const a of ["1", "2", "3"]) commitFiles(repo, { a });
    expect(await full(repo)).not.toContain("in progress");
    stopsOnConflict(repo, command, "HEAD~2");
    expect(await full(repo)).toContain(`${command.toUpperCase()} in progress (${id(repo, "HEAD~2")})`);
  });

  it("bare, and inside a git directory", async () => {
    const repo = testRepo();
    const bare = cloneOf(repo, "--bare");
    expect(await full(bare)).toContain(
      `repo: ${bare} (bare repository)\nbranch: main\ndirty: no working tree here\nrecent: ${id(repo)}`,
    );
    expect(await full(join(repo, ".git/refs"))).toContain(`repo: ${repo}/.git (inside the git directory)`);
  });

  it("linked worktree", async () => {
    const repo = testRepo();
    const linked = join(testdir(), "the\nother");
    git(repo, "worktree", "add", "--lock", "-b", "side", linked);
    const shown = linked.replace("\n", "\\n");
    const text = await full(linked);
    expect(text).toContain(`repo: ${shown} (linked worktree)\nbranch: side`);
    expect(text).toContain(`worktrees: 2 — ${repo} (primary, main), ${shown} (side, locked)`);
  });

  it("submodules", async () => {
    const repo = testRepo();
    for (const name of ["clean", "my lib", "unused"]) {
      git(repo, "-c", "protocol.file.allow=always", "submodule", "add", testRepo({ a: "" }), name);
    }
    commitFiles(repo, {});
    git(repo, "submodule", "deinit", "unused");
    git(repo, "config", "submodule.my lib.ignore", "all");
    commitFiles(join(repo, "my lib"), {});
    writeFiles(repo, { "my lib/a": "changed" });
    const text = await full(repo);
    expect(text).toContain("1 modified, 0 staged, 0 untracked, 0 deleted (including 1 submodule)");
    expect(text).toContain(
      "submodules: 3 — my lib (at another commit, modified content), unused (not initialised), clean (clean)",
    );
    expect(await full(join(repo, "clean"))).toContain(`repo: ${repo}/clean (submodule of ${repo})`);
    expect(await full(join(repo, ".git/modules/clean"))).toContain(`repo: ${repo}/.git/modules/clean (inside`);
  });

  it("untracked files that the configuration hides", async () => {
    const repo = testRepo();
    git(repo, "config", "status.showUntrackedFiles", "no");
    writeFiles(repo, { a: "" });
    expect(await full(repo)).toContain("1 untracked");
  });

  it("no repository, dubious ownership and no git are three different answers", async () => {
    const repo = testRepo();
    expect(await full(testdir())).toBe("not a git repository");
    vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    await expect(full(repo)).rejects.toThrow(/dubious ownership.*safe\.directory/);
    vi.stubEnv("PATH", testdir());
    await expect(full(repo)).rejects.toThrow("git was not found");
  });
});

it.each([
  ["GIT_CONFIG_COUNT", () => ({ GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "safe.directory", GIT_CONFIG_VALUE_0: "*" })],
  ["GIT_CONFIG_GLOBAL", () => ({ GIT_CONFIG_GLOBAL: join(testdir({ config: "[safe]\ndirectory = *\n" }), "config") })],
  ["GIT_DIR", (repo) => ({ GIT_DIR: join(repo, ".git") })],
])("reads another user's repository that %s allows", async (_name, variables) => {
  const repo = cloneOf(testRepo({ a: "" }));
  const expected = [await full(repo), await iterLine(repo)];
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  for (const [name, value] of Object.entries(variables(repo))) vi.stubEnv(name, value);
  expect([await full(repo), await iterLine(repo)]).toEqual(expected);
});

it("keeps the other fields when one fails", async () => {
  const repo = testRepo({ a: "" });
  writeFiles(repo, { ".git/index": "damaged" });
  const text = await full(repo);
  expect(text).toMatch(/branch: main — upstream unknown\ndirty: unknown \(git exited 128: .*index/);
  expect(text).toContain(`diff: unknown (git status failed)\nrecent: ${id(repo)} First commit`);
});

it.each([3, 300])(
  "leaves the index alone with %i changed files, and counts no file that was only touched",
  async (count) => {
    const files = (text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, text]));
    const repo = testRepo({ ...files("1\n"), touched: "same\n" });
    writeFiles(repo, files("2\n"));
    utimesSync(join(repo, "touched"), 1, 1);
    const index = join(repo, ".git/index");
    const state = () => [
      readFileSync(index),
      statSync(index).mtimeMs,
      statSync(join(repo, ".git")).mtimeMs,
      readdirSync(join(repo, ".git")),
    ];
    const before = state();
    expect(await full(repo)).toContain(`diff: +${count}/-${count} across ${count} files`);
    expect(state()).toEqual(before);
  },
);

it("keeps odd names and long subjects on one line each", async () => {
  const names = ["a\nrepo: fake", " b -> c", "*", "語\x1b[2J"];
  const repo = testRepo();
  const latin = Buffer.concat([Buffer.from(`${repo}/caf`), Buffer.from([0xe9])]);
  const write = (text) => {
    writeFiles(repo, Object.fromEntries(names.map((name) => [name, text])));
    writeFileSync(latin, text);
  };
  write("1\n");
  commitFiles(repo, {}, `\x1b[2J${"long ".repeat(500)}`);
  write("2\n");
  const lines = (await full(repo)).split("\n");
  expect(lines).toHaveLength(9);
  expect(lines[4]).toBe(
    "  top:  b -> c (+1/-1), * (+1/-1), a\\nrepo: fake (+1/-1), caf\uFFFD (+1/-1), 語\\x1b[2J (+1/-1)",
  );
  expect(lines[5]).toMatch(/^recent: \w+ \\x1b\[2Jlong .{50,70}… \| /);
});

it.each([
  ["https://secret@host/o/r.git", "host/o/r"],
  ["https://user:se/c@ret@host:8443/o/r/", "host:8443/o/r"],
  ["https://host/o/r.git?token=secret", "host/o/r"],
  ["https://user:sec#ret@host/r", "(address hidden)"],
  ["ssh://git@host:22/o/r.git", "host:22/o/r"],
  ["git@host:o/r.git", "host/o/r"],
  ["ext::tool --token secret", "ext::…"],
  ["/srv/me@work/r.git", "/srv/me@work/r.git"],
])("shows %s without credentials", (url, shown) => expect(publicAddress(url)).toBe(shown));
