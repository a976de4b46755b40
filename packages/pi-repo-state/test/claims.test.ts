// Each place that says clean, none, no upstream, no commits or zero, where git has not looked or could not.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, git, onCleanUp, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { afterEach, describe, expect, it, vi } from "vitest";
import { iterLine } from "../src/iter-line.ts";
import { takeSnapshot } from "../src/snapshot.ts";
import { cloneOf, pathWhereGit } from "./repositories.ts";

const full = (cwd) => takeSnapshot(cwd, "full");
const both = async (cwd) => [await full(cwd), await iterLine(cwd)];
const ZEROS = "0 modified, 0 staged, 0 untracked, 0 deleted";

afterEach(() => vi.unstubAllEnvs());

describe("files that git is told not to look at", () => {
  it.each([["--assume-unchanged"], ["--skip-worktree"]])("%s, changed or deleted", async (flag) => {
    const repo = testRepo({ "my config": "1\n", gone: "", "src/a": "" });
    git(repo, "update-index", flag, "my config", "gone");
    writeFiles(repo, { "my config": "2\n" });
    rmSync(join(repo, "gone"));
    const texts = await both(join(repo, "src"));
    for (const text of texts) {
      expect(text).toContain(
        `${ZEROS} — may be more: 2 files not examined, marked assume-unchanged or skip-worktree (gone, my config)`,
      );
      expect(text).not.toContain("clean");
    }
    expect(texts[0]).toContain("diff: +0/-0 across 0 files, among those examined");
  });

  it.each(["--sparse-index", "--no-sparse-index"])("a sparse checkout can be clean: %s", async (option) => {
    const repo = testRepo({ "kept/a": "", "left/b": "" });
    git(repo, "sparse-checkout", "set", "--cone", option, "kept");
    expect(await full(repo)).toContain(`${ZEROS} (clean)`);
    git(repo, "config", "sparse.expectFilesOutsideOfPatterns", "true");
    writeFiles(repo, { "left/b": "changed" });
    expect(await full(repo)).toContain("1 file not examined, marked assume-unchanged or skip-worktree (left/b)");
  });

  it("inside a submodule, and inside one of its own", async () => {
    const add = (repo, source, name) => git(repo, "-c", "protocol.file.allow=always", "submodule", "add", source, name);
    const repo = testRepo();
    const lib = join(repo, "lib");
    add(repo, testRepo({ a: "" }), "lib");
    add(lib, testRepo({ b: "" }), "inner");
    commitFiles(lib, {});
    commitFiles(repo, {});
    expect(await full(repo)).toContain("submodules: 1 — lib (clean)");

    git(lib, "config", "status.showUntrackedFiles", "no");
    writeFiles(lib, { new: "" });
    expect(await full(repo)).toContain("lib (untracked content)");
    rmSync(join(lib, "new"));

    git(lib, "config", "submodule.inner.ignore", "all");
    writeFiles(lib, { "inner/b": "changed" });
    expect(await full(repo)).toContain(`${ZEROS} — may be more: changes in a submodule that lib is set to ignore`);
    git(lib, "config", "--unset", "submodule.inner.ignore");

    git(join(lib, "inner"), "update-index", "--assume-unchanged", "b");
    const text = await full(repo);
    expect(text).toContain("skip-worktree (lib/inner/b)");
    expect(text).toContain("submodules: 1 — lib (no change seen)");
  });
});

it("names the folders that git may not read", async ({ skip }) => {
  const repo = testRepo({ "tracked/a": "1\n" });
  writeFiles(repo, { "tracked/a": "2\n", "new/b": "" });
  if (process.getuid?.() === 0) {
    // Root reads everything, unless it gives that right up.
    const drop = ["--bounding-set=-dac_override,-dac_read_search"];
    try {
      execFileSync("setpriv", [...drop, "true"]);
    } catch {
      skip("needs setpriv under root");
    }
    vi.stubEnv("PATH", pathWhereGit("status", `PATH="${process.env.PATH}" exec setpriv ${drop} git "$@"`));
  }
  for (const folder of ["tracked", "new"]) {
    chmodSync(join(repo, folder), 0);
    onCleanUp(() => chmodSync(join(repo, folder), 0o755));
  }
  for (const text of await both(repo)) {
    expect(text).toMatch(/0 deleted — may be more: git warned \(tracked\/a: Permission denied.*'new\/'/);
    expect(text).not.toContain("clean");
  }
});

describe("a query that fails is unknown", () => {
  it.each([
    ["status", "dirty: unknown", "uncommitted files: unknown"],
    ["ls-files", "dirty: unknown", "uncommitted files: unknown"],
    ["config", "branch: main — upstream unknown"],
    ["remote", "remote: unknown", "remote unknown"],
    ["log", "recent: unknown"],
    ["for-each-ref", "stashes: unknown", "default branch unknown"],
    ["worktree", "worktrees: unknown"],
    ["--show-superproject-working-tree", "unknown whether it is a submodule"],
  ])("git %s", async (words, inSnapshot, inLine) => {
    const repo = testRepo();
    vi.stubEnv("PATH", pathWhereGit(words, "exit 1"));
    expect(await full(repo)).toContain(inSnapshot);
    if (inLine) expect(await iterLine(repo)).toContain(inLine);
  });

  it("a status that is stuck", async () => {
    const repo = testRepo();
    vi.stubEnv("PATH", pathWhereGit("status", "sleep 600"));
    expect(await iterLine(repo)).toMatch(
      /^\[iter\] branch main .*uncommitted files: unknown \(git took more than 3 s\)/,
    );
  });

  it.each([
    ["refs/stash", ""],
    ["refs/stash", `${"1".repeat(40)}\n`],
    ["logs/refs/stash", ""],
  ])("a stash whose %s is damaged to %j", async (file, content) => {
    const repo = testRepo({ a: "" });
    writeFiles(repo, { a: "changed" });
    git(repo, "stash");
    writeFiles(repo, { [`.git/${file}`]: content });
    expect(await full(repo)).toContain("stashes: unknown (");
  });

  it("a worktree whose record is damaged", async () => {
    const repo = testRepo();
    git(repo, "worktree", "add", join(testdir(), "side"));
    rmSync(join(repo, ".git/worktrees/side/gitdir"));
    for (const text of await both(repo)) expect(text).toContain("worktrees: unknown (git lists 1 of 2");
  });

  it("a marker that cannot be read", async () => {
    const repo = testRepo();
    writeFiles(repo, { ".git/rebase-merge/head-name/a folder": "" });
    for (const text of await both(repo)) expect(text).toMatch(/operation:? unknown \(/);
  });

  it("a repository that git does not recognise", async () => {
    const repo = testRepo();
    rmSync(join(repo, ".git/HEAD"));
    expect(await full(repo)).toContain(`passed over ${repo}/.git: that is damaged`);
  });
});

it("an unborn branch beside others is not a repository without commits", async () => {
  const repo = testRepo();
  git(repo, "checkout", "--orphan", "pages");
  expect(await full(repo)).toContain("recent: nothing on this branch yet; other branches or tags have commits");
});

it("a remote that is only pushed to is a remote", async () => {
  const repo = testRepo();
  git(repo, "config", "remote.mirror.pushurl", "/srv/mirror");
  expect(await full(repo)).toMatch(/remote: .* \(mirror\)\n/);
});

it.each(["upstream", "canonical"])("commits of %s are not the branch's own where origin is stale", async (name) => {
  const upstream = testRepo();
  const repo = cloneOf(cloneOf(upstream));
  for (const a of ["1", "2"]) commitFiles(upstream, { a });
  git(repo, "remote", "add", "--fetch", name, upstream);
  git(repo, "checkout", "--no-track", "-b", "fix", `${name}/main`);
  commitFiles(repo, { b: "" });
  const line = await iterLine(repo);
  expect(line).toContain(`, 1 commit ahead of ${name}/main |`);
  expect(line).toContain(`, 0 ahead of and 2 behind ${name}/main |`);
});

it("a remote that the branch was deployed to is not its base", async () => {
  const repo = cloneOf(testRepo());
  git(repo, "checkout", "-b", "fix");
  commitFiles(repo, { b: "" });
  git(repo, "remote", "add", "--fetch", "deploy", testRepo());
  git(repo, "update-ref", "refs/remotes/deploy/main", "HEAD");
  expect(await iterLine(repo)).toContain(", 1 commit ahead of main");
});

it("commits that the local default branch has not pulled are not the branch's own", async () => {
  const origin = testRepo();
  const repo = cloneOf(origin);
  commitFiles(origin, { a: "" });
  git(repo, "fetch");
  git(repo, "checkout", "--no-track", "-b", "fix", "origin/main");
  expect(await iterLine(repo)).toContain(", 0 commits ahead of origin/main |");
});
