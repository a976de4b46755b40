import type { EventBus, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { ask } from "pi-workbench-core/protocol";
import { showWarningStatus, warn } from "../output.ts";
import { ENTRY } from "../state.ts";
import { captureBeside, changedPaths } from "./baseline.ts";
import type { FlowEvent } from "./machine.ts";
import type { Flow } from "./stored.ts";

/** At the end of a flow in a terminal, lets the user work through the findings that remain. */
export async function triage(
  { setup, progress }: Flow,
  events: EventBus,
  ctx: ExtensionContext,
  signal: AbortSignal,
): Promise<FlowEvent | undefined> {
  const { step, checks, review, blocking, nonBlocking } = progress;
  // After any other end, dismissing a finding would not make the change sound.
  const endedInReview =
    step.phase === "finished" && step.outcome !== "verification-failed" && step.outcome !== "stopped";
  const hasFindings = blocking.length + nonBlocking.length > 0;
  if (ctx.mode !== "tui" || !endedInReview || review?.status !== "complete" || !hasFindings) return undefined;
  showWarningStatus(ctx, ENTRY.flow, "The flow has finished, and these findings remain");
  const reply = await ask(events, "openFindings", { ctx, signal });
  if (reply.status === "failed" && !signal.aborted) warn(ctx, `The findings could not be opened: ${reply.reason}`);
  if (reply.status !== "answered" || signal.aborted) return undefined;
  // The user can fix and edit from there, and the flow's checks have not seen that.
  const now = await captureBeside(setup.baseline, signal);
  const changedSinceChecks = await changedPaths({ ...now, tree: checks?.tree ?? now.tree }, now, signal);
  return { type: "triaged", answer: reply.value, changedSinceChecks };
}
