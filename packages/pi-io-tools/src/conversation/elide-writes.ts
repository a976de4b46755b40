import type { Assistant, CallRecord, CallRecordSetting, Message } from "./call-record.ts";

type ToolResult = Extract<Message, { role: "toolResult" }>;

const MARK = "[`write` call record elided; result is authoritative — no verification read needed]";

/**
 * Takes out of a request the `write` calls whose results say so, so that the model is not sent each file twice.
 * Every turn is judged on its own messages alone, which keeps an earlier request a prefix of a later one.
 */
export function elideWrites(messages: readonly Message[], setting: CallRecordSetting): Message[] {
  const result: Message[] = [];
  for (let index = 0; index < messages.length; ) {
    const message = messages[index++] as Message;
    if (message.role !== "assistant") {
      result.push(message);
      continue;
    }
    const start = index;
    while (messages[index]?.role === "toolResult" || messages[index]?.role === "system") index++;
    // A system message after the last result belongs to whatever comes next.
    while (index > start && messages[index - 1]?.role !== "toolResult") index--;
    result.push(...elideTurn(message, messages.slice(start, index), setting));
  }
  return result;
}

function elideTurn(assistant: Assistant, following: Message[], setting: CallRecordSetting): Message[] {
  const calls = assistant.content.filter((block) => block.type === "toolCall");
  const results = following.filter((message) => message.role === "toolResult");
  const elided = calls.flatMap((call) => {
    const [result, ...others] = results.filter(({ toolCallId }) => toolCallId === call.id);
    const isUnique = others.length === 0 && calls.filter(({ id }) => id === call.id).length === 1;
    return call.name === "write" && isUnique && result && standsAlone(result, setting) ? [result] : [];
  });
  const isElided = (id: string): boolean => elided.some(({ toolCallId }) => toolCallId === id);
  const content = assistant.content.filter((block) => block.type !== "toolCall" || !isElided(block.id));
  const didMore = content.some((block) => block.type === "toolCall" || (block.type === "text" && block.text.trim()));
  // Only a write of version 0.1 is elided beside reasoning. Signed reasoning then stayed or went with its whole message.
  const isSigned = assistant.content.some((block) =>
    block.type === "thinking"
      ? block.thinkingSignature || block.redacted
      : block.type === "toolCall" && block.thoughtSignature,
  );
  if (elided.length === 0 || (isSigned && didMore)) return [assistant, ...following];
  return [
    ...(didMore ? [{ ...assistant, content }] : []),
    ...following.filter((message) => message.role !== "toolResult" || !isElided(message.toolCallId)),
    ...elided.map(transport),
  ];
}

function standsAlone({ toolName, isError, content, details }: ToolResult, setting: CallRecordSetting): boolean {
  const [first] = content;
  // A result that another `write` gave, or that another extension rewrote, may not hold the file.
  const holdsFile =
    first?.type === "text" && /^(?:Created|Replaced) (?:.+\n)+\n[\d[]|^\w+ .* \(0 bytes/.test(first.text);
  if (toolName !== "write" || isError || !holdsFile) return false;
  const { callRecord } = (details ?? {}) as { callRecord?: CallRecord };
  // Version 0.1 stored no choice. Its sessions go on in the shape in which they were sent.
  return callRecord ? callRecord === "elided" : setting !== "full";
}

function transport({ content, timestamp }: ToolResult): Message {
  const marked = content.map((part, index) =>
    index === 0 && part.type === "text" ? { ...part, text: `${MARK}\n${part.text}` } : part,
  );
  return { role: "user", content: marked, timestamp };
}
