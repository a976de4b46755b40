import { renameSync } from "node:fs";
import { join } from "node:path";
import { answerReviewer, testdir } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { buggyRepo, run } from "../helpers.ts";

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
