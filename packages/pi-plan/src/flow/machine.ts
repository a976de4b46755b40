// The flow as data and one pure function. Each pass is implement → verify → review; a setback starts the next pass.
import type { OpenFindingsAnswer, ReviewAnswer, ReviewFinding, TreeSnapshot } from "pi-workbench-core/protocol";
import type { CheckClaim } from "./answer.ts";
import type { UnreviewedFile } from "./coverage.ts";

const MAX_PASSES = 3;

export interface CheckRun {
  passed: boolean;
  summary: string;
  output: string;
}

export interface CheckResult {
  claim: CheckClaim;
  /** The checks, as one shell line. */
  name?: string | undefined;
  /** The flow's own run of them. Absent when the project has none. */
  run?: CheckRun | undefined;
  /** The id of the working tree as the checks left it. */
  tree?: string | undefined;
  /** Changed source files for which none of them vouches. */
  uncovered?: string[] | undefined;
  /** The files that changed while they ran, by their doing or the user's. */
  changedMeanwhile?: string[] | undefined;
  /** Why the project's settings, which may name another command, were not read. */
  ignoredSettings?: string | undefined;
  /** About other settings and manifests that could not be used. */
  warnings?: string[] | undefined;
}

/** How the checks failed before the first edit. */
interface EarlierFailure {
  statement: string;
  summary: string;
  /** The user chose to go on, so the same failure later is not sent for fixing. */
  isAccepted: boolean;
}

/** These decide the exit status. The headline also says what was not verified. */
export type FlowOutcome =
  | "clean"
  | "non-blocking-findings"
  | "unverified"
  | "outdated"
  | "nothing-to-review"
  | "blocking-findings"
  | "verification-failed"
  | "stopped";

export interface VerifyStep {
  phase: "verify";
  claim: CheckClaim;
  /** By the implementer, in the turn before. */
  usedShell?: boolean | undefined;
}

export type FlowStep =
  | { phase: "precheck" }
  | { phase: "implement"; cause: "plan" | "verification" | "findings" | "user" }
  | VerifyStep
  | { phase: "review" }
  | { phase: "finished"; outcome: FlowOutcome };

/** Stored in the Pi session after every transition. */
export interface FlowProgress {
  version: 1;
  pass: number;
  step: FlowStep;
  /** Why the step could not be completed. It can be tried again. */
  paused?: string | undefined;
  failedBefore?: EarlierFailure | undefined;
  /** Of this pass, or of the one before while the implementer answers them. */
  checks?: CheckResult | undefined;
  /** The last result, which serves again if the tree has not changed. */
  earlierChecks?: CheckResult | undefined;
  /** What the implementer said to the findings, until a review has heard it. */
  objection?: string | undefined;
  wantsFullReview?: boolean | undefined;
  /** From the latest review, which gives all that are still open. */
  blocking: ReviewFinding[];
  nonBlocking: ReviewFinding[];
  /** What the latest review said of itself. */
  review?: Omit<ReviewAnswer, "findings"> | undefined;
  /** The files that changed between the checks and the end of the latest review. */
  changedSinceChecks?: string[] | undefined;
  /** What changed and the latest review did not see. Absent when there is no record. */
  unreviewed?: UnreviewedFile[] | undefined;
}

export type FlowEvent =
  | {
      type: "prechecked";
      checked: CheckResult;
      failedBefore?: EarlierFailure;
      baseline: TreeSnapshot;
      dirtyAtStart: string[];
    }
  | { type: "implemented"; claim: CheckClaim; objection?: string | undefined; usedShell: boolean }
  | { type: "verified"; checks: CheckResult }
  | { type: "reviewed"; answer: ReviewAnswer; changedSinceChecks: string[]; unreviewed: UnreviewedFile[] | undefined }
  /** The user has worked through the findings of a finished flow. */
  | { type: "triaged"; answer: OpenFindingsAnswer; changedSinceChecks: string[] }
  | { type: "paused"; reason: string }
  | { type: "resumed" }
  | { type: "stopped" };

export const START: FlowProgress = {
  version: 1,
  pass: 1,
  step: { phase: "implement", cause: "plan" },
  blocking: [],
  nonBlocking: [],
};

export function advance(progress: FlowProgress, event: FlowEvent): FlowProgress {
  const { step } = progress;
  switch (event.type) {
    case "prechecked":
      return { ...progress, step: START.step, earlierChecks: event.checked, failedBefore: event.failedBefore };
    case "implemented": {
      const { claim, usedShell } = event;
      const answersFindings = step.phase === "implement" && (step.cause === "findings" || step.cause === "user");
      const objection = answersFindings ? event.objection : progress.objection;
      return toVerification({ ...progress, objection }, { phase: "verify", claim, usedShell });
    }
    case "verified":
      return afterChecks({ ...progress, earlierChecks: undefined }, event.checks);
    case "reviewed": {
      const { answer, changedSinceChecks, unreviewed } = event;
      return afterReview({ ...progress, changedSinceChecks, unreviewed }, answer);
    }
    case "triaged":
      return afterTriage({ ...progress, changedSinceChecks: event.changedSinceChecks }, event.answer);
    case "paused":
      return { ...progress, paused: event.reason };
    case "resumed": {
      const resumed = { ...progress, paused: undefined };
      // The files may have been edited during the pause, and then the checks say nothing about them.
      return step.phase === "review" ? verifyAgain(resumed) : resumed;
    }
    case "stopped":
      return finish(progress, "stopped");
  }
}

/** Each pass that the user asks for after the third is the last. */
export function passLimit({ pass }: FlowProgress): number {
  return Math.max(pass, MAX_PASSES);
}

function toVerification(progress: FlowProgress, step: VerifyStep): FlowProgress {
  const earlierChecks = progress.checks ?? progress.earlierChecks;
  return { ...progress, earlierChecks, checks: undefined, changedSinceChecks: undefined, step };
}

function verifyAgain(progress: FlowProgress): FlowProgress {
  return toVerification(progress, { phase: "verify", claim: progress.checks?.claim ?? "none" });
}

function afterChecks(earlier: FlowProgress, checks: CheckResult): FlowProgress {
  const { failedBefore } = earlier;
  const progress = { ...earlier, checks };
  const hasFailed = checks.run ? !checks.run.passed : checks.claim === "fail";
  const isAccepted = failedBefore?.isAccepted && failedBefore.summary === checks.run?.summary;
  return hasFailed && !isAccepted ? setBack(progress, "verification") : { ...progress, step: { phase: "review" } };
}

function afterReview(earlier: FlowProgress, { findings, ...review }: ReviewAnswer): FlowProgress {
  const progress = withFindings({ ...earlier, review }, findings);
  const heard = { ...progress, objection: undefined, wantsFullReview: undefined };
  if (progress.blocking.length > 0) return setBack(heard, "findings");
  if (review.status !== "incomplete") return finish(heard, outcomeOf(heard));
  const paused = `the review is incomplete (${review.problems.join("; ") || "no reason given"})`;
  return { ...progress, blocking: earlier.blocking, paused };
}

function afterTriage(earlier: FlowProgress, { next, findings, dismissed }: OpenFindingsAnswer): FlowProgress {
  const review = earlier.review && { ...earlier.review, dismissed };
  const progress = withFindings({ ...earlier, review }, findings);
  if (next === "closed") return finish(progress, outcomeOf(progress));
  const another = { ...progress, pass: progress.pass + 1 };
  if (findings.length > 0) return { ...another, step: { phase: "implement", cause: "user" } };
  return verifyAgain({ ...another, wantsFullReview: true });
}

function withFindings(progress: FlowProgress, findings: ReviewFinding[]): FlowProgress {
  const blocking = findings.filter((finding) => finding.blocking);
  const nonBlocking = findings.filter((finding) => !finding.blocking);
  return { ...progress, blocking, nonBlocking };
}

function outcomeOf({ checks, review, blocking, nonBlocking, changedSinceChecks }: FlowProgress): FlowOutcome {
  if (blocking.length > 0) return "blocking-findings";
  if (review?.status === "empty") return "nothing-to-review";
  if (changedSinceChecks?.length) return "outdated";
  const isVouchedFor = checks?.run ? checks.run.passed : checks?.claim === "pass";
  if (!isVouchedFor) return "unverified";
  return nonBlocking.length > 0 ? "non-blocking-findings" : "clean";
}

function setBack(progress: FlowProgress, cause: "verification" | "findings"): FlowProgress {
  if (progress.pass < MAX_PASSES) return { ...progress, pass: progress.pass + 1, step: { phase: "implement", cause } };
  return finish(progress, cause === "findings" ? "blocking-findings" : "verification-failed");
}

function finish(progress: FlowProgress, outcome: FlowOutcome): FlowProgress {
  return { ...progress, paused: undefined, step: { phase: "finished", outcome } };
}
