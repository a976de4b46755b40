import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

export type TurnResult = { status: "finished"; text: string } | { status: "interrupted"; reason: string };

/** Sends a prompt to an idle agent, and resolves when the agent has settled. */
export type RunTurn = (prompt: string, ctx: ExtensionContext) => Promise<TurnResult>;

const START_TIMEOUT_MS = 15_000;

export function createTurnRunner(pi: ExtensionAPI): RunTurn {
  let settle: ((result: TurnResult) => void) | undefined;
  pi.on("agent_settled", (event, ctx) => settle?.(event.aborted ? interrupted("it was interrupted") : lastAnswer(ctx)));
  pi.on("session_shutdown", () => settle?.(interrupted("the session ended")));

  return async (prompt, ctx) => {
    const { promise, resolve } = Promise.withResolvers<TurnResult>();
    settle = resolve;
    // Pi tells the sender nothing when it refuses a prompt, as it does without a model or a key.
    const watch = setInterval(() => ctx.isIdle() && resolve(interrupted("Pi did not start it")), START_TIMEOUT_MS);
    try {
      pi.sendUserMessage(prompt, { deliverAs: "followUp" });
      return await promise;
    } finally {
      clearInterval(watch);
      settle = undefined;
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
