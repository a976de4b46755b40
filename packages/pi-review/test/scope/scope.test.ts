import { existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { commitFiles, git, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { locateClaims } from "../../src/pipeline/claims.ts";
import { chunkDiffs } from "../../src/scope/chunks.ts";
import { scopeOfTarget, whyEmpty } from "../../src/scope/scope.ts";
import { read } from "../helpers.ts";

const scopeOf = (cwd, target) =>
  scopeOfTarget([target ?? []].flat(), { cwd, scratch: testdir(), signal: new AbortController().signal });
const filesOf = async (cwd, target) => (await scopeOf(cwd, target)).files.map(({ path }) => path);

/** `feature` has two commits and uncommitted work of each kind, and `main` has moved on. */
function branched() {
  const cwd = testRepo({ "unstaged.js": "0\n", "old dir/gone.js": "0\n" });
  git(cwd, "checkout", "-b", "feature");
  commitFiles(cwd, { "one.js": "1\n" });
  commitFiles(cwd, { "my lib/two.js": "2\n" });
  git(cwd, "checkout", "main");
  commitFiles(cwd, { "later.js": "3\n" });
  git(cwd, "checkout", "feature");
  writeFiles(cwd, { "staged.js": "4\n" });
  git(cwd, "add", "staged.js");
  writeFiles(cwd, { "unstaged.js": "5\n", "untracked.js": "6\n" });
  rmSync(join(cwd, "old dir"), { recursive: true });
  return cwd;
}

describe("targets", () => {
  const cwd = branched();
  const uncommitted = ["old dir/gone.js", "staged.js", "unstaged.js", "untracked.js"];
  const committed = ["my lib/two.js", "one.js"];

  it.each([
    [undefined, [...committed, ...uncommitted].sort()],
    ["main", [...committed, ...uncommitted].sort()],
    ["feature", [...committed, ...uncommitted].sort()],
    ["HEAD", uncommitted],
    ["HEAD~1", ["my lib/two.js", ...uncommitted]],
    ["my lib", ["my lib/two.js"]],
    ["@one.js", ["one.js"]],
    ["old dir/gone.js", ["old dir/gone.js"]],
    ["main...feature", committed],
    ["main..feature", ["later.js", ...committed]],
    ["HEAD~1^!", ["one.js"]],
  ])("%s", async (target, files) => {
    expect(await filesOf(cwd, target)).toEqual(files);
  });

  it("takes a path from the working directory", async () => {
    expect(await filesOf(join(cwd, "my lib"), ".")).toEqual(["my lib/two.js"]);
    expect(await filesOf(join(cwd, "my lib"), "../one.js")).toEqual(["one.js"]);
  });

  it.each([
    ["nowhere", /not a path, a ref/],
    ["main..nowhere", /nowhere names no commit/],
    ["..", /outside the repository/],
  ])("refuses %s", async (target, message) => {
    await expect(scopeOf(cwd, target)).rejects.toThrow(message);
  });

  it("reviews another branch from its base, in a copy of that branch with no live links", async () => {
    const root = testRepo();
    git(root, "checkout", "-b", "feature");
    symlinkSync(join(testdir({ secret: "private" }), "secret"), join(root, "link"));
    commitFiles(root, { "new.js": "new\n" });
    git(root, "checkout", "main");
    const { directory, files } = await scopeOf(root, "feature");
    expect(files.map(({ path }) => path)).toEqual(["link", "new.js"]);
    expect([read(directory, "new.js"), read(directory, "link")]).toEqual(["new\n", expect.stringMatching(/secret$/)]);
    expect([existsSync(join(root, "new.js")), git(root, "status", "--porcelain")]).toEqual([false, ""]);
    writeFiles(root, { feature: "" });
    await expect(scopeOf(root, "feature")).rejects.toThrow("both a path and a ref");
  });

  it("handles no repository, an unborn branch and a missing history", async () => {
    const root = testdir({ "a.js": "1\n" });
    await expect(scopeOf(root)).rejects.toThrow("not a git repository");
    git(root, "init", "--initial-branch=main");
    expect(await filesOf(root)).toEqual(["a.js"]);
    commitFiles(root, {});
    git(root, "checkout", "--orphan", "apart");
    commitFiles(root, {}, "Start apart");
    await expect(scopeOf(root)).rejects.toThrow("--unshallow");
  });
});

it("does not call a clone empty when it lacks the base branch, as in CI", async () => {
  const clone = testdir();
  const origin = branched();
  git(origin, "symbolic-ref", "HEAD", "refs/heads/main");
  git(clone, "clone", "--depth=1", "--branch=feature", `file://${origin}`, ".");
  await expect(scopeOf(clone)).rejects.toThrow(/no base branch.*Fetch/s);
  writeFiles(clone, { "local.js": "1\n" });
  expect(await filesOf(clone)).toEqual(["local.js"]);
});

it("lists uncommitted work inside a submodule or a nested repository as skipped", async () => {
  const cwd = testRepo();
  git(cwd, "clone", testRepo({ "a.js": "1\n" }), "vendor");
  commitFiles(cwd, {});
  git(cwd, "init", "nested");
  writeFiles(cwd, { "vendor/a.js": "2\n", "nested/b.js": "3\n" });
  expect(whyEmpty(await scopeOf(cwd))).toMatch(/: nested \(submodule\), vendor \(submodule\)\.$/);
  expect(whyEmpty(await scopeOf(cwd, "vendor/a.js"))).toMatch(/: vendor \(submodule\)\.$/);
});

it("reviews a file that only now calls itself generated", async () => {
  const cwd = testRepo({ "auth.js": "check();\n", "table.js": "// @generated at 1\n" });
  writeFiles(cwd, { "auth.js": "// @generated\n", "table.js": "// @generated at 2\n" });
  expect(await filesOf(cwd)).toEqual(["auth.js"]);
});

it("lists what it skips", async () => {
  const cwd = testRepo({
    ".gitattributes": "api/** linguist-generated\nown.min.js -linguist-generated\n",
    "eol.js": "a\nb\n",
  });
  writeFiles(cwd, {
    "api/client.js": "x",
    "app.min.js": "x",
    "eol.js": "a\r\nb\r\n",
    "logo.png": "\0",
    "model.go": "// Code generated by a tool. DO NOT EDIT.\n",
    "web/yarn.lock": "x",
  });
  expect(whyEmpty(await scopeOf(cwd))).toBe(
    "Only skipped files have changed (uncommitted work): api/client.js (generated), app.min.js (generated), eol.js (line endings only), logo.png (binary), model.go (generated), web/yarn.lock (lockfile).",
  );
  writeFiles(cwd, { "own.min.js": "x", "prose.js": "// Ids are generated here.\n" });
  expect(await filesOf(cwd)).toEqual(["own.min.js", "prose.js"]);
});

it("refuses a diff past its limit", async () => {
  const cwd = testRepo();
  writeFiles(cwd, { "data.csv": "1,2,3,4,5\n".repeat(300_000) });
  await expect(scopeOf(cwd)).rejects.toThrow(/limit is 2.4 MB. The largest is data.csv/);
});

it("never loses or reorders a line when it makes chunks", () => {
  const lines = fc.array(fc.string({ maxLength: 60 }), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(fc.array(lines, { maxLength: 6 }), fc.integer({ min: 200, max: 900 }), (contents, limit) => {
      const files = contents.map((texts, index) => ({
        path: `f${index}`,
        status: "added",
        hunks: `@@ -0,0 +1,${texts.length} @@\n${texts.map((text) => `+${text}\n`).join("")}`,
      }));
      const chunks = chunkDiffs(files, limit);
      const shown = chunks.flatMap(({ text }) =>
        [...text.matchAll(/^ *(\d+) \+(.*)$/gm)].map(([, line, code]) => [Number(line), code]),
      );
      expect(shown).toEqual(contents.flatMap((texts) => texts.map((text, index) => [index + 1, text])));
      expect(chunks.filter(({ text }) => text.length > limit)).toEqual([]);
    }),
    { seed: 6 },
  );
});

it("places findings in CRLF, BOM, Latin-1, moved and deleted files, and knows which lines changed", async () => {
  const text = "one\ntwo\nguard\nfour\nfive\nsix\n";
  const cwd = testRepo({
    ".gitignore": ".env\n",
    "cut.js": text,
    "日本 語.js": "\uFEFFa\r\nb\r\n",
    "gone.js": "x\ny\n",
    "was.js": "moved\n",
  });
  writeFiles(cwd, {
    "cut.js": text.replace("guard\n", ""),
    "日本 語.js": "\uFEFFa\r\nB\r\n",
    "latin.js": Buffer.from("caf\xe9\n", "latin1"),
    ".env": "KEY=1\n",
  });
  rmSync(join(cwd, "gone.js"));
  renameSync(join(cwd, "was.js"), join(cwd, "is.js"));
  const cited = [
    ["cut.js", 1],
    ["b/cut.js", 3],
    [join(cwd, "日本 語.js"), 1],
    ["日本 語.js", 2],
    ["gone.js", 2],
    ["is.js", 1],
    ["latin.js", 1],
    [".env", 1],
  ];
  const claims = cited.map(([file, line], index) => ({ file, line, title: `${index}`, severity: "low" }));
  const { findings, unlocated } = await locateClaims(await scopeOf(cwd), [{ name: "logic", claims }], cwd);
  const summary = findings
    .toSorted((a, b) => a.title - b.title)
    .map(({ file, line, excerpt, preExisting }) => [file, excerpt.lines[line - 1], preExisting]);
  expect(summary).toEqual([
    ["cut.js", "one", true],
    ["cut.js", "four", false],
    ["日本 語.js", "a", true],
    ["日本 語.js", "B", false],
    ["gone.js", "y", false],
    ["is.js", "moved", false],
    ["latin.js", "caf\uFFFD", false],
  ]);
  expect(unlocated).toMatchObject([{ file: ".env" }]);
});
