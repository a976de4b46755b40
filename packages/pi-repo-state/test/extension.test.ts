import { execFileSync } from "node:child_process";
import { chmodSync, globSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { commitFiles, git, messageText, runPi, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";

const packages = ["pi-repo-state"];
const state = (args = {}) => ({ tool: "repo_state", args });
const lastText = (request) => messageText(request.messages.at(-1));
const iterLines = (request) => request.messages.map(messageText).filter((text) => text.startsWith("[iter]"));

describe("repo_state", () => {
  it("reuses an answer until it is forced, old, or a tool may have changed files", async () => {
    const cwd = testRepo();
    const script = [
      [state(), state(), state({ force: true }), { tool: "bash", args: { command: "touch a" } }, state()],
      async () => {
        writeFiles(cwd, { b: "" });
        await sleep(3100);
        return [state(), state({ depth: "quick" })];
      },
    ];
    const run = await runPi({ packages, cwd, script });
    const results = run.toolResults.filter(({ toolName }) => toolName === "repo_state");
    expect(results.map(({ details }) => details.cached)).toEqual([false, true, false, false, false, false]);
    expect(results.map(({ text }) => /(\d) untracked/.exec(text)[1]).join("")).toBe("000122");
    expect(results.at(-1).text.split("\n")).toHaveLength(3);
    expect(run.stderr).toBe("");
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
});

describe("the [iter] line", () => {
  it("follows the first prompt, and stays there", async () => {
    const origin = testRepo({ "package.json": '\uFEFF{\r\n"version": "1.2.3"}' });
    const primary = testdir();
    git(primary, "clone", origin, ".");
    git(primary, "remote", "set-url", "origin", "https://token@example.invalid/o/r.git");
    commitFiles(primary, {});
    const cwd = join(testdir(), "linked");
    git(primary, "worktree", "add", "-b", "feature", cwd);
    commitFiles(cwd, { a: "" });
    writeFiles(cwd, { b: "" });
    const id = (ref) => git(cwd, "rev-parse", "--short=7", ref);

    const run = await runPi({ packages, cwd, session: true, prompt: ["one", "two"], script: [state()] });
    const line = `[iter] remote example.invalid/o/r | default main (${id("main")}) ahead1/b0 | branch feature (${id("HEAD")}) +1 from main | ver 1.2.3 | dirty 0m/0s/1u/0d | worktree linked (primary ${primary}), 2 total`;
    expect(run.requests.map(iterLines)).toEqual([[line], [line], [line]]);
    expect(lastText(run.requests[0])).toBe(line);
    const prefix = run.requests[0].messages;
    expect(run.requests[2].messages.slice(0, prefix.length)).toEqual(prefix);
    const [session] = globSync(join(run.agentDir, "sessions/**/*.jsonl"));
    expect(readFileSync(session, "utf8")).toContain("[iter]");
  });

  it("has branch, version and counts alone without a remote, and survives a retry", async () => {
    const cwd = testRepo();
    git(cwd, "tag", "v2");
    const settings = { retry: { enabled: true, baseDelayMs: 1 } };
    const run = await runPi({ packages, cwd, settings, script: [{ status: 503, message: "overloaded" }] });
    const line = `[iter] branch main (${git(cwd, "rev-parse", "--short=7", "HEAD")}) | ver v2 | dirty 0m/0s/0u/0d`;
    expect(run.requests.map(lastText)).toEqual([line, line]);
  });

  it("can be switched off", async () => {
    const run = await runPi({ packages, cwd: testRepo(), env: { PI_REPO_STATE_INJECT: "off" } });
    expect(run.requests.map(lastText)).toEqual(["go"]);
  });

  it("does not call a tree clean when status is stuck", async () => {
    const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    const bin = testdir({ git: `#!/bin/sh\ncase " $* " in *" status "*) sleep 600;; esac\nexec "${realGit}" "$@"\n` });
    chmodSync(join(bin, "git"), 0o755);
    const run = await runPi({ packages, cwd: testRepo(), env: { PATH: bin + delimiter + process.env.PATH } });
    expect(lastText(run.requests[0])).toMatch(/^\[iter\] branch main \(\w{7}\) \| dirty \?\/\?\/\?\/\?$/);
  });
});
