import { detectBase, gitOutput, listBranches, mergeBase, repositoryRoot, resolveCommit } from "pi-workbench-core/git";
import { commitFiles, git, testdir, testRepo } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";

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
