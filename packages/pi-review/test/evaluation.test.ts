import { existsSync } from "node:fs";
import { join } from "node:path";
import { runProcess } from "pi-workbench-core/process";
import {
  answerReviewer,
  createSandbox,
  finding,
  needs,
  REPO_ROOT,
  reviewerOf,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { CASES } from "../../../tooling/eval/cases.ts";
import { REPRODUCTIONS } from "../../../tooling/eval/reproductions.ts";
import { score, summarise } from "../../../tooling/eval/score.ts";
import { readAngles } from "../src/pipeline/skills.ts";
import { runTrials } from "../src/pipeline/trials.ts";
import { scopeOfTarget } from "../src/scope/scope.ts";

const named = (name) => CASES.find((each) => each.name === name);
const hit = { file: "pages.js", line: 3, title: "Drops the last page" };
const reportOf = (findings, status = "findings") => ({
  status,
  findings: findings.map(finding),
  cost: { tokens: 1000, dollars: 0.5 },
});

it("has twenty planted bugs across every angle, and ten clean changes", async () => {
  const planted = CASES.filter(({ bug }) => bug);
  expect(planted.length).toBeGreaterThanOrEqual(20);
  expect(CASES.length - planted.length).toBeGreaterThanOrEqual(10);
  expect(new Set(planted.map(({ bug }) => bug.angle))).toEqual(
    new Set((await readAngles("code-review")).map(({ name }) => name)),
  );
  expect(CASES.filter(({ before, after }) => before === after || /[«→»]/.test(before + after))).toEqual([]);
});

it("holds only JavaScript that parses", async () => {
  const sources = CASES.filter(({ file }) => file.endsWith(".js")).flatMap(({ before, after }) => [before, after]);
  const script =
    'for (const source of JSON.parse(require("fs").readFileSync(0))) new (require("vm").SourceTextModule)(source)';
  const { outcome } = await runProcess(process.execPath, ["--experimental-vm-modules", "-e", script], {
    cwd: testdir(),
    input: JSON.stringify(sources),
  });
  expect(outcome).toEqual({ kind: "exited", code: 0 });
});

it.each([
  [hit, true, 0],
  [{ ...hit, line: 9 }, false, 1],
  [{ ...hit, file: "other.js" }, false, 1],
  [{ ...hit, title: "Poor name" }, false, 1],
  [{ ...hit, verdict: "refuted" }, false, 0],
])("scores %j", (given, found, others) => {
  expect(score(named("last-page"), reportOf([given]))).toMatchObject({ found, others });
});

it("leaves incomplete reviews out of both rates, but not out of the cost", () => {
  const scores = [
    score(named("last-page"), reportOf([hit])),
    score(named("zero-retries"), reportOf([])),
    score(named("median-sort"), undefined),
    score(named("ceil-pages"), reportOf([], "incomplete")),
  ];
  expect(summarise(scores)).toMatch(
    /bugs: 1 of 2 \(50%\)\n.*false alarm: not measured\n.*\n.*above: 2\nCost: 3,000 tokens, \$1.5000/,
  );
});

it("runs with the configured model, and leaves the remembered effort alone", async () => {
  const { env, agentDir } = await createSandbox({
    script: (request) =>
      answerReviewer(request, { findings: reviewerOf(request).prompt.includes("pages.js") ? [hit] : [] }),
  });
  const args = ["tooling/eval/review.ts", "--effort", "low", "last-page", "ceil-pages", "set-lookup"];
  const { stdout, outcome } = await runProcess(process.execPath, args, { cwd: REPO_ROOT, env });
  expect(stdout).toMatch(
    /^last-page: found\nceil-pages: false alarm \(1\)\nset-lookup: clean\n\n.*1 of 1 \(100%\)\n.*1 of 2 \(50%\)/,
  );
  expect([outcome.code, existsSync(join(agentDir, "pi-review.json"))]).toEqual([0, false]);
});

it("runs the scripted reproductions, and says what that measures", needs("bwrap"), async () => {
  const args = ["tooling/eval/review.ts", "--scripted", "last-page", "ceil-pages"];
  const { stdout, outcome } = await runProcess(process.execPath, args, { cwd: REPO_ROOT });
  expect(stdout).toMatch(
    /^last-page: reproduced.*\nceil-pages: not.reproduced.*measures the machinery and not a model/s,
  );
  expect(outcome.code).toBe(0);
});

it("has a reproduction for every case", () => {
  expect(Object.keys(REPRODUCTIONS).sort()).toEqual(CASES.map(({ name }) => name).sort());
});

// `npm run eval:review -- --scripted` runs them all, through Pi.
it.for([
  ["copied-axis", "reproduced: the test fails on the change, twice, and passes with the fix"],
  ["shared-default", "reproduced: the test fails on the change, twice, and passes on the base"],
  ["ceil-pages", "not-reproduced: the test passes on the change"],
  ["early-return", "not-reproduced: the test does not pass on the base or with the fix either"],
  ["release-in-finally", "not-reproduced: the test gave no answer: .* timed out"],
  ["with-open", "not-reproduced: the test gave no answer: .* could not start"],
  ["optional-parameter", "The fix edits repro.mjs, which is the test itself"],
  ["redundant-guard", "sum.js is part of the change"],
])("judges the reproduction of %s", needs("bwrap", "python3"), async ([name, expected]) => {
  const { file, before, after, context } = named(name);
  const cwd = testRepo({ ...context, [file]: before });
  writeFiles(cwd, { [file]: after });
  const { signal } = new AbortController();
  const scope = await scopeOfTarget([], { cwd, scratch: testdir(), signal });
  const site = { root: cwd, timeoutMs: expected.includes("timed out") ? 300 : 60_000 };
  const said = await runTrials(site, scope, REPRODUCTIONS[name], signal).then(
    ({ status, reason }) => `${status}: ${reason}`,
    ({ message }) => message,
  );
  expect(said).toMatch(new RegExp(`^${expected}`));
});
