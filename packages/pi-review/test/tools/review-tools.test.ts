import { readFileSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { finding, messageText, packageDirectory, reviewerOf, runPi, submitVerdict } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { BUGGY_CART, buggyRepo, OFF_BY_ONE, run, toolsOf, turnOf } from "../helpers.ts";

const readSkill = { tool: "read", args: { path: join(packageDirectory("pi-review"), "skills/code-review/SKILL.md") } };
const reported = (fields) => finding({ ...OFF_BY_ONE, verdict: "confirmed", outcome: "open", ...fields });
const report = (args) => ({ tool: "review_report", args: { level: "high", findings: [], ...args } });

it("adds at most 1,700 bytes to a request until a skill is used", async () => {
  const bare = await runPi({});
  const { requests } = await run(["go", "/skill:code-review"], { cwd: bare.cwd });
  // The skill's path is the one part that depends on where the package is installed.
  const added =
    JSON.stringify(requests[0]).replace(packageDirectory("pi-review"), "x".repeat(60)).length -
    JSON.stringify(bare.requests[0]).length;
  expect(added).toBeLessThanOrEqual(1700);
  expect(toolsOf(requests[0])).toEqual(["bash", "edit", "read", "subagent", "write"]);
  expect(messageText(requests[0].messages[0])).toContain("<name>code-review</name>");
  expect(toolsOf(requests[1])).toEqual(expect.arrayContaining(["review_report", "review_verify"]));
});

it("review_verify stops at two votes that agree, and survives failures", async () => {
  const failure = { status: 400, message: "overloaded" };
  const votes = {
    agreed: [submitVerdict("REFUTED"), submitVerdict("refuted")],
    failed: [failure, failure],
  };
  const steps = [
    readSkill,
    {
      tool: "review_verify",
      args: { findings: Object.keys(votes).map((title) => finding({ ...OFF_BY_ONE, title, evidence: "" })), votes: 0 },
    },
    report({}),
  ];
  const { toolResults, requests } = await run("go", {
    cwd: buggyRepo(),
    script: (request) => (reviewerOf(request) ? votes[reviewerOf(request).title].shift() : steps[turnOf(request)]),
  });
  const { verdicts } = toolResults[1].details;
  expect(verdicts.map(({ verdict, votes }) => [verdict, votes.length])).toEqual([
    ["refuted", 2],
    ["unverified", 2],
  ]);
  expect(toolResults[1].text).toMatch(/unverified: src\/cart.js:3 failed\n {2}failed: .*overloaded/);
  expect(requests.filter(reviewerOf).every((request) => turnOf(request) === 0)).toBe(true);
  expect(toolResults[2].details.report.cost.tokens).toBe(toolResults[1].usage.totalTokens);
});

it("review_report forgives case, refuses any invalid finding, and saves the rest", async () => {
  const invalid = [
    [{ severity: "huge" }, /findings.1.severity/],
    [{ acceptance: [] }, /findings.1.acceptance/],
    [{ scenario: " " }, /findings.1.scenario/],
    [{ verdict: undefined }, /verdict/],
    [{ line: 99 }, /Finding 2 .*has 7 lines/],
    [{ file: "../outside.js" }, /Finding 2 .*no file/],
    [{ anchor: "4:abc" }, /not an anchor of line 3/],
  ];
  const { toolResults, code, cwd } = await run("go", {
    cwd: buggyRepo(),
    script: [
      readSkill,
      ...invalid.map(([fields]) => report({ findings: [reported({}), reported(fields)] })),
      report({
        level: "HIGH",
        findings: [reported({ severity: "Critical", verdict: "CONFIRMED", outcome: "Open", anchor: "" })],
        outcomes: [],
        failures: null,
        share: true,
      }),
    ],
  });
  expect(toolResults.slice(1, -1)).toMatchObject(
    invalid.map(([, text]) => ({ isError: true, text: expect.stringMatching(text) })),
  );
  const { path, pagePath, searchReads } = toolResults.at(-1).details;
  expect(searchReads).toEqual([{ file: join(cwd, "src/cart.js"), startLine: 3, endLine: 3 }]);
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({
    version: 1,
    level: "high",
    findings: [{ severity: "critical", verdict: "confirmed", anchor: anchorFor(3, BUGGY_CART.split("\n")[2]) }],
  });
  expect(readFileSync(pagePath, "utf8")).toContain(OFF_BY_ONE.title);
  expect(code).toBe(1);
});

it("review_report never calls a review of nothing, or with a failed finder, clean", async () => {
  const { toolResults, code } = await run("go", {
    script: [readSkill, report({}), report({ failures: ["security: timed out"] })],
  });
  expect(toolResults[1].text).toMatch(/^Review: no findings; no file was named as examined/);
  expect(toolResults[2].text).toMatch(/^Review incomplete.*security: timed out/s);
  expect(code).toBe(2);
});
