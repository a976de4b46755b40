import { join } from "node:path";
import { countOf, displayPath, oneLine } from "pi-workbench-core/host";
import type { ReviewFinding } from "pi-workbench-core/protocol";
import { type CheckResult, type FlowOutcome, type FlowProgress, MAX_PASSES } from "./machine.ts";
import { locate } from "./prompts.ts";
import type { FlowSetup } from "./setup.ts";

const MAX_LISTED = 20;

const OUTCOMES: Record<FlowOutcome, string> = {
  clean: "clean",
  "non-blocking-findings": "non-blocking findings remain",
  unverified: "the review found nothing, but nothing verified the change",
  outdated: "the review found nothing that blocks, but files changed after the checks",
  "nothing-to-review": "nothing was changed that could be reviewed",
  "blocking-findings": "blocking findings remain",
  "verification-failed": "verification still fails",
  stopped: "your files are as the implementer left them",
};

const ACTIVITIES = { implement: "implementing", verify: "verifying", review: "reviewing" } as const;

/** `reviewing, pass 2 of 3`. Undefined once the flow has finished. */
export function describePosition({ step, pass }: FlowProgress): string | undefined {
  return step.phase === "finished" ? undefined : `${ACTIVITIES[step.phase]}, pass ${pass} of ${MAX_PASSES}`;
}

export function hasSucceeded({ step }: FlowProgress): boolean {
  return step.phase === "finished" && (step.outcome === "clean" || step.outcome === "non-blocking-findings");
}

export function describeFlow(setup: FlowSetup, progress: FlowProgress, cwd: string, isRunning: boolean): string {
  const { checks, review, blocking, nonBlocking, step, changedSinceChecks: changed = [] } = progress;
  const list = (heading: string, findings: ReviewFinding[]): string[] => {
    const lines = findings
      .slice(0, MAX_LISTED)
      .map((finding) => `  ${locate(finding, setup, cwd)} [${finding.severity}] ${oneLine(finding.title, 160)}`);
    const rest = findings.length - lines.length;
    if (rest > 0) lines.push(`  … and ${rest} more, in the review's report`);
    return lines.length > 0 ? [`${heading} (${findings.length}):`, ...lines] : [];
  };
  const isCurrent = step.phase === "finished" && step.outcome === "blocking-findings";
  return [
    headline(progress, isRunning),
    `Plan: ${displayPath(cwd, setup.plan.path)}`,
    ...(checks ? [`Verification: ${describeChecks(checks)}`] : []),
    ...(changed.length > 0 ? [`Changed after the checks: ${describeFiles(changed, setup, cwd)}`] : []),
    ...(review && review.status !== "complete" && !progress.paused
      ? [`Last review: ${review.status} (${oneLine(review.problems.join("; "), 400)})`]
      : []),
    ...list(isCurrent ? "Blocking" : "Blocking, and not yet seen fixed", blocking),
    ...list("Non-blocking", nonBlocking),
    ...(review?.reportPath ? [`Review report: ${review.reportPath}`] : []),
    ...(step.phase !== "finished" && !isRunning ? ["Run /flow resume to go on, or /flow stop to end it."] : []),
  ].join("\n");
}

function headline(progress: FlowProgress, isRunning: boolean): string {
  const { step, pass, paused } = progress;
  if (step.phase === "finished") {
    const when =
      step.outcome === "stopped" ? `stopped in pass ${pass}` : `finished after ${countOf(pass, "pass", "passes")}`;
    return `Flow ${when}: ${OUTCOMES[step.outcome]}.`;
  }
  if (isRunning) return `Flow: ${describePosition(progress)}.`;
  return `Flow paused while ${describePosition(progress)}: ${oneLine(paused ?? "Pi left the session", 600).replace(/\.$/, "")}.`;
}

function describeFiles(files: string[], { baseline }: FlowSetup, cwd: string): string {
  const names = files.slice(0, MAX_LISTED).map((file) => oneLine(displayPath(cwd, join(baseline.root, file))));
  const rest = files.length - names.length;
  return `${names.join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}

function describeChecks({ claim, run }: CheckResult): string {
  if (!run) {
    if (claim === "none") return "none. There is no verification command, and the implementer reported no result.";
    return `only reported by the implementer (${claim}). There is no verification command to run.`;
  }
  const result = run.passed ? "pass" : "fail";
  const dissent = claim !== "none" && claim !== result ? ` The implementer had reported "${claim}".` : "";
  return `${run.passed ? "passed" : "failed"} (${run.summary}).${dissent}`;
}
