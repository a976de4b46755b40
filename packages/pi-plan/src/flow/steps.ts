import { once } from "node:events";
import type { EventBus, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { detectVerification, runVerification, shellVerification } from "pi-workbench-core/verify";
import type { Settings } from "../settings.ts";
import type { RunTurn } from "../turns.ts";
import { type Claim, type FlowEvent, type Progress, readClaim } from "./machine.ts";
import { promptFor } from "./prompts.ts";
import { requestReview } from "./review.ts";
import type { FlowSetup } from "./setup.ts";

export interface StepContext {
  setup: FlowSetup;
  settings: Settings;
  ctx: ExtensionCommandContext;
  events: EventBus;
  runTurn: RunTurn;
  signal: AbortSignal;
  /** Whether this step was begun before. */
  isResumed: boolean;
  onProgress(status: string): void;
}

/** Does the work of the current step, and says what came of it. Throws when the step cannot be completed. */
export async function performStep(progress: Progress, context: StepContext): Promise<FlowEvent> {
  const { step } = progress;
  const { ctx, signal } = context;
  // The user may have prompted the agent in the meantime.
  if (!signal.aborted) await Promise.race([ctx.waitForIdle(), once(signal, "abort")]);
  signal.throwIfAborted();
  if (step.phase === "implement") return implement(progress, context);
  return step.phase === "verify" ? verify(step.claim, context) : review(context);
}

async function implement(progress: Progress, context: StepContext): Promise<FlowEvent> {
  const { setup, ctx, runTurn, signal, isResumed } = context;
  const turn = await runTurn(promptFor(setup, progress, ctx.cwd, isResumed), ctx, signal);
  if (turn.status === "interrupted") throw new Error(turn.reason);
  return { type: "implemented", claim: readClaim(turn.text) };
}

async function verify(claim: Claim, { setup, settings, ctx, signal, onProgress }: StepContext): Promise<FlowEvent> {
  const command = settings.verifyCommand
    ? shellVerification(settings.verifyCommand, ctx.cwd)
    : // The plan may have been to add the project's first checks.
      (setup.verification ?? (await detectVerification(ctx.cwd)));
  if (!command) return { type: "verified", checks: { claim } };
  onProgress(command.display);
  const timeoutMs = settings.verifyTimeoutSeconds * 1000;
  const { outcome, ...run } = await runVerification(command, { signal, timeoutMs });
  // The implementer cannot fix this, so it costs no pass.
  if (outcome.kind === "not-found" || outcome.kind === "not-started") {
    throw new Error(`${run.summary}. Install it, or set verifyCommand in pi-plan's settings`);
  }
  return { type: "verified", checks: { claim, run: run.passed ? { ...run, output: "" } : run } };
}

async function review({ setup, settings, ctx, events, signal, onProgress }: StepContext): Promise<FlowEvent> {
  const { baseline, dirtyAtStart, plan } = setup;
  const request = { ctx, baseline, dirtyAtStart, intent: plan.text, signal, onProgress };
  return { type: "reviewed", answer: await requestReview(events, request, settings) };
}
