import { renameSync } from "node:fs";
import { devNull } from "node:os";
import { join, relative } from "node:path";
import {
  captureTree,
  changedFiles,
  detectBase,
  gitOutput,
  listBranches,
  mergeBase,
  repositoryRoot,
  resolveCommit,
  staleBaseWarning,
} from "pi-workbench-core/git";
import { commitFiles, git, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { afterEach, describe, expect, it, vi } from "vitest";

it("prefers the remote's default branch as the base, then a usual name", async () => {
  const origin = testRepo();
  expect(await detectBase(origin)).toBe("main");
  git(origin, "checkout", "-b", "stable");
  const clone = testdir();
  git(clone, "clone", origin, ".");
  expect(await detectBase(clone)).toBe("origin/stable");
  expect(await listBranches(clone)).toContainEqual({
    name: "origin/main",
    commit: git(origin, "rev-parse", "main"),
    remote: true,
  });
  git(origin, "branch", "-D", "main");
  expect(await detectBase(origin)).toBeUndefined();
});

it("resolves commits and merge bases", async () => {
  const repo = testRepo();
  const first = git(repo, "rev-parse", "HEAD");
  git(repo, "checkout", "-b", "feature");
  commitFiles(repo, { a: "" });
  expect(await resolveCommit(repo, "main")).toBe(first);
  expect(await resolveCommit(repo, "nothing")).toBeUndefined();
  expect(await resolveCommit(repo, "--all")).toBeUndefined();
  expect(await resolveCommit(repo, "main..feature")).toBeUndefined();
  expect(await mergeBase(repo, "main", "feature")).toBe(first);
});

it("says why there is no working tree", async () => {
  const bare = testdir();
  await expect(repositoryRoot(bare)).rejects.toMatchObject({ failure: "not-a-repository" });
  git(bare, "init", "--bare");
  await expect(repositoryRoot(bare)).rejects.toMatchObject({ failure: "bare" });
  await expect(gitOutput(bare, ["status"], { env: { PATH: testdir() } })).rejects.toMatchObject({ failure: "missing" });
});

describe("with the user's git variables", () => {
  afterEach(() => vi.unstubAllEnvs());

  it("honours safe.directory however it is given, and without it fails with the cause", async () => {
    const repo = testRepo();
    const head = git(repo, "rev-parse", "HEAD");
    vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    const queries = () => [resolveCommit(repo, "HEAD"), mergeBase(repo, "HEAD", "main"), detectBase(repo)];
    const failures = await Promise.all(queries().map((query) => query.catch((error) => error.failure)));
    expect(failures).toEqual(["dubious-ownership", "dubious-ownership", "dubious-ownership"]);

    const config = join(testdir({ config: `[safe]\ndirectory = ${repo}\n` }), "config");
    vi.stubEnv("GIT_CONFIG_GLOBAL", relative(process.cwd(), config));
    expect(await Promise.all(queries())).toEqual([head, head, "main"]);

    vi.stubEnv("GIT_CONFIG_GLOBAL", devNull);
    vi.stubEnv("GIT_CONFIG_COUNT", "1");
    vi.stubEnv("GIT_CONFIG_KEY_0", "safe.directory");
    vi.stubEnv("GIT_CONFIG_VALUE_0", repo);
    expect(await Promise.all(queries())).toEqual([head, head, "main"]);
  });

  it("finds a repository that only a relative GIT_DIR names", async () => {
    const repo = testRepo({ "sub/a": "1", b: "1" });
    const head = git(repo, "rev-parse", "HEAD");
    const elsewhere = join(testdir(), "store");
    renameSync(join(repo, ".git"), elsewhere);
    writeFiles(repo, { b: "2" });
    vi.stubEnv("GIT_DIR", relative(process.cwd(), elsewhere));
    vi.stubEnv("GIT_WORK_TREE", relative(process.cwd(), repo));
    expect(await repositoryRoot(join(repo, "sub"))).toBe(repo);
    const snapshot = await captureTree(repo, testdir(), { content: "as-committed" });
    expect(snapshot.head).toBe(head);
    expect(await changedFiles({ root: repo, tree: head }, snapshot)).toMatchObject([{ path: "b" }]);
  });
});

it.each([
  ["an emptied ref", ""],
  ["a ref to a commit that is gone", `${"1".repeat(40)}\n`],
])("does not take %s for a branch without commits", async (_name, ref) => {
  const repo = testRepo();
  writeFiles(repo, { ".git/refs/heads/main": ref });
  await expect(resolveCommit(repo, "HEAD")).rejects.toThrow("git fsck");
  await expect(captureTree(repo, testdir())).rejects.toThrow("git fsck");
  git(repo, "symbolic-ref", "HEAD", "refs/heads/unborn");
  expect(await resolveCommit(repo, "HEAD")).toBeUndefined();
});

it("takes the remote that HEAD left last as the base, and warns of a stale one", async () => {
  const repo = testRepo();
  git(repo, "update-ref", "refs/remotes/origin/main", "HEAD");
  git(repo, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main");
  git(repo, "update-ref", "refs/remotes/upstream/main", "HEAD");
  git(repo, "checkout", "-b", "feature");
  commitFiles(repo, { a: "" });
  expect(await detectBase(repo)).toBe("origin/main");
  expect(await staleBaseWarning(repo, "main")).toBeUndefined();

  commitFiles(repo, { b: "" });
  git(repo, "update-ref", "refs/remotes/company/trunk", "HEAD");
  commitFiles(repo, { mine: "" });
  git(repo, "update-ref", "refs/remotes/origin/feature", "HEAD");
  expect(await detectBase(repo)).toBe("company/trunk");
  for (const stale of ["main", "origin/main", "origin", "refs/remotes/origin/main"]) {
    expect(await staleBaseWarning(repo, stale)).toContain("takes in 2 commits that company/trunk already has");
  }
  for (const meant of ["company/trunk", "HEAD~3", "feature"])
    expect(await staleBaseWarning(repo, meant)).toBeUndefined();
});

it("takes no remote that only receives the user's work as the base, or as a sign of a stale one", async () => {
  const repo = testRepo();
  for (const remote of ["origin", "deploy", "upstream"]) {
    const bare = testdir();
    git(bare, "init", "--bare");
    git(repo, "remote", "add", remote, bare);
  }
  git(repo, "push", "origin", "main");
  git(repo, "checkout", "-b", "feature");
  commitFiles(repo, { deployed: "" });
  git(repo, "push", "deploy", "feature:main");
  git(repo, "update-ref", "refs/remotes/colleague/main", "HEAD");
  expect([await detectBase(repo), await staleBaseWarning(repo, "origin/main")]).toEqual(["origin/main", undefined]);

  git(repo, "update-ref", "-d", "refs/remotes/colleague/main");
  commitFiles(repo, { later: "" });
  expect([await detectBase(repo), await staleBaseWarning(repo, "main")]).toEqual(["origin/main", undefined]);
  git(repo, "branch", "--set-upstream-to=deploy/main", "main");
  expect(await detectBase(repo)).toBe("deploy/main");

  git(repo, "update-ref", "refs/remotes/upstream/main", "main");
  git(repo, "push", "origin", "feature:main");
  expect(await staleBaseWarning(repo, "upstream/main")).toBeUndefined();
});

it("captures a tree in which a listed file goes before it is read, as an editor's temporary file does", async () => {
  const repo = testRepo({ ".gitattributes": "a filter=saving\n" });
  const head = git(repo, "rev-parse", "HEAD");
  writeFiles(repo, { a: "1", "z.tmp": "1" });
  git(repo, "config", "filter.saving.clean", "rm -f z.tmp; cat");
  const snapshot = await captureTree(repo, testdir(), { content: "as-committed" });
  expect(await changedFiles({ root: repo, tree: head }, snapshot)).toMatchObject([{ path: "a" }]);
});
