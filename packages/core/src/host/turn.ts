import type { AssistantMessage, Usage } from "@earendil-works/pi-ai";
import type { AgentEndEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { addUsage, NO_USAGE } from "../agents/usage.ts";
import { textOf } from "./text.ts";

const REASONS = {
  cancelled: "it was interrupted",
  "session-ended": "the session ended",
  "not-started": "Pi did not start it; check the model and its key",
  "no-answer": "the model gave no answer",
  "cut-off": "the model's answer was cut off",
  "model-failed": "the model failed",
};

export type TurnInterruption = keyof typeof REASONS;

/** `reason` is a clause for the user. Logic reads `cause`. */
type TurnOutcome =
  { status: "finished"; text: string } | { status: "interrupted"; cause: TurnInterruption; reason: string };

export type TurnResult = TurnOutcome & { usage: Usage };

export interface TurnOptions {
  /** Interrupts the agent. The result still waits until it has stopped. */
  signal?: AbortSignal;
  /** Gives up at once. For a caller whose own `session_shutdown` handler waits for the turn, and so would hold up ours. */
  closed?: AbortSignal;
}

interface Turn {
  messages: AgentEndEvent["messages"];
  onStart(): void;
  /** Without a cause, the agent's last message decides. */
  end(cause?: TurnInterruption): void;
}

// Pi tells the sender nothing when it refuses a prompt. Other extensions' hooks may delay one that it takes.
const START_TIMEOUT_MS = 60_000;
const START_TIMEOUT_WITHOUT_KEY_MS = 5000;

const turnsByHost = new WeakMap<ExtensionAPI, Set<Turn>>();

/** Gives the user's own agent a prompt, and waits until it has nothing left to do. */
export async function runTurn(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  prompt: string,
  { signal, closed }: TurnOptions = {},
): Promise<TurnResult> {
  if (closed?.aborted) return { ...interrupted("session-ended"), usage: NO_USAGE };
  if (signal?.aborted) return { ...interrupted("cancelled"), usage: NO_USAGE };

  const { promise: ended, resolve: end } = Promise.withResolvers<TurnInterruption | undefined>();
  const hasKey = ctx.model && ctx.modelRegistry.hasConfiguredAuth(ctx.model);
  const patience = hasKey ? START_TIMEOUT_MS : START_TIMEOUT_WITHOUT_KEY_MS;
  const refusalWatch = setInterval(() => ctx.isIdle() && end("not-started"), patience);
  const abort = (): void => ctx.abort();
  const giveUp = (): void => end("session-ended");
  const onStart = (): void => {
    clearInterval(refusalWatch);
    // An abort that came before the agent had started found nothing to stop.
    if (signal?.aborted) abort();
  };
  const turn: Turn = { messages: [], onStart, end };

  const turns = runningTurns(pi).add(turn);
  signal?.addEventListener("abort", abort);
  closed?.addEventListener("abort", giveUp);
  try {
    pi.sendUserMessage(prompt, { deliverAs: "followUp" });
    const cause = await ended;
    return resultOf(turn.messages, cause ?? (signal?.aborted ? "cancelled" : undefined));
  } finally {
    turns.delete(turn);
    clearInterval(refusalWatch);
    signal?.removeEventListener("abort", abort);
    closed?.removeEventListener("abort", giveUp);
  }
}

/** A one-shot Pi exits when a command returns, so there the command must wait. Elsewhere, waiting would hold up input. */
export async function waitIfOneShot(ctx: Pick<ExtensionContext, "mode">, work: Promise<unknown>): Promise<void> {
  if (ctx.mode === "print" || ctx.mode === "json") await work;
}

// Subscribes once for each session, since older hosts have no way to unsubscribe.
function runningTurns(pi: ExtensionAPI): Set<Turn> {
  const known = turnsByHost.get(pi);
  if (known) return known;
  const turns = new Set<Turn>();
  turnsByHost.set(pi, turns);
  const tell = (news: (turn: Turn) => void): void => turns.forEach(news);
  pi.on("agent_start", () => tell((turn) => turn.onStart()));
  pi.on("agent_end", ({ messages }) => tell((turn) => turn.messages.push(...messages)));
  pi.on("agent_settled", ({ aborted }) => tell((turn) => turn.end(aborted ? "cancelled" : undefined)));
  pi.on("session_shutdown", () => tell((turn) => turn.end("session-ended")));
  return turns;
}

function resultOf(messages: Turn["messages"], cause: TurnInterruption | undefined): TurnResult {
  const replies = messages.filter((message) => message.role === "assistant");
  const usage = replies.map((reply) => reply.usage).reduce(addUsage, NO_USAGE);
  if (cause) return { ...interrupted(cause), usage };
  const last = messages.findLast(({ role }) => role === "assistant" || role === "user");
  return { ...(last?.role === "assistant" ? outcomeOf(last) : interrupted("no-answer")), usage };
}

function outcomeOf({ stopReason, errorMessage, content }: AssistantMessage): TurnOutcome {
  if (stopReason === "aborted") return interrupted("cancelled");
  if (stopReason === "length") return interrupted("cut-off");
  if (stopReason === "error") return interrupted("model-failed", errorMessage ?? "no reason given");
  return { status: "finished", text: textOf(content, "\n") };
}

function interrupted(cause: TurnInterruption, detail?: string): TurnOutcome {
  return { status: "interrupted", cause, reason: detail ? `${REASONS[cause]} (${detail})` : REASONS[cause] };
}
