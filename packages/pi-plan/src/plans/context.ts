import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import type { ModeState, Plan } from "../mode/state.ts";
import { readPlan } from "./files.ts";

type Messages = ContextEvent["messages"];

function quotePlan({ path, text }: Plan): string {
  return `<plan file=${JSON.stringify(path)}>\n\n${text.trimEnd()}\n\n</plan>`;
}

export function implementationPrompt(plan: Plan): string {
  return `Plan mode is off, and I have approved the plan below. Implement it. It replaces any earlier draft.\n\n${quotePlan(plan)}`;
}

/**
 * Puts the plan back after a compaction summary, unless the messages still hold it.
 * Doing this for each request covers a compaction in the middle of a run, and a resumed session, alike.
 */
export async function restorePlan(messages: Messages, state: ModeState): Promise<Messages | undefined> {
  const index = messages.findLastIndex(({ role }) => role === "compactionSummary");
  const summary = messages[index];
  if (!summary) return undefined;
  const draft = state.planning && state.draft ? await readPlan(state.draft).catch(() => undefined) : undefined;
  const plan = draft ?? state.approved;
  if (!plan) return undefined;
  const quoted = quotePlan(plan);
  if (messages.some((message) => textOf(message).includes(quoted))) return undefined;
  const lead = draft
    ? "This is the latest draft of the plan. The user has not approved it."
    : "This is the plan that the user approved earlier. Some or all of it may be done.";
  return messages.toSpliced(index + 1, 0, {
    role: "custom",
    customType: "pi-plan:plan",
    content: `${lead}\n\n${quoted}`,
    display: false,
    timestamp: summary.timestamp,
  });
}

function textOf(message: Messages[number]): string {
  if (message.role !== "user") return "";
  const { content } = message;
  return typeof content === "string"
    ? content
    : content.map((part) => (part.type === "text" ? part.text : "")).join("");
}
