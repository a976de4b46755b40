import { type Answer, callMessage, eventStream, type Format, joinReplies } from "./format.ts";
import { isCall, messageText, type Part, type RequestMessage } from "./script.ts";

interface Tool {
  name: string;
  description: string;
  input_schema: unknown;
  strict?: boolean;
  defer_loading?: boolean;
  cache_control?: unknown;
}

type Content = { cache_control?: unknown } & (
  | { type: "text"; text: string }
  | { type: "image" }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "tool_use"; id: string; name: string; input: unknown }
  | { type: "tool_result"; tool_use_id: string; content: RequestMessage["content"] }
  | { type: "tool_addition"; tool: { definition: Tool } }
  | { type: "tool_removal"; tool: { name: string } }
);

interface Message {
  role: string;
  content: string | Content[];
  output_config?: { effort: string };
}

interface Body {
  model: string;
  tools?: Tool[];
  system?: Content[];
  messages: Message[];
  output_config?: { effort: string };
}

const MAX_STRICT_TOOLS = 20;
const MAX_STRICT_UNIONS = 16;

/** Anthropic Messages. */
export const anthropic: Format<Body> = {
  path: /\/messages/,
  cache: "breakpoints",
  bindsReasoning: true,
  view: (body) => ({
    model: body.model,
    messages: joinReplies(conversationOf(body).flatMap(viewOf)),
    tools: activeTools(body).map(({ name, description, input_schema: parameters, strict }) => ({
      function: { name, description, parameters, strict },
    })),
    reasoning_effort: (body.messages.findLast((message) => message.output_config) ?? body).output_config?.effort,
  }),
  blocks: (body) => {
    const tools = (body.tools ?? []).map(({ cache_control: mark, ...value }) => ({ value, breakpoint: Boolean(mark) }));
    const said = conversationOf(body).flatMap((message) =>
      contentOf(message).map(({ cache_control: mark, ...content }) => ({
        value: { role: message.role, ...content },
        signature: content.type === "thinking" ? content.signature : undefined,
        breakpoint: Boolean(mark),
      })),
    );
    return [...tools, ...said];
  },
  refusal: (body) => {
    const strict = activeTools(body).filter((tool) => tool.strict);
    if (strict.length > MAX_STRICT_TOOLS) return `Too many strict tools (${strict.length}).`;
    const unions = strict.reduce((sum, tool) => sum + unionsIn(tool.input_schema), 0);
    return unions > MAX_STRICT_UNIONS
      ? `Schemas contains too many parameters with union types (${unions}).`
      : undefined;
  },
  stream: (answer) => {
    const { parts, turn, model, tokens } = answer;
    const usage = {
      input_tokens: tokens.plain,
      cache_read_input_tokens: tokens.read,
      cache_creation_input_tokens: tokens.written,
      output_tokens: 10,
    };
    const blocks = parts.flatMap((part, index) => {
      const [block, ...deltas] = streamedBlock(part, index, answer);
      return [
        { type: "content_block_start", index, content_block: block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    });
    return eventStream([
      { type: "message_start", message: { id: `msg_${turn}`, role: "assistant", model, content: [], usage } },
      ...blocks,
      { type: "message_delta", delta: { stop_reason: parts.some(isCall) ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

function conversationOf({ system = [], messages }: Body): Message[] {
  return [{ role: "system", content: system }, ...messages];
}

function contentOf({ content }: Message): Content[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** The request's own list never changes on newer models: later tools come and go inside the conversation. */
function activeTools({ tools = [], messages }: Body): Tool[] {
  const active = new Map(tools.filter((tool) => !tool.defer_loading).map((tool) => [tool.name, tool]));
  for (const content of messages.flatMap(contentOf)) {
    if (content.type === "tool_addition") active.set(content.tool.definition.name, content.tool.definition);
    if (content.type === "tool_removal") active.delete(content.tool.name);
  }
  return [...active.values()];
}

/** Pi sends an optional parameter of a strict tool as a union with null. */
function unionsIn(schema: unknown): number {
  if (typeof schema !== "object" || schema === null) return 0;
  const isUnion = "anyOf" in schema || ("type" in schema && Array.isArray(schema.type));
  return Object.values(schema).reduce((sum: number, inner) => sum + unionsIn(inner), isUnion ? 1 : 0);
}

function viewOf(message: Message): RequestMessage[] {
  const { role } = message;
  const contents = contentOf(message);
  if (role === "assistant") return contents.flatMap(replyPiece);
  const results = contents
    .filter((content) => content.type === "tool_result")
    .map(({ tool_use_id, content }) => ({
      role: "tool",
      tool_call_id: tool_use_id,
      content: messageText({ role, content }),
    }));
  const said = contents.filter(({ type }) => type === "text" || type === "image");
  return said.length > 0 ? [...results, { role, content: said }] : results;
}

function replyPiece(content: Content): RequestMessage[] {
  if (content.type === "tool_use") return [callMessage(content.id, content.name, JSON.stringify(content.input))];
  if (content.type === "thinking") return [{ role: "assistant", reasoning_content: content.thinking }];
  return content.type === "text" ? [{ role: "assistant", content: content.text }] : [];
}

/** A block as it starts, then its deltas. */
function streamedBlock(part: Part, index: number, { turn, sign }: Answer): object[] {
  if (typeof part === "string") {
    return [
      { type: "text", text: "" },
      { type: "text_delta", text: part },
    ];
  }
  if ("thinking" in part) {
    return [
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: part.thinking },
      { type: "signature_delta", signature: sign(index) },
    ];
  }
  return [
    { type: "tool_use", id: `toolu_${turn}_${index}`, name: part.tool, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(part.args ?? {}) },
  ];
}
