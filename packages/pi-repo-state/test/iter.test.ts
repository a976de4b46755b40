import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  commitFiles,
  conversationFaults,
  git,
  messageText,
  PROVIDERS,
  runPi,
  startRpc,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { iterLine } from "../src/iter-line.ts";
import { cloneOf, id } from "./repositories.ts";

const packages = ["pi-repo-state"];
const bash = (command) => ({ tool: "bash", args: { command } });
const ENDING = "git state as of this prompt; sent again only when it changes";

/** What a request holds in the user's role, with a line cut down to its count of untracked files. */
function userTexts(request) {
  const blocks = request.messages
    .filter(({ role }) => role === "user")
    .flatMap((message) =>
      Array.isArray(message.content) ? message.content.map(({ text }) => text) : [messageText(message)],
    );
  return blocks.map((text) => {
    if (text.includes("<summary>")) return "summary";
    return text.startsWith("[iter]") ? (/\d+ untracked/.exec(text)?.[0] ?? text) : text;
  });
}

describe("the text", () => {
  it("has every part in words", async () => {
    const primary = cloneOf(testRepo({ "package.json": '\uFEFF{\r\n"version": "1.2.3"}' }));
    git(primary, "remote", "set-url", "origin", "https://token@example.invalid/o/r.git");
    commitFiles(primary, {});
    const cwd = join(testdir(), "linked");
    git(primary, "worktree", "add", "-b", "feature", cwd);
    commitFiles(cwd, { a: "" });
    git(cwd, "branch", "--set-upstream-to=origin/main");
    git(cwd, "bisect", "start");
    writeFiles(cwd, { b: "" });
    expect((await iterLine(cwd)).split(" | ")).toEqual([
      `[iter] branch feature (${id(cwd)}), 1 commit ahead of main, 2 ahead of and 0 behind origin/main`,
      "git operation: BISECT in progress (started from feature)",
      "uncommitted files: 0 modified, 0 staged, 1 untracked, 0 deleted",
      `default branch main (${id(cwd, "main")}), 1 ahead of and 0 behind origin/main`,
      "remote example.invalid/o/r",
      "version 1.2.3",
      `worktrees: 2, and this one is linked to ${primary}`,
      ENDING,
    ]);
  });

  it("has branch, counts and version alone without a remote", async () => {
    const cwd = testRepo();
    git(cwd, "tag", "v2");
    expect(await iterLine(cwd)).toBe(
      `[iter] branch main (${id(cwd)}) | uncommitted files: 0 modified, 0 staged, 0 untracked, 0 deleted (clean) | version v2 | ${ENDING}`,
    );
  });
});

it.each(PROVIDERS)("on %s it stays in place, is added when changed, and costs no reasoning", async (provider) => {
  const think = (step) => [{ thinking: `about ${JSON.stringify(step)}` }, step];
  const { requests, stderr } = await runPi({
    provider,
    packages,
    cwd: testRepo(),
    args: ["--thinking", "high"],
    prompt: ["one", "two", "three"],
    script: [bash("true"), "first", bash("touch a"), "second", bash("true"), "third"].map(think),
  });
  expect(stderr).toBe("");
  expect(userTexts(requests[5])).toEqual(["one", "0 untracked", "two", "three", "1 untracked"]);
  expect(conversationFaults(requests)).toEqual([]);
  expect(requests[5].wire.reasoning.replayed).toHaveLength(5);
  expect(requests.filter(({ wire }) => wire.charged)).toHaveLength(provider === "github-copilot" ? 3 : 0);
});

it("stays in place through a retry, a restart, a fork and a move in the tree", async () => {
  const cwd = testRepo();
  const failAfterChange = () => {
    writeFiles(cwd, { a: "" });
    return { status: 503, message: "overloaded" };
  };
  const settings = { retry: { enabled: true, baseDelayMs: 1 } };
  const first = await runPi({
    packages,
    cwd,
    settings,
    session: true,
    prompt: ["one", "two"],
    script: [failAfterChange],
  });
  const { requests } = first;
  expect(requests[1].messages).toEqual(requests[0].messages);

  const back = `export default (pi) => pi.registerCommand("back", { handler: (id, ctx) => ctx.navigateTree(id) });`;
  const extensions = [join(testdir({ "back.ts": back }), "back.ts")];
  const pi = await startRpc({ packages, extensions, sandbox: first, args: ["--continue"] });
  const sent = async (prompt) => {
    await pi.prompt(prompt);
    return userTexts(requests.at(-1));
  };
  const entryOf = async (prompt) =>
    (await pi.send({ type: "get_fork_messages" })).data.messages.find(({ text }) => text === prompt).entryId;

  expect(await sent("three")).toEqual(["one", "0 untracked", "two", "1 untracked", "three"]);
  expect(conversationFaults(requests)).toEqual([]);
  await pi.send({ type: "fork", entryId: await entryOf("three") });
  expect(await sent("forked")).toEqual(["one", "0 untracked", "two", "1 untracked", "forked"]);
  await pi.prompt(`/back ${await entryOf("two")}`);
  expect(await sent("other")).toEqual(["one", "0 untracked", "other", "1 untracked"]);

  rmSync(join(cwd, ".git"), { recursive: true });
  await sent("gone");
  expect((await sent("still gone")).slice(4)).toEqual([
    "gone",
    expect.stringContaining("state is unknown"),
    "still gone",
  ]);
  expect((await pi.close()).stderr).toBe("");
});

it("is sent again after a compaction, which summarises what it would without the line", async () => {
  const long = "word ".repeat(200);
  const pi = await startRpc({
    packages,
    provider: "github-copilot",
    cwd: testRepo(),
    settings: { compaction: { keepRecentTokens: 100 } },
    script: [
      bash("echo first"),
      [long, bash("echo second")],
      { status: 400, message: "Your input exceeds the context window of this model" },
      "the first summary",
      bash("echo third"),
      long,
    ],
  });
  const { requests } = pi;
  await pi.prompt("one");
  expect(requests).toHaveLength(6);
  expect(messageText(requests[3].messages.at(-1))).toMatch(/\[User\]: one\s+\[Assistant/);
  expect(userTexts(requests[4])).toEqual(["summary", "0 untracked"]);
  expect(conversationFaults(requests.slice(4))).toEqual([]);
  expect(requests.slice(4).map(({ wire }) => wire.charged)).toEqual([false, false]);

  expect((await pi.send({ type: "compact" })).success).toBe(true);
  await pi.prompt("two");
  await pi.prompt("three");
  expect(userTexts(requests.at(-1))).toEqual(["summary", "two", "0 untracked", "three"]);
  expect((await pi.close()).stderr).toBe("");
});

it("never goes to a child", async () => {
  const { requests } = await runPi({
    packages: ["pi-repo-state", "pi-review"],
    cwd: testRepo(),
    script: [{ tool: "subagent", args: { mode: "single", prompts: ["look around"] } }],
  });
  expect(requests.map((request) => JSON.stringify(request).includes("[iter]"))).toEqual([true, false, true]);
});
