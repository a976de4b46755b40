// The flow as data and one pure function. Each pass is implement → verify → review; a setback starts the next pass.
import type { ReviewAnswer, ReviewFinding } from "pi-workbench-core/protocol";
import type { UnreviewedFile } from "./coverage.ts";

export const MAX_PASSES = 3;

/** What the implementer said about its own checks. */
export type CheckClaim = "pass" | "fail" | "none";

export interface CheckResult {
  claim: CheckClaim;
  /** The flow's own run of the verification command. Absent when the project has none. */
  run?: { passed: boolean; summary: string; output: string } | undefined;
  /** The id of the working tree as the checks left it. */
  tree?: string | undefined;
  /** The files that changed while the command ran, by its doing or the user's. */
  changedMeanwhile?: string[] | undefined;
  /** Why the project's settings, which may name another command, were not read. */
  ignoredSettings?: string | undefined;
}

export type FlowOutcome =
  | "clean"
  | "non-blocking-findings"
  | "unverified"
  | "outdated"
  | "nothing-to-review"
  | "blocking-findings"
  | "verification-failed"
  | "stopped";

export type FlowStep =
  | { phase: "implement"; cause: "plan" | "verification" | "findings" }
  | { phase: "verify"; claim: CheckClaim }
  | { phase: "review" }
  | { phase: "finished"; outcome: FlowOutcome };

/** Stored in the Pi session after every transition. */
export interface FlowProgress {
  version: 1;
  pass: number;
  step: FlowStep;
  /** Why the step could not be completed. It can be tried again. */
  paused?: string | undefined;
  /** Of this pass, or of the one before while the implementer answers them. */
  checks?: CheckResult | undefined;
  /** From the latest review. */
  blocking: ReviewFinding[];
  /** From every review: they are never sent for fixing, so a later review's silence does not settle them. */
  nonBlocking: ReviewFinding[];
  /** What the latest review said of itself. */
  review?: Omit<ReviewAnswer, "findings"> | undefined;
  /** The files that changed between the checks and the end of the latest review. */
  changedSinceChecks?: string[] | undefined;
  /** What changed and the latest review did not see. Absent when there is no record. */
  unreviewed?: UnreviewedFile[] | undefined;
}

export type FlowEvent =
  | { type: "implemented"; claim: CheckClaim }
  | { type: "verified"; checks: CheckResult }
  | { type: "reviewed"; answer: ReviewAnswer; changedSinceChecks: string[]; unreviewed: UnreviewedFile[] | undefined }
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
  switch (event.type) {
    case "implemented":
      return toVerification(progress, event.claim);
    case "verified": {
      const { checks } = event;
      const failed = checks.run ? !checks.run.passed : checks.claim === "fail";
      return failed
        ? setBack({ ...progress, checks }, "verification")
        : { ...progress, checks, step: { phase: "review" } };
    }
    case "reviewed": {
      const { answer, changedSinceChecks, unreviewed } = event;
      return afterReview({ ...progress, changedSinceChecks, unreviewed }, answer);
    }
    case "paused":
      return { ...progress, paused: event.reason };
    case "resumed": {
      const resumed = { ...progress, paused: undefined };
      // The files may have been edited during the pause, and then the checks say nothing about them.
      return progress.step.phase === "review" ? toVerification(resumed, progress.checks?.claim ?? "none") : resumed;
    }
    case "stopped":
      return finish(progress, "stopped");
  }
}

/** The last marker counts, so that one which is quoted earlier in the answer does not. */
export function readClaim(answer: string): CheckClaim {
  const marker = [...answer.matchAll(/\[verification:\s*(pass|fail)\]/gi)].at(-1)?.[1];
  return marker ? (marker.toLowerCase() as CheckClaim) : "none";
}

function toVerification(progress: FlowProgress, claim: CheckClaim): FlowProgress {
  return { ...progress, checks: undefined, changedSinceChecks: undefined, step: { phase: "verify", claim } };
}

function afterReview(earlier: FlowProgress, { findings, ...review }: ReviewAnswer): FlowProgress {
  const isRepeated = (old: ReviewFinding): boolean =>
    findings.some(({ file, title }) => file === old.file && title === old.title);
  const blocking = findings.filter((finding) => finding.blocking);
  const nonBlocking = [
    ...earlier.nonBlocking.filter((old) => !isRepeated(old)),
    ...findings.filter((finding) => !finding.blocking),
  ];
  const progress = { ...earlier, review, blocking, nonBlocking };
  if (blocking.length > 0) return setBack(progress, "findings");
  if (review.status === "empty") return finish(progress, "nothing-to-review");
  if (review.status !== "complete") {
    const paused = `the review is incomplete (${review.problems.join("; ") || "no reason given"})`;
    return { ...progress, blocking: earlier.blocking, paused };
  }
  if (progress.changedSinceChecks?.length) return finish(progress, "outdated");
  if (!progress.checks?.run && progress.checks?.claim !== "pass") return finish(progress, "unverified");
  return finish(progress, nonBlocking.length > 0 ? "non-blocking-findings" : "clean");
}

function setBack(progress: FlowProgress, cause: "verification" | "findings"): FlowProgress {
  if (progress.pass < MAX_PASSES) return { ...progress, pass: progress.pass + 1, step: { phase: "implement", cause } };
  return finish(progress, cause === "findings" ? "blocking-findings" : "verification-failed");
}

function finish(progress: FlowProgress, outcome: FlowOutcome): FlowProgress {
  return { ...progress, paused: undefined, step: { phase: "finished", outcome } };
}
