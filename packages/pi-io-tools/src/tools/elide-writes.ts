import type { ContextEvent } from "@earendil-works/pi-coding-agent";

type Message = ContextEvent["messages"][number];
type Assistant = Extract<Message, { role: "assistant" }>;
type ToolResult = Extract<Message, { role: "toolResult" }>;

const MARK = "[`write` call record elided; result is authoritative — no verification read needed]";

/**
 * Takes successful `write` calls out of a request, so that the model is not sent each file twice.
 * Every turn is judged on its own messages alone, which keeps an earlier request a prefix of a later one.
 */
export function elideWrites(messages: readonly Message[]): Message[] {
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
    result.push(...elideTurn(message, messages.slice(start, index)));
  }
  return result;
}

function elideTurn(assistant: Assistant, following: Message[]): Message[] {
  const calls = assistant.content.filter((block) => block.type === "toolCall");
  const results = following.filter((message) => message.role === "toolResult");
  const elided = calls.flatMap((call) => {
    const [result, ...others] = results.filter(({ toolCallId }) => toolCallId === call.id);
    const isUnique = others.length === 0 && calls.filter(({ id }) => id === call.id).length === 1;
    return call.name === "write" && isUnique && result && isAnchoredWrite(result) ? [result] : [];
  });
  const isElided = (id: string): boolean => elided.some(({ toolCallId }) => toolCallId === id);
  const content = assistant.content.filter((block) => block.type !== "toolCall" || !isElided(block.id));
  const didMore = content.some((block) => block.type === "toolCall" || (block.type === "text" && block.text.trim()));
  // Providers check signed reasoning against what follows it, so such a message stays or goes as a whole.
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

// A result of Pi's own `write`, from before this package was installed, does not hold the file.
function isAnchoredWrite({ toolName, isError, content }: ToolResult): boolean {
  const [first] = content;
  return toolName === "write" && !isError && first?.type === "text" && /^(?:Created|Replaced) /.test(first.text);
}

function transport({ content, timestamp }: ToolResult): Message {
  const marked = content.map((part, index) =>
    index === 0 && part.type === "text" ? { ...part, text: `${MARK}\n${part.text}` } : part,
  );
  return { role: "user", content: marked, timestamp };
}
