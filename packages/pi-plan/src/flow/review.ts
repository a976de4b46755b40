import type { EventBus } from "@earendil-works/pi-coding-agent";
import { ask, type Reply, type ReviewAnswer, type ReviewRequest } from "pi-workbench-core/protocol";
import type { PlanSettings } from "../settings.ts";

type ReviewTimeLimits = Pick<PlanSettings, "reviewIdleSeconds" | "reviewLimitSeconds">;

/** Asks pi-review, and gives up on it when it stalls or overruns. Throws whenever no answer comes. */
export async function requestReview(
  events: EventBus,
  request: ReviewRequest,
  limits: ReviewTimeLimits,
): Promise<ReviewAnswer> {
  const watchdog = new AbortController();
  const signal = AbortSignal.any([request.signal, watchdog.signal]);
  signal.throwIfAborted();
  const giveUp = (seconds: number, why: string): NodeJS.Timeout =>
    setTimeout(() => watchdog.abort(new Error(`the review was ended after ${seconds} s ${why}`)), seconds * 1000);
  const idle = giveUp(limits.reviewIdleSeconds, "without progress");
  const overall = giveUp(limits.reviewLimitSeconds, "in all");

  const reply = Promise.withResolvers<Reply<ReviewAnswer>>();
  // A reviewer that hangs may ignore the signal too, so do not wait for its answer.
  signal.addEventListener("abort", () => reply.reject(signal.reason), { once: true });
  let isOver = false;
  const onProgress = (status: string, details?: string[]): void => {
    if (isOver) return;
    idle.refresh();
    request.onProgress(status, details);
  };
  try {
    ask(events, "review", { ...request, signal, onProgress }).then(reply.resolve);
    const result = await reply.promise;
    if (result.status === "answered") return result.value;
    throw new Error(result.status === "failed" ? `the review failed (${result.reason})` : "pi-review did not answer");
  } finally {
    isOver = true;
    clearTimeout(idle);
    clearTimeout(overall);
  }
}
