import { resolve } from "node:path";
import { countOf, displayPath, oneLine } from "pi-workbench-core/host";
import type { ReviewFinding } from "pi-workbench-core/protocol";
import { type CheckResult, type FlowOutcome, type FlowProgress, passLimit } from "./machine.ts";
import { locate } from "./prompts.ts";
import type { FlowSetup } from "./setup.ts";

const MAX_LISTED = 20;

const OUTCOMES: Record<FlowOutcome, string> = {
  clean: "clean",
  "non-blocking-findings": "non-blocking findings remain",
  unverified: "unverified",
  outdated: "the review found nothing that blocks, but files changed after the checks",
  "nothing-to-review": "nothing was changed that could be reviewed",
  "blocking-findings": "blocking findings remain",
  "verification-failed": "verification still fails",
  stopped: "your files stay as they are now",
};

/** What follows "unverified", for the outcomes that a review decided. */
const REVIEW_RESULTS: Partial<Record<FlowOutcome, string>> = {
  clean: "the review found nothing",
  unverified: "the review found nothing that blocks",
  outdated: "files changed after the review began",
  "non-blocking-findings": OUTCOMES["non-blocking-findings"],
  "blocking-findings": OUTCOMES["blocking-findings"],
};

const ACTIVITIES = {
  precheck: "checking before any edit",
  implement: "implementing",
  verify: "verifying",
  review: "reviewing",
} as const;

/** `reviewing, pass 2 of 3`. Undefined once the flow has finished. */
export function describePosition(progress: FlowProgress): string | undefined {
  const { step, pass } = progress;
  if (step.phase === "finished") return undefined;
  return `${ACTIVITIES[step.phase]}, pass ${pass} of ${passLimit(progress)}`;
}

export function hasSucceeded({ step }: FlowProgress): boolean {
  return step.phase === "finished" && (step.outcome === "clean" || step.outcome === "non-blocking-findings");
}

export function describeFlow(setup: FlowSetup, progress: FlowProgress, cwd: string, isRunning: boolean): string {
  const { checks, review, blocking, nonBlocking, step } = progress;
  const place = (finding: ReviewFinding): string => oneLine(locate(finding, setup, cwd));
  const nameOf = (file: string): string => oneLine(displayPath(cwd, resolve(setup.baseline.root, file)));
  const gaps = describeGaps(progress, nameOf);
  const isCurrent = step.phase === "finished" && step.outcome === "blocking-findings";

  const lines = [headline(progress, isRunning, gaps.length > 0), `Plan: ${displayPath(cwd, setup.plan.path)}`];
  if (checks?.run) lines.push(`Verification: ${describeRun(checks.run, checks.claim)}`);
  if (progress.failedBefore && !checks?.run?.passed) lines.push(progress.failedBefore.statement);
  lines.push(...gaps);
  lines.push(...listFindings(isCurrent ? "Blocking" : "Blocking, and not yet seen fixed", blocking, place));
  lines.push(...listFindings("Non-blocking", nonBlocking, place));
  if (review?.dismissed) lines.push(`Dismissed: ${countOf(review.dismissed, "finding")}`);
  if (review?.reportPath) lines.push(`Review report: ${review.reportPath}`);
  if (step.phase !== "finished" && !isRunning) lines.push("Run /flow resume to go on, or /flow stop to end it.");
  return lines.join("\n");
}

/** A line for each thing that the checks or the review do not vouch for. With any, the result is not plainly "clean". */
function describeGaps(progress: FlowProgress, nameOf: (file: string) => string): string[] {
  const { checks, review, unreviewed, changedSinceChecks, paused } = progress;
  const gaps: string[] = [];
  const addList = (heading: string, items: string[] = []): void => {
    if (items.length > 0) gaps.push(`${heading}: ${shortList(items)}`);
  };
  if (checks && !checks.run) gaps.push(`Verification: ${describeClaim(checks.claim)}`);
  if (checks?.ignoredSettings) gaps.push(`Settings: ${checks.ignoredSettings}`);
  for (const warning of checks?.warnings ?? []) gaps.push(`Checks: ${warning}`);
  if (checks?.run) addList("No check covers", checks.uncovered?.map(nameOf));
  addList("Changed while the checks ran", checks?.changedMeanwhile?.map(nameOf));
  addList("Changed after the checks", changedSinceChecks?.map(nameOf));
  if (!review) return gaps;

  // A pause gives the review's problems as its reason.
  if (review.problems.length > 0 && !paused) {
    gaps.push(`Last review: ${review.status} (${oneLine(review.problems.join("; "), 400)})`);
  }
  if (!unreviewed) gaps.push("Not reviewed: unknown, because an older pi-review or pi-plan kept no record of it.");
  const files = unreviewed?.map(({ path, reason }) => `${nameOf(path)} (${oneLine(reason, 80)})`);
  addList("Not reviewed", files);
  return gaps;
}

function headline(progress: FlowProgress, isRunning: boolean, hasGaps: boolean): string {
  const { step, pass, paused } = progress;
  if (step.phase === "finished") {
    const { outcome } = step;
    const when =
      outcome === "stopped" ? `stopped in pass ${pass}` : `finished after ${countOf(pass, "pass", "passes")}`;
    const dismissed = outcome === "clean" && progress.review?.dismissed;
    const exception = dismissed ? `, apart from ${countOf(dismissed, "dismissed finding")}` : "";
    return `Flow ${when}: ${describeOutcome(outcome, progress.checks, hasGaps)}${exception}.`;
  }
  if (isRunning) return `Flow: ${describePosition(progress)}.`;
  const reason = oneLine(paused ?? "Pi left the session", 600).replace(/\.$/, "");
  return `Flow paused while ${describePosition(progress)}: ${reason}.`;
}

function describeOutcome(outcome: FlowOutcome, checks: CheckResult | undefined, hasGaps: boolean): string {
  const doubt = checks && outcome in REVIEW_RESULTS ? describeDoubt(checks) : undefined;
  if (doubt) return `${doubt}; ${REVIEW_RESULTS[outcome]}`;
  return outcome === "clean" && hasGaps ? "clean as far as it was examined" : OUTCOMES[outcome];
}

function describeDoubt({ run, uncovered = [] }: CheckResult): string | undefined {
  if (!run) return "unverified, as no check ran";
  if (!run.passed) return "unverified, as the check did not pass before the edits either";
  return uncovered.length > 0
    ? `partly unverified, as no check covers ${countOf(uncovered.length, "file")}`
    : undefined;
}

function listFindings(heading: string, findings: ReviewFinding[], place: (finding: ReviewFinding) => string): string[] {
  if (findings.length === 0) return [];
  const lines = findings
    .slice(0, MAX_LISTED)
    .map((finding) => `  ${place(finding)} [${rate(finding)}] ${oneLine(finding.title, 160)}`);
  const rest = findings.length - lines.length;
  if (rest > 0) lines.push(`  … and ${rest} more, in the review's report`);
  return [`${heading} (${findings.length}):`, ...lines];
}

function rate({ severity, proof }: ReviewFinding): string {
  return proof?.status === "reproduced" ? `${severity}, reproduced` : severity;
}

function shortList(items: string[]): string {
  const shown = items.slice(0, MAX_LISTED).join(", ");
  const rest = items.length - MAX_LISTED;
  return rest > 0 ? `${shown} and ${rest} more` : shown;
}

function describeClaim(claim: CheckResult["claim"]): string {
  if (claim === "none") return "none. There is no verification command, and the implementer reported no result.";
  return `only reported by the implementer (${claim}). There is no verification command to run.`;
}

function describeRun(run: NonNullable<CheckResult["run"]>, claim: CheckResult["claim"]): string {
  const result = run.passed ? "pass" : "fail";
  const dissent = claim !== "none" && claim !== result ? ` The implementer had reported "${claim}".` : "";
  return `${run.passed ? "passed" : "failed"} (${run.summary}).${dissent}`;
}
