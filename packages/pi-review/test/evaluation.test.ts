import { existsSync } from "node:fs";
import { join } from "node:path";
import { runProcess } from "pi-workbench-core/process";
import { answerReviewer, createSandbox, finding, REPO_ROOT, reviewerOf, testdir } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { CASES } from "../../../tooling/eval/cases.ts";
import { score, summarise } from "../../../tooling/eval/score.ts";
import { readAngles } from "../src/pipeline/skills.ts";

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
