import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

export type TurnResult = { status: "finished"; text: string } | { status: "interrupted"; reason: string };

/** Sends a prompt to an idle agent, and resolves when the agent has settled. `signal` interrupts it. */
export type RunTurn = (prompt: string, ctx: ExtensionContext, signal?: AbortSignal) => Promise<TurnResult>;

const START_TIMEOUT_MS = 15_000;

export function createTurnRunner(pi: ExtensionAPI): RunTurn {
  let turn: { settle(result: TurnResult): void; signal: AbortSignal | undefined } | undefined;
  // An abort that came before the agent had started found nothing to stop.
  pi.on("agent_start", (_event, ctx) => (turn?.signal?.aborted ? ctx.abort() : undefined));
  pi.on("agent_settled", (event, ctx) =>
    turn?.settle(event.aborted ? interrupted("it was interrupted") : lastAnswer(ctx)),
  );
  pi.on("session_shutdown", () => turn?.settle(interrupted("the session ended")));

  return async (prompt, ctx, signal) => {
    const { promise, resolve } = Promise.withResolvers<TurnResult>();
    turn = { settle: resolve, signal };
    const abort = (): void => ctx.abort();
    signal?.addEventListener("abort", abort);
    // Pi tells the sender nothing when it refuses a prompt, as it does without a model or a key.
    const watch = setInterval(() => ctx.isIdle() && resolve(interrupted("Pi did not start it")), START_TIMEOUT_MS);
    try {
      pi.sendUserMessage(prompt, { deliverAs: "followUp" });
      return await promise;
    } finally {
      clearInterval(watch);
      signal?.removeEventListener("abort", abort);
      turn = undefined;
    }
  };
}

/** A one-shot Pi exits when a command returns, so there the command must wait. Elsewhere, waiting would hold up input. */
export async function waitIfOneShot(ctx: ExtensionContext, work: Promise<unknown>): Promise<void> {
  if (ctx.mode === "print" || ctx.mode === "json") await work;
}

function interrupted(reason: string): TurnResult {
  return { status: "interrupted", reason };
}

function lastAnswer(ctx: ExtensionContext): TurnResult {
  const messages = ctx.sessionManager.getBranch().flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const last = messages.findLast(({ role }) => role === "assistant" || role === "user");
  if (last?.role !== "assistant") return interrupted("the model gave no answer");
  if (last.stopReason === "aborted") return interrupted("it was interrupted");
  if (last.stopReason === "length") return interrupted("the model's answer was cut off");
  if (last.stopReason === "error") return interrupted(`the model failed (${last.errorMessage ?? "no reason given"})`);
  return { status: "finished", text: last.content.map((part) => (part.type === "text" ? part.text : "")).join("\n") };
}
