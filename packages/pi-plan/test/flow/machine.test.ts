import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readClaim, readObjection } from "../../src/flow/answer.ts";
import { advance, START } from "../../src/flow/machine.ts";
import { describeFlow } from "../../src/flow/report.ts";

const finding = (title, blocking) => ({ title, blocking, file: "a.js", line: 1, severity: "low" });
const ran = (passed) => ({ passed, summary: `npm run check exited ${passed ? 0 : 1}`, output: "" });
const checked = (claim, run?) => [
  { type: "implemented", claim },
  { type: "verified", checks: { claim, run } },
];
const reviewed = (findings = [], status = "complete") => ({
  type: "reviewed",
  changedSinceChecks: [],
  unreviewed: [],
  answer: { status, findings, problems: status === "complete" ? [] : ["why"] },
});
const pass = (...review) => [...checked("pass", ran(true)), reviewed(...review)];
const [BUG, NIT] = [finding("Bug", true), finding("Nit", false)];
const triaged = (next, findings = []) => ({ type: "triaged", answer: { next, findings, dismissed: 1 } });
const failedBefore = (isAccepted, summary = ran(false).summary) => ({
  type: "prechecked",
  failedBefore: { statement: "It already fails.", summary, isAccepted },
});
const THREE_PASSES = [...pass([BUG]), ...pass([BUG]), ...pass([BUG])];
const SETUP = { plan: { path: "/p/plan.md" }, baseline: { root: "/p" } };

describe("the flow's report", () => {
  it.each([
    ["a clean pass", pass(), /after 1 pass: clean\.[\s\S]*passed \(npm run check exited 0\)/],
    [
      "a claim alone",
      [...checked("pass"), reviewed()],
      /1 pass: unverified, as no check ran; the review found nothing\.[\s\S]*only reported/,
    ],
    ["no claim and no command", [...checked("none"), reviewed()], /1 pass: unverified/],
    ["minor findings in unchecked work", [...checked("none"), reviewed([NIT])], /1 pass: unverified[\s\S]*Nit/],
    [
      "a review that does not say what it skipped",
      [...checked("pass", ran(true)), { ...reviewed(), unreviewed: undefined }],
      /clean as far as[\s\S]*Not reviewed: unknown/,
    ],
    ["a claim of failure", checked("fail"), /implementing, pass 2/],
    ["a false claim of success", checked("pass", ran(false)), /pass 2[\s\S]*had reported "pass"/],
    ["a false claim of failure", checked("fail", ran(true)), /reviewing, pass 1/],
    ["a minor finding that is resolved", [...pass([BUG, NIT]), ...pass()], /2 passes: clean/],
    ["a minor finding that is repeated", [...pass([BUG, NIT]), ...pass([NIT])], /Non-blocking \(1\)/],
    [
      "a file that no check covers",
      [{ type: "verified", checks: { claim: "pass", run: ran(true), uncovered: ["a.go"] } }, reviewed()],
      /1 pass: partly unverified[\s\S]*No check covers: a\.go/,
    ],
    ["an old failure", [failedBefore(false), ...checked("pass", ran(false))], /pass 2[\s\S]*already fails/],
    [
      "an old failure that the user accepted",
      [failedBefore(true), ...checked("fail", ran(false)), reviewed()],
      /1 pass: unverified, as the check did not pass before/,
    ],
    ["a new failure beside an accepted one", [failedBefore(true, "other"), ...checked("pass", ran(false))], /pass 2/],
    ["an accepted failure that was mended", [failedBefore(true), ...pass()], /1 pass: clean\./],
    ["a dismissal", [...THREE_PASSES, triaged("closed")], /3 passes: clean, apart from 1 dismissed finding\./],
    [
      "an edit among the findings",
      [...pass([NIT]), { ...triaged("closed"), changedSinceChecks: ["a.js"] }],
      /files changed after the checks/,
    ],
    ["a fourth pass", [...THREE_PASSES, triaged("another-pass", [BUG])], /implementing, pass 4 of 4/],
    [
      "a fourth pass in vain",
      [...THREE_PASSES, triaged("another-pass", [BUG]), ...pass([BUG])],
      /4 passes: blocking findings remain/,
    ],
    ["another pass with nothing to fix", [...pass([NIT]), triaged("another-pass")], /verifying, pass 2/],
    ["no change", pass([], "empty"), /nothing was changed/],
    ["an incomplete review", pass([], "incomplete"), /paused while reviewing, pass 1 of 3: the review is incomplete/],
    ["an incomplete review with a real finding", pass([BUG], "incomplete"), /implementing, pass 2[\s\S]*incomplete/],
    [
      "fixes that broke the checks",
      [...pass([BUG]), ...checked("pass", ran(false)), ...checked("pass", ran(false))],
      /3 passes: verification still fails[\s\S]*not yet seen fixed \(1\)/,
    ],
    ["a resumed review", [...pass([], "incomplete"), { type: "resumed" }], /verifying, pass 1(?![\s\S]*passed)/],
    ["many findings", pass(Array.from({ length: 25 }, (_, n) => finding(`N${n}`, false))), /and 5 more/],
  ])("tells the truth after %s", (_what, events, expected) => {
    expect(describeFlow(SETUP, events.reduce(advance, START), "/p", false)).toMatch(expected);
  });
});

describe("the flow", () => {
  it("takes at most three passes, and is clean only after passed checks and a complete review without findings", () => {
    const round = fc.record({
      passed: fc.boolean(),
      findings: fc.subarray([BUG, NIT]),
      status: fc.constantFrom("complete", "incomplete"),
    });
    const property = fc.property(fc.array(round, { maxLength: 8 }), (rounds) => {
      let progress = START;
      for (const { passed, findings, status } of rounds) {
        if (progress.step.phase === "finished") break;
        progress = [{ type: "resumed" }, ...checked("pass", ran(passed))].reduce(advance, progress);
        if (progress.step.phase === "review") progress = advance(progress, reviewed(findings, status));
        expect(progress.pass).toBeLessThanOrEqual(3);
        if (progress.step.outcome === "clean") {
          expect([progress.checks.run.passed, status, findings]).toEqual([true, "complete", []]);
        }
      }
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  it("reads the last verification marker", () => {
    expect(readClaim("I will say [verification: pass] if it works.\n[Verification: FAIL]")).toBe("fail");
    expect(readClaim("All good.")).toBe("none");
  });

  it("takes an argument for an objection, and a bare word for none", () => {
    expect(readObjection("F1 is wrong: the caller checks it. [verification: pass]")).toMatch(/^F1.*checks it\.$/);
    expect(readObjection("Done. [verification: pass]")).toBeUndefined();
  });
});
