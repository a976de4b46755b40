import type { Usage } from "@earendil-works/pi-ai";
import type { AgentEndEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { addUsage, NO_USAGE } from "pi-workbench-core/agents";
import type { ReviewSession } from "../session.ts";

export interface AgentRun {
  usage: Usage;
  /** Why the agent did not finish. */
  failure?: string;
}

const START_TIMEOUT_MS = 60_000;

/** Gives the session's own agent a task, and waits until it has nothing left to do. */
export async function runOwnAgent(
  { pi, closed, command }: ReviewSession,
  ctx: ExtensionContext,
  task: string,
): Promise<AgentRun> {
  const messages: AgentEndEvent["messages"] = [];
  const { promise: settled, resolve } = Promise.withResolvers<void>();
  const finish = (): void => resolve();
  // Pi tells an extension nothing when it refuses a prompt, as for a missing key.
  const watchdog = setInterval(() => ctx.isIdle() && finish(), START_TIMEOUT_MS);
  // Older hosts return no way to unsubscribe.
  const subscriptions: ((() => void) | undefined)[] = [
    pi.on("agent_start", () => clearInterval(watchdog)),
    pi.on("agent_end", (event) => void messages.push(...event.messages)),
    pi.on("agent_settled", finish),
  ];
  const stop = (): void => ctx.abort();
  closed.addEventListener("abort", finish);
  command?.cancel.signal.addEventListener("abort", stop);
  try {
    pi.sendUserMessage(task, { deliverAs: "followUp" });
    await settled;
  } finally {
    clearInterval(watchdog);
    closed.removeEventListener("abort", finish);
    command?.cancel.signal.removeEventListener("abort", stop);
    for (const unsubscribe of subscriptions) unsubscribe?.();
  }

  const answers = messages.filter((message) => message.role === "assistant");
  const usage = answers.map((answer) => answer.usage).reduce(addUsage, NO_USAGE);
  const last = answers.at(-1);
  if (!last) return { usage, failure: "it never started; check the model and its key" };
  if (last.stopReason === "stop") return { usage };
  return { usage, failure: last.stopReason === "error" ? (last.errorMessage ?? "the model failed") : "it was stopped" };
}
