import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import {
  answerReviewer,
  createSandbox,
  git,
  isRunning,
  messageText,
  packageDirectory,
  reviewerOf,
  startRpc,
  submitFindings,
  submitVerdict,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { BUGGY_CART, buggyRepo, fixture, never, OFF_BY_ONE, promptOf, read, run, toolsOf, turnOf } from "../helpers.ts";

const reviewers = ({ requests }, role) => requests.map(reviewerOf).filter((reviewer) => reviewer?.role === role);
const entry = ({ entries }, type) => entries.find(({ customType }) => customType === type)?.data;

it("reviews at medium by default: four read-only finders, merged findings, one vote each", async () => {
  const cwd = buggyRepo({ "REVIEW.md": "Prices are whole cents.", "src/AGENTS.md": "No loops in src." });
  writeFiles(cwd, { "package-lock.json": "{}" });
  const findings = [
    OFF_BY_ONE,
    { file: "./src/cart.js", line: 6, title: "Old rounding fault" },
    { ...OFF_BY_ONE, title: "Imagined overflow" },
  ];
  const unused = { kind: "unused-export", message: "total is never used", file: "src/cart.js", line: 1 };
  const result = await run(["/code-review", "what now?"], {
    cwd,
    extensions: [fixture("neighbours.ts")],
    env: { STATIC: JSON.stringify([unused]) },
    script: (request) =>
      answerReviewer(request, {
        findings,
        verdict: reviewerOf(request)?.title === "Imagined overflow" ? "refuted" : "confirmed",
      }),
  });
  const { report, requests, text } = result;
  const anchor = anchorFor(3, BUGGY_CART.split("\n")[2]);

  expect([reviewers(result, "finder").length, reviewers(result, "verifier").length]).toEqual([4, 3]);
  expect(toolsOf(requests[0])).toEqual(["find", "grep", "ls", "read", "submit_findings"]);
  const prompts = reviewers(result, "finder").map(({ prompt }) => prompt);
  expect(prompts[0]).toContain("    3 +  for (let i = 0; i <= items.length; i++) {");
  const angles = join(packageDirectory("pi-review"), "skills/code-review/angles");
  const lastLines = readdirSync(angles).map((name) => read(angles, name).trim().split("\n").at(-1));
  for (const words of [...lastLines, "Prices are whole cents.", "No loops in src."]) {
    expect(prompts.filter((prompt) => prompt.includes(words))).toHaveLength(1);
  }

  expect(report.findings).toMatchObject([
    { id: "F1", anchor, verdict: "confirmed", preExisting: false, finders: { length: 4 } },
    { id: "F2", file: "src/cart.js", preExisting: true },
    { id: "F3", verdict: "refuted" },
  ]);
  expect(report).toMatchObject({
    version: 1,
    level: "medium",
    status: "findings",
    cost: { agents: 7 },
    coverage: { files: ["src/cart.js"] },
  });
  expect(JSON.parse(readFileSync(result.published[0].path, "utf8"))).toEqual(report);
  expect(result.entries.find(({ type }) => type === "usage").usage.totalTokens).toBe(report.cost.tokens);
  expect(text).toMatch(/^Review: 2 findings, 1 blocking; 1 static finding; 1 file skipped\n/);
  expect(text).toContain(
    "Static evidence from Analyser 1.0, which no reviewer has judged:\n   src/cart.js:1 unused-export",
  );
  expect(text).toContain("package-lock.json (lockfile)");
  expect(entry(result, "static-base")).toBe(git(cwd, "rev-parse", "HEAD"));
  expect(entry(result, "anchors")).toMatchObject([
    { path: join(cwd, "src/cart.js"), text: BUGGY_CART, anchors: expect.arrayContaining([anchor]) },
  ]);
  expect(requests.at(-1).messages.map(messageText).join()).toContain(`src/cart.js ${anchor}|`);
  expect(result).toMatchObject({ code: 1, stderr: "" });
});

it("uses one agent at low, remembers the effort, and exits 0 when clean", async () => {
  const sandbox = await createSandbox({ cwd: buggyRepo(), script: (request) => answerReviewer(request) });
  await run("/code-review src LOW", { sandbox });
  const { stdout, stderr, code } = await run("/code-review", { sandbox, mode: "print" });
  expect(reviewers(sandbox, "finder").map(({ name }) => name)).toEqual(["all angles", "all angles"]);
  expect(JSON.parse(read(sandbox.agentDir, "pi-review.json"))).toEqual({ version: 1, effort: "low" });
  expect({ stdout, stderr, code }).toEqual({ stdout: expect.stringMatching(/^Review clean/), stderr: "", code: 0 });
});

it("runs one command at a time, and ends its children quietly when the Pi session is replaced", async () => {
  const folder = testdir({ pids: "" });
  const pi = await startRpc({
    packages: ["pi-review"],
    extensions: [fixture("witness.ts")],
    cwd: buggyRepo(),
    env: { PIDS: join(folder, "pids") },
    script: never,
  });
  const reviewing = pi.send({ type: "prompt", message: "/code-review low" });
  await pi.waitFor(({ widgetLines }) => widgetLines?.includes("▸ all angles: thinking"));
  await pi.send({ type: "prompt", message: "/code-simplify" });
  await pi.waitFor(({ message }) => message?.startsWith("/code-review is still running."));
  await pi.send({ type: "new_session" });
  await reviewing;
  expect(isRunning(Number(read(folder, "pids")))).toBe(false);
  const { events, stderr } = await pi.close();
  expect([events.filter(({ type }) => type === "extension_error"), stderr]).toEqual([[], ""]);
});

it("is incomplete, never clean, when a finder errs, only talks, stays invalid or cites no real place", async () => {
  const steps = {
    behaviour: () => ({ status: 400, message: "rate limit" }),
    interfaces: () => "Looks fine to me.",
    runtime: (turn) => (turn === 0 ? submitFindings([{ ...OFF_BY_ONE, severity: "dire" }]) : "I give up."),
    safeguards: () =>
      submitFindings([
        { ...OFF_BY_ONE, line: 80 },
        { file: "ghost.js", line: 1 },
      ]),
  };
  const { stdout, code } = await run("/code-review", {
    cwd: buggyRepo(),
    mode: "print",
    script: (request) => steps[reviewerOf(request).name](turnOf(request)),
  });
  expect(stdout).toMatch(/^Review incomplete/);
  for (const cause of [
    "rate limit",
    "never called submit_findings",
    "answer was invalid",
    "no line 80",
    "no file ghost.js",
  ]) {
    expect(stdout).toContain(cause);
  }
  expect(code).toBe(2);
});

it("lets a finder correct itself, and keeps a finding whose verifier failed", async () => {
  const { report, code, text } = await run("/code-review low --fix", {
    cwd: buggyRepo(),
    extensions: [fixture("neighbours.ts")],
    env: { STATIC: "fail" },
    script: (request) => {
      const { role } = reviewerOf(request);
      if (role === "verifier") return turnOf(request) === 0 ? submitVerdict("maybe") : { status: 400, message: "down" };
      const stumbles = [
        "Some prose.",
        submitFindings([{ ...OFF_BY_ONE, line: 0 }]),
        submitFindings([{ ...OFF_BY_ONE, severity: "HIGH", verdict: "refuted" }]),
      ];
      return stumbles[turnOf(request)];
    },
  });
  expect(report).toMatchObject({ status: "findings", findings: [{ severity: "high", verdict: "unverified" }] });
  expect(text).toContain("The analysis did not run: no analyser");
  expect(code).toBe(1);
});

it("calls no model for an empty scope, a bad target or bad arguments", async () => {
  const cwd = testRepo({ "a.js": "" });
  const empty = await run("/code-review", { cwd, mode: "print" });
  expect(empty).toMatchObject({ code: 0, stdout: "Nothing has changed (uncommitted work).\n", requests: [] });
  const bad = await run(
    ["/code-review nowhere", "/code-review --fxi", "/code-simplify HEAD HEAD^0", "/code-simplify"],
    {
      cwd,
      mode: "print",
    },
  );
  expect(bad).toMatchObject({ code: 2, requests: [], stdout: empty.stdout });
  expect(bad.stderr).toMatch(/nowhere is not a path.*\nThere is no option --fxi.*\nGive one ref/);
});

it("says so when no model is configured", async () => {
  const env = { PI_CODING_AGENT_DIR: testdir() };
  const { stderr, code } = await run("/code-review", { cwd: buggyRepo(), env, mode: "print" });
  expect([stderr, code]).toEqual([expect.stringContaining("No model is selected"), 2]);
});

it.each(["before", "after"])("works when another package, loaded %s it, has a subagent tool", async (order) => {
  const both = [fixture("rival.ts"), packageDirectory("pi-review")];
  const { published, toolResults, stderr } = await run(
    ["go", "/code-review low", ...(order === "after" ? ["/code-simplify"] : [])],
    {
      cwd: buggyRepo(),
      packages: [],
      extensions: order === "before" ? both : both.toReversed(),
      script: (request, index) => (index === 0 ? { tool: "subagent" } : answerReviewer(request)),
    },
  );
  expect(toolResults).toMatchObject([{ text: "rival" }]);
  expect(published.map(({ report }) => report.status)).toEqual(order === "after" ? ["clean", "clean"] : ["clean"]);
  expect(stderr).toBe("");
});

it("refuses to write in plan mode", async () => {
  const { text, requests, code } = await run(["/code-review --fix", "/code-simplify"], {
    cwd: buggyRepo(),
    extensions: [fixture("neighbours.ts")],
    env: { PLAN_MODE: "on" },
  });
  expect(text).toMatch(/^--fix changes files, and plan mode is on.*\n\/code-simplify changes files/);
  expect({ requests, code }).toEqual({ requests: [], code: 2 });
});

describe("another package's request", () => {
  const flow = async (prompt, script) => {
    const cwd = buggyRepo();
    const head = git(cwd, "rev-parse", "HEAD");
    const sandbox = await createSandbox({ cwd, script, env: { OBJECTS: testdir(), STATIC: "[]" } });
    writeFiles(sandbox.agentDir, { "pi-review.json": '{"version":1,"effort":"low"}' });
    const result = await run(prompt, { sandbox, extensions: [fixture("neighbours.ts")] });
    return { ...result, ...entry(result, "flow"), head };
  };

  it("covers exactly the change since the baseline, commits included", async () => {
    const findings = [{ file: "committed.js", line: 1 }, OFF_BY_ONE];
    const result = await flow("/flow NEW_WORK", (request) => answerReviewer(request, { findings }));
    const prompt = promptOf(result.requests[0]);
    expect(prompt.match(/^=== .*/gm)).toEqual(['=== "committed.js" (added)', '=== "untracked.js" (added)']);
    expect(prompt).toMatch(/<intent>\nTHE PLAN.*<dirty_at_start>\nsrc\/cart.js/s);
    expect(result.available).toEqual({ status: "answered", value: true });
    expect(result.reply.value).toMatchObject({
      status: "complete",
      findings: [
        { file: "committed.js", blocking: true, anchor: anchorFor(1, "NEW_WORK") },
        { file: "src/cart.js", blocking: false },
      ],
    });
    expect(result.progress.at(-1)).toMatch(/^1 of 1 agent finished, 2 findings, [\d,]+ tokens/);
    expect([result.again.value.findings, result.requests.length]).toEqual([result.reply.value.findings, 1]);
    expect(result.opened.value).toMatchObject({ next: "closed", dismissed: 0, findings: [{ id: "F1" }, { id: "F2" }] });
    expect(entry(result, "static-base")).toBe(result.head);
    expect(result.code).toBe(0);
  });

  it("says when it is empty or incomplete", async () => {
    expect((await flow("/flow")).reply.value).toMatchObject({ status: "empty" });
    const failed = await flow("/flow x", () => ({ status: 400, message: "down" }));
    expect(failed.reply.value).toMatchObject({ status: "incomplete", problems: [expect.stringContaining("down")] });
  });
});
