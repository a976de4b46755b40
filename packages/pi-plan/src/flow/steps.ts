import { once } from "node:events";
import type { EventBus, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { captureTree, changedFiles } from "pi-workbench-core/git";
import { oneLine } from "pi-workbench-core/host";
import type { TreeSnapshot } from "pi-workbench-core/protocol";
import { detectVerification, runVerification, shellVerification } from "pi-workbench-core/verify";
import type { PlanSettings } from "../settings.ts";
import type { RunTurn } from "../turns.ts";
import { type CheckClaim, type CheckResult, type FlowEvent, type FlowProgress, readClaim } from "./machine.ts";
import { promptFor } from "./prompts.ts";
import { requestReview } from "./review.ts";
import type { FlowSetup } from "./setup.ts";

export interface StepContext {
  setup: FlowSetup;
  settings: PlanSettings;
  ctx: ExtensionCommandContext;
  events: EventBus;
  runTurn: RunTurn;
  signal: AbortSignal;
  /** Whether this step was begun before. */
  isResumed: boolean;
  onProgress(status: string): void;
}

/** The exit statuses of a POSIX shell for a program that is not executable, and one that is not found. */
const SHELL_COULD_NOT_START = [126, 127];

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
  const { setup, ctx, runTurn, signal, isResumed } = context;
  const turn = await runTurn(promptFor(setup, progress, ctx.cwd, isResumed), ctx, signal);
  if (turn.status === "interrupted") throw new Error(turn.reason);
  return { type: "implemented", claim: readClaim(turn.text) };
}

async function verify(claim: CheckClaim, context: StepContext): Promise<FlowEvent> {
  const run = await runChecks(context);
  // Taken afterwards, since checks may format or generate files.
  const { tree } = await captureNow(context);
  return { type: "verified", checks: { claim, run, tree } };
}

async function runChecks({ setup, settings, ctx, signal, onProgress }: StepContext): Promise<CheckResult["run"]> {
  const command = settings.verifyCommand
    ? shellVerification(settings.verifyCommand, ctx.cwd)
    : // The plan may have been to add the project's first checks.
      (setup.verification ?? (await detectVerification(ctx.cwd)));
  if (!command) return undefined;
  onProgress(command.display);
  const timeoutMs = settings.verifyTimeoutSeconds * 1000;
  const { outcome, ...run } = await runVerification(command, { signal, timeoutMs });
  // These are not the implementer's to fix, so they cost no pass.
  if (outcome.kind === "not-found" || outcome.kind === "not-started") {
    throw new Error(`${run.summary}. Install it, or set verifyCommand in pi-plan's settings`);
  }
  if (settings.verifyCommand && outcome.kind === "exited" && SHELL_COULD_NOT_START.includes(outcome.code)) {
    const lastLine = oneLine(run.output.split("\n").at(-1) ?? "", 200);
    throw new Error(`${run.summary} (${lastLine}). Install what it needs, or fix verifyCommand in pi-plan's settings`);
  }
  return run.passed ? { ...run, output: "" } : run;
}

async function review(checkedTree: string | undefined, context: StepContext): Promise<FlowEvent> {
  const { setup, settings, ctx, events, signal, onProgress } = context;
  const { baseline, dirtyAtStart, plan } = setup;
  const request = { ctx, baseline, dirtyAtStart, intent: plan.text, signal, onProgress };
  const answer = await requestReview(events, request, settings);
  // A review takes minutes, in which the user, or the agent at their word, may go on editing.
  const now = await captureNow(context);
  const changes = await changedFiles({ ...now, tree: checkedTree ?? now.tree }, now, { signal });
  return { type: "reviewed", answer, changedSinceChecks: changes.map(({ path }) => path) };
}

function captureNow({ setup: { baseline }, signal }: StepContext): Promise<TreeSnapshot> {
  return captureTree(baseline.root, baseline.objectDirectory, { signal });
}
