import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageText, runPi, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";

const packages = ["pi-repo-state"];
const state = (args = {}) => ({ tool: "repo_state", args });
const lastText = (request) => messageText(request.messages.at(-1));

it("reuses an answer until it is forced, old, or a call before it may have changed files", async () => {
  const cwd = testRepo({ tracked: "1\n" });
  const bash = { tool: "bash", args: { command: "sleep 0.3; touch a" } };
  const edit = { tool: "edit", args: { path: "tracked", edits: [{ oldText: "1", newText: "2" }] } };
  const script = [
    [state(), state({ force: false, depth: "" }), state({ force: true }), bash, state(), edit, state()],
    async () => {
      writeFiles(cwd, { b: "" });
      await sleep(3100);
      return [state({ force: null, depth: null }), state({ depth: "quick" })];
    },
  ];
  const run = await runPi({ packages, cwd, script, env: { PI_REPO_STATE_INJECT: "off" } });
  const results = run.toolResults.filter(({ toolName }) => toolName === "repo_state");
  expect(results.map(({ details }) => details.cached)).toEqual([false, true, false, false, false, false, false]);
  expect(results.map(({ text }) => /(\d) untracked/.exec(text)[1]).join("")).toBe("0001122");
  expect(results.map(({ text }) => /(\d) modified/.exec(text)[1]).join("")).toBe("0000111");
  // The last two run at once, so either may end first.
  const lineCounts = results.slice(-2).map(({ text }) => text.split("\n").length);
  expect(lineCounts.sort((a, b) => a - b)).toEqual([3, 9]);
  expect(JSON.stringify(run.requests)).not.toContain("[iter]");
  expect(run.stderr).toBe("");
});

it("leaves a message that only reads parallel, and keeps the order of the next, which writes", async () => {
  const read = { tool: "read", args: { path: "tracked" } };
  const write = { tool: "write", args: { path: "new", content: "" } };
  const script = [
    [read, state(), read],
    [state(), write, state()],
  ];
  const run = await runPi({ packages, cwd: testRepo({ tracked: "1\n" }), script });
  const steps = run.events.flatMap(({ type }) => /^tool_execution_(start|end)$/.exec(type)?.[1] ?? []);
  expect(steps.join(" ")).toBe("start start start end end end start end start end start end");
  expect(run.toolResults.at(-1).text).toContain("1 untracked");
});

it("answers outside a repository, where nothing is injected", async () => {
  const run = await runPi({ packages, script: [state()] });
  expect(run.toolResults).toMatchObject([{ isError: false, text: "not a git repository" }]);
  expect(lastText(run.requests[0])).toBe("go");
});

it("says so when git is missing", async () => {
  const run = await runPi({ packages, cwd: testRepo(), env: { PATH: testdir() }, script: [state()] });
  expect(run.toolResults).toMatchObject([{ isError: true, text: expect.stringContaining("git was not found") }]);
});

it("follows the user's git variables, from a folder outside the working tree", async () => {
  const tree = testRepo({ a: "1\n" });
  const gitDirectory = join(testdir(), "dotfiles");
  renameSync(join(tree, ".git"), gitDirectory);
  writeFiles(tree, { a: "2\n" });
  const env = { GIT_DIR: gitDirectory, GIT_WORK_TREE: tree };
  const run = await runPi({ packages, env, script: [state()] });
  expect(run.toolResults[0].text).toContain(`repo: ${tree}\nbranch: main — no upstream\ndirty: 1 modified`);
  expect(run.toolResults[0].text).toContain("top: a (+1/-1)");
  expect(lastText(run.requests[0])).toContain("uncommitted files: 1 modified");
});
