import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { runProcess } from "pi-workbench-core/process";
import {
  answerReviewer,
  commitFiles,
  createSandbox,
  git,
  hasProgram,
  needs,
  packageDirectory,
  startTerminal,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { postReview } from "../src/output/comment.ts";
import { findPullRequest } from "../src/scope/github.ts";
import { BUGGY_CART, buggyRepo, CART, fixture, OFF_BY_ONE, promptOf, read, run } from "./helpers.ts";
import { mockGitHub } from "./mock-github.ts";

const reviewing = (findings) => (request) => answerReviewer(request, { findings });

function onFeature() {
  const cwd = testRepo({ "src/cart.js": CART, "other.js": "untouched\n" });
  git(cwd, "checkout", "-b", "feature");
  commitFiles(cwd, { "src/cart.js": BUGGY_CART });
  return cwd;
}

function pathWithoutGh() {
  const folder = testdir();
  for (const name of ["git", ...(hasProgram("tmux") ? ["tmux", "sh"] : [])]) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(folder, name));
  }
  return { PATH: folder };
}

describe("with a pull request", needs("gh"), () => {
  it("--comment posts one review, inline where the pull request shows the line, and never twice", async () => {
    const cwd = onFeature();
    writeFiles(cwd, { "unpushed.js": "local\n" });
    const gh = await mockGitHub(cwd);
    const options = { cwd, env: gh.env };
    const elsewhere = [
      { file: "other.js", line: 1, title: "Old fault" },
      { file: "unpushed.js", line: 1, title: "Local fault" },
    ];

    const told = {
      ...OFF_BY_ONE,
      scenario: "For any cart the last pass reads undefined, and total throws a TypeError.",
    };
    const fixable = { ...told, replacement: CART.split("\n")[2] };
    const first = await run("/code-review low --comment", { ...options, script: reviewing([fixable, ...elsewhere]) });
    expect(first.text).toContain("1 inline comment, 2 in its body");
    expect(gh.reviews).toMatchObject([
      {
        event: "COMMENT",
        commit_id: git(cwd, "rev-parse", "HEAD"),
        body: expect.stringMatching(/Local fault.*Old fault/s),
        comments: [{ path: "src/cart.js", line: 3, side: "RIGHT", body: expect.stringContaining(OFF_BY_ONE.title) }],
      },
    ]);

    expect(gh.reviews[0].comments[0].body).toContain(`\`\`\`suggestion\n${fixable.replacement}\n\`\`\``);

    const reworded = [
      { ...OFF_BY_ONE, title: "Off by one", scenario: "total throws a TypeError, as the last item is undefined." },
      elsewhere[0],
    ];
    const second = await run("/code-review 7 low --comment", { ...options, script: reviewing(reworded) });
    expect(second.text).toMatch(/nothing new to post.*2 had been posted before/);
    expect(gh.reviews).toHaveLength(1);

    const another = { ...OFF_BY_ONE, title: "A null cart has no length", scenario: "Guests have no cart yet." };
    const third = await run(["/code-review low", "/findings post F1 F2"], {
      ...options,
      script: reviewing([another, told, { ...OFF_BY_ONE, line: 4, title: "Not chosen", severity: "low" }]),
    });
    expect(third.text).toMatch(/1 inline comment.*1 had been posted before \(F\d\)/);
    expect(gh.reviews[1].body).toMatch(/Review: \d findings.*2 of the findings were chosen/s);
    expect(gh.reviews[1].comments).toMatchObject([{ line: 3, body: expect.stringContaining(another.title) }]);
  });

  it("runs the README's workflow step, and holds back what the first release had posted", async () => {
    const cwd = onFeature();
    git(cwd, "checkout", "--detach");
    const [released] = JSON.parse(read(fixture("released"), "report.json")).findings;
    const gh = await mockGitHub(cwd, { reviews: [{ body: read(fixture("released"), "marker.txt"), comments: [] }] });
    const { file, line, title, scenario, fix } = released;
    const { env, host } = await createSandbox({
      env: { ...gh.env, NUMBER: "7", RUNNER_TEMP: testdir() },
      script: reviewing([{ file, line, title, scenario, fix }]),
    });
    const [, step] = /^ +run: (pi .*)$/m.exec(read(packageDirectory("pi-review"), "README.md"));
    const installed = `pi() { '${host.node}' '${host.cli}' -e '${packageDirectory("pi-review")}' "$@"; }`;
    const script = `${installed}; ${step.replace("medium", "low")}`;
    const { stdout, outcome } = await runProcess("sh", ["-c", script], { cwd, env });
    expect(stdout).toMatch(/^Review: 1 finding, 1 blocking.*nothing new to post.*1 had been posted before/s);
    expect([JSON.parse(read(env.RUNNER_TEMP, "review.sarif")).runs[0].results.length, outcome.code]).toEqual([1, 1]);
  });

  it("finds it from GITHUB_REF before the first reviewer, and after a 422 posts in the body", async () => {
    const cwd = onFeature();
    git(cwd, "checkout", "--detach");
    const errors = ["Line could not be resolved", { message: "diff too large" }];
    const refuse = ({ comments }) =>
      comments.length > 0 ? [422, { message: "Unprocessable Entity", errors }] : undefined;
    const gh = await mockGitHub(cwd, { refuse });
    const askedBefore = [];
    const { stdout, code } = await run("/code-review low --comment", {
      cwd,
      env: { ...gh.env, GITHUB_REF: "refs/pull/7/merge" },
      mode: "print",
      script: (request) => {
        askedBefore.push(...gh.paths);
        return answerReviewer(request, { findings: [OFF_BY_ONE] });
      },
    });
    expect(askedBefore).toContain("/repos/shop/cart/pulls/7");
    expect(stdout).toMatch(/0 inline comments, 1 in its body.*422.*Line could not be resolved; diff too large/s);
    expect(gh.reviews).toMatchObject([{ comments: [], body: expect.stringContaining(OFF_BY_ONE.title) }]);
    expect(code).toBe(1);
  });

  it.each([403, 422])("prints the comments with GitHub's reason when every attempt gets a %i", async (status) => {
    const cwd = onFeature();
    const gh = await mockGitHub(cwd, { refuse: () => [status, { message: "Refused", errors: ["It is locked"] }] });
    for (const [name, value] of Object.entries(gh.env)) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const report = { ...JSON.parse(read(fixture("released"), "report.json")), root: cwd };
    const { text } = await postReview(
      report,
      report.findings,
      await findPullRequest(cwd, "7"),
      new AbortController().signal,
    );
    expect(text).toMatch(new RegExp(`Nothing was posted.*${status}: Refused; It is locked.*${OFF_BY_ONE.title}`, "s"));
  });

  it("reviews one by number, fetching its commits without moving a ref", async () => {
    const origin = testRepo();
    const cwd = testdir();
    git(cwd, "clone", origin, ".");
    git(origin, "checkout", "--detach");
    commitFiles(origin, { "pr.js": "1\n" });
    git(origin, "update-ref", "refs/pull/7/head", "HEAD");
    const { env } = await mockGitHub(cwd, { commitsIn: origin });
    const refs = git(cwd, "show-ref");
    const { report, requests, text } = await run(["/code-review low #7", "/code-review 8"], {
      cwd,
      env,
      script: reviewing([]),
    });
    expect(report.coverage.files).toEqual(["pr.js"]);
    expect(requests.map(promptOf)).toEqual([expect.stringContaining("<intent>\nSum prices\n</intent>")]);
    expect(text).toContain("Could not resolve to a PullRequest");
    expect(git(cwd, "show-ref")).toBe(refs);
  });

  it("says first that a branch has none, and prints the comments", async () => {
    const cwd = buggyRepo();
    const { env } = await mockGitHub(cwd);
    const { stdout } = await run("/code-review low --comment", {
      cwd,
      env,
      mode: "print",
      script: reviewing([OFF_BY_ONE]),
    });
    expect(stdout).toMatch(
      /^--comment found no pull request.*no pull requests found.*Nothing was posted.*\*\*The loop/s,
    );
  });
});

it("prints the comments where there is no gh", async () => {
  const options = { cwd: buggyRepo(), env: pathWithoutGh(), mode: "print", script: reviewing([OFF_BY_ONE]) };
  const { stdout } = await run("/code-review low --comment", options);
  expect(stdout).toMatch(/^--comment found no pull request.*gh, was not found.*Nothing was posted.*\*\*The loop/s);
});

it("asks in a terminal before it pays for comments that cannot be posted", needs("tmux"), async () => {
  const terminal = await startTerminal({ packages: ["pi-review"], cwd: buggyRepo(), env: pathWithoutGh() });
  await terminal.submit("/code-review --comment");
  await terminal.waitFor("Review anyway");
  await terminal.press("Escape");
  await terminal.waitFor("/code-review was cancelled.");
  expect(terminal.requests).toEqual([]);
});
