import type { ContextEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { FileToolsSettings } from "../settings/schema.ts";

export type Message = ContextEvent["messages"][number];
export type Assistant = Extract<Message, { role: "assistant" }>;
export type CallRecordSetting = FileToolsSettings["write"]["callRecordInContext"];

/**
 * Where later requests hold a written file: in the result alone (`elided`), in the call alone (`shortened`), or in both.
 * It is chosen once and stored with the result, since a change to an earlier message spoils the cache and the reasoning.
 */
export type CallRecord = "elided" | "shortened" | "full";

export function chooseCallRecord(
  setting: CallRecordSetting,
  callId: string,
  branch: readonly SessionEntry[],
): CallRecord {
  const messages = branch.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const turn = messages
    .slice(messages.findLastIndex(({ role }) => role === "user") + 1)
    .filter((message) => message.role === "assistant");
  const own = turn.at(-1);
  // A script's call is in no message, and the script wants every line.
  if (setting === "full" || !own?.content.some((block) => block.type === "toolCall" && block.id === callId))
    return "full";
  const dropsReasoning = hasReasoning(own) || (turn.some(hasReasoning) && !keepsEarlierReasoning(own.model));
  // An elided result travels as a user message, and Copilot charges for a request that ends in one.
  const isCharged = own.provider === "github-copilot";
  const costsMore = isCharged || movesUpdate(messages.slice(0, messages.lastIndexOf(own)), own);
  return dropsReasoning || (costsMore && setting === "auto") ? "shortened" : "elided";
}

/**
 * Pi sends a change of the system prompt or of the effort directly before the next assistant message.
 * If eliding leaves nothing of that message, the change moves, and the request no longer begins with the last one.
 */
function movesUpdate(earlier: readonly Message[], own: Assistant): boolean {
  const remains = own.content.some((block) =>
    block.type === "toolCall" ? block.name !== "write" : block.type === "text" && block.text.trim(),
  );
  if (remains) return false;
  const previous = earlier.findLast((message) => message.role === "assistant");
  // The OpenAI API is told the effort before every answer, changed or not.
  if (own.api === "openai-responses" && own.providerThinkingLevel) return true;
  if (!previous) return earlier.filter(({ role }) => role === "system").length > 1;
  const since = earlier.slice(earlier.lastIndexOf(previous));
  return previous.providerThinkingLevel !== own.providerThinkingLevel || since.some(({ role }) => role === "system");
}

function hasReasoning({ content }: Assistant): boolean {
  return content.some((block) => block.type === "thinking" || (block.type === "toolCall" && block.thoughtSignature));
}

/** Most models forget a turn's reasoning at the next user message. Claude 5 and GPT-5.6 are the first known not to. */
function keepsEarlierReasoning(model: string): boolean {
  const [, family, major, minor = "0"] =
    /(claude|gpt)-(?:(?:opus|sonnet|haiku)-)?(\d)(?:[.-](\d))?\b/.exec(model) ?? [];
  return Number(`${major}.${minor}`) >= (family === "claude" ? 5 : 5.6);
}
