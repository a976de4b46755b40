import { once } from "node:events";
import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { changedFiles } from "pi-workbench-core/git";
import { runTurn } from "pi-workbench-core/host/turn";
import type { TreeSnapshot } from "pi-workbench-core/protocol";
import {
  detectVerification,
  runVerification,
  shellVerification,
  type VerificationCommand,
} from "pi-workbench-core/verify";
import { captureBeside } from "./baseline.ts";
import { filesWritten, findUnreviewed } from "./coverage.ts";
import { type CheckClaim, type CheckResult, type FlowEvent, type FlowProgress, readClaim } from "./machine.ts";
import { promptFor } from "./prompts.ts";
import { requestReview } from "./review.ts";
import { type FlowSetup, requireSettings } from "./setup.ts";

export interface StepContext {
  pi: ExtensionAPI;
  ctx: ExtensionCommandContext;
  setup: FlowSetup;
  signal: AbortSignal;
  /** Aborted when Pi ends or replaces the session. */
  closed: AbortSignal;
  /** Whether this step was begun before. */
  isResumed: boolean;
  onProgress(status: string): void;
}

/** Does the work of the current step, and says what came of it. Throws when the step cannot be completed. */
export async function performStep(progress: FlowProgress, context: StepContext): Promise<FlowEvent> {
  const { step } = progress;
  const { ctx, signal } = context;
  // The user may have prompted the agent in the meantime.
  if (!signal.aborted) await Promise.race([ctx.waitForIdle(), once(signal, "abort")]);
  signal.throwIfAborted();
  if (step.phase === "implement") return implement(progress, context);
  return step.phase === "verify" ? verify(step.claim, context) : review(progress.checks?.tree, context);
}

async function implement(progress: FlowProgress, context: StepContext): Promise<FlowEvent> {
  const { pi, ctx, setup, signal, closed, isResumed } = context;
  const turn = await runTurn(pi, ctx, promptFor(setup, progress, ctx.cwd, isResumed), { signal, closed });
  if (turn.status === "interrupted") throw new Error(turn.reason);
  return { type: "implemented", claim: readClaim(turn.text) };
}

async function verify(claim: CheckClaim, context: StepContext): Promise<FlowEvent> {
  const { ctx, setup, signal } = context;
  const { settings, ignoredSettings } = requireSettings(ctx);
  const configured = settings.verifyCommand ? shellVerification(settings.verifyCommand, ctx.cwd) : undefined;
  // The plan may have been to add the project's first checks.
  const command = configured ?? setup.verification ?? (await detectVerification(ctx.cwd));
  const before = await captureBeside(setup.baseline, signal);
  if (!command) return { type: "verified", checks: { claim, tree: before.tree, ignoredSettings } };

  const run = await runChecks(command, settings.verifyTimeoutSeconds, context);
  // Checks may format or generate files, so the review goes by the tree that they leave.
  const after = await captureBeside(setup.baseline, signal);
  const changedMeanwhile = await changedPaths(before, after, signal);
  return { type: "verified", checks: { claim, run, tree: after.tree, changedMeanwhile, ignoredSettings } };
}

async function runChecks(
  command: VerificationCommand,
  timeoutSeconds: number,
  { signal, onProgress }: StepContext,
): Promise<CheckResult["run"]> {
  onProgress(command.display);
  const timeoutMs = timeoutSeconds * 1000;
  const { passed, cannotStart, outcome, summary, output } = await runVerification(command, { signal, timeoutMs });
  // This is not the implementer's to fix, so it costs no pass.
  if (cannotStart) {
    const reason = outcome.kind === "not-started" ? outcome.reason : summary;
    const wayOut = "Install what it needs, or set verifyCommand in pi-plan's settings to fix this";
    throw new Error(`${command.display} cannot start: ${reason}. ${wayOut}`);
  }
  return { passed, summary, output: passed ? "" : output };
}

async function review(checkedTree: string | undefined, context: StepContext): Promise<FlowEvent> {
  const { pi, ctx, setup, signal, onProgress } = context;
  const { baseline, dirtyAtStart, plan } = setup;
  const request = { ctx, baseline, dirtyAtStart, intent: plan.text, signal, onProgress };
  const { coverage, ...answer } = await requestReview(pi.events, request, requireSettings(ctx).settings);
  // A review takes minutes, in which the user, or the agent at their word, may go on editing.
  const now = await captureBeside(setup.baseline, signal);
  const checked = { ...now, tree: checkedTree ?? baseline.tree };
  const changedSinceChecks = await changedPaths(checked, now, signal);
  const unreviewed =
    coverage && (await findUnreviewed({ baseline, now, coverage, written: filesWritten(ctx) }, signal));
  return { type: "reviewed", answer, changedSinceChecks, unreviewed };
}

async function changedPaths(from: TreeSnapshot, to: TreeSnapshot, signal: AbortSignal): Promise<string[]> {
  if (from.tree === to.tree) return [];
  return (await changedFiles(from, to, { signal })).map(({ path }) => path);
}
