import { renameSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { answerReviewer, commitFiles, git, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { buggyRepo, promptOf, run } from "../helpers.ts";

// Git's own switch for tests, which needs no second user.
const FOREIGN = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };

const ENVIRONMENTS = {
  GIT_CONFIG_COUNT: (cwd) => ({
    ...FOREIGN,
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "safe.directory",
    GIT_CONFIG_VALUE_0: cwd,
  }),
  GIT_CONFIG_GLOBAL: (cwd) => ({
    ...FOREIGN,
    GIT_CONFIG_GLOBAL: join(testdir({ config: `[safe]\ndirectory = ${cwd}\n` }), "config"),
  }),
  GIT_DIR: (cwd) => {
    const GIT_DIR = join(testdir(), "repository");
    renameSync(join(cwd, ".git"), GIT_DIR);
    return { GIT_DIR, GIT_WORK_TREE: cwd };
  },
};

it.each(Object.keys(ENVIRONMENTS))("reviews only the change in a repository that needs %s", async (name) => {
  const cwd = buggyRepo({ "untouched.js": "1\n" });
  const { report } = await run("/code-review low", {
    cwd,
    env: ENVIRONMENTS[name](cwd),
    script: (request) => answerReviewer(request),
  });
  expect(report.coverage.files).toEqual(["src/cart.js"]);
});

it("exits 2 where git refuses the repository", async () => {
  const { text, code, requests } = await run("/code-review low", { cwd: buggyRepo(), env: FOREIGN });
  expect({ text, code, requests }).toEqual({ text: expect.stringContaining("safe.directory"), code: 2, requests: [] });
});

it("reviews text that git hides, and names what it skips in the headline", async () => {
  const cwd = testRepo({ "kept.log.js": "1\n", "marked.js": "1\n" });
  commitFiles(cwd, { ".gitignore": "*.log.js\n", ".gitattributes": "marked.js -diff\n" });
  writeFiles(cwd, {
    "kept.log.js": "TRACKED\n",
    "marked.js": "MARKED\n",
    "nul.js": "a\0b\n",
    "huge.bin": "",
    "out.log.js": "",
  });
  truncateSync(join(cwd, "huge.bin"), 400e6);
  const { text, requests } = await run(["/code-review low", "/code-review out.log.js"], {
    cwd,
    script: (request) => answerReviewer(request),
  });
  expect(promptOf(requests[0])).toMatch(/\+TRACKED.*\+MARKED/s);
  expect(text).toMatch(/^Review clean: no findings; 2 files skipped\n.*huge.bin \(too large\)\n +nul.js \(binary\)/s);
  expect(text).toMatch(/Only skipped files.*out.log.js \(ignored\)/);
});

it("compares with the nearest base in a fork, and warns of a stale one that the user names", async () => {
  const cwd = testRepo();
  git(cwd, "update-ref", "refs/remotes/origin/main", "HEAD");
  git(cwd, "checkout", "-b", "feature");
  commitFiles(cwd, { "theirs.js": "1\n" });
  git(cwd, "update-ref", "refs/remotes/upstream/main", "HEAD");
  commitFiles(cwd, { "mine.js": "1\n" });
  const { published } = await run(["/code-review low", "/code-review origin/main"], {
    cwd,
    script: (request) => answerReviewer(request),
  });
  expect(published.map(({ report }) => [report.coverage.files, report.warning])).toEqual([
    [["mine.js"], undefined],
    [["mine.js", "theirs.js"], expect.stringMatching(/^origin\/main is stale.*upstream\/main/)],
  ]);
});
