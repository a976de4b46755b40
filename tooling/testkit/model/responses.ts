import { type Answer, callMessage, eventStream, type Format, joinReplies } from "./format.ts";
import { messageText, type Part, type RequestMessage, type RequestTool } from "./script.ts";

type Tool = RequestTool["function"];

type Item =
  | { type?: "message"; role: string; content: RequestMessage["content"] }
  | { type: "reasoning"; summary: { text: string }[]; encrypted_content: string }
  | { type: "function_call"; call_id: string; name: string; arguments: string }
  | { type: "function_call_output"; call_id: string; output: RequestMessage["content"] }
  | { type: "additional_tools" | "tool_search_output"; tools: Tool[] }
  | { type: "configuration_update"; reasoning: { effort: string } };

interface Body {
  model: string;
  instructions?: string;
  tools?: Tool[];
  input: Item[];
  reasoning?: { effort: string };
}

const REMOVAL_NOTICE = /^The following tools are no longer available.*((?:\n- .+)+)/m;

/** OpenAI Responses, which Codex and Copilot speak too. */
export const responses: Format<Body> = {
  path: /\/responses/,
  cache: "automatic",
  bindsReasoning: true,
  view: (body) => ({
    model: body.model,
    messages: joinReplies(conversationOf(body).flatMap(viewOf)),
    tools: activeTools(body).map((tool) => ({ function: tool })),
    reasoning_effort: (body.input.findLast((item) => item.type === "configuration_update") ?? body).reasoning?.effort,
  }),
  blocks: (body) => [
    ...(body.tools ?? []).map((value) => ({ value })),
    ...conversationOf(body).map((value) => ({
      value,
      signature: value.type === "reasoning" ? value.encrypted_content : undefined,
    })),
  ],
  stream: (answer) => {
    const { parts, turn, tokens } = answer;
    const output = parts.map((part, index) => itemOf(part, index, answer));
    const inputTokens = tokens.read + tokens.plain;
    const usage = {
      input_tokens: inputTokens,
      input_tokens_details: { cached_tokens: tokens.read },
      output_tokens: 10,
      total_tokens: inputTokens + 10,
    };
    const items = output.flatMap((item, index) =>
      ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index: index, item })),
    );
    return eventStream([
      { type: "response.created", response: { id: `resp_${turn}` } },
      ...items,
      { type: "response.completed", response: { id: `resp_${turn}`, status: "completed", output, usage } },
    ]);
  },
};

function conversationOf({ instructions, input }: Body): Item[] {
  return instructions ? [{ role: "system", content: instructions }, ...input] : input;
}

/** The format can add a tool inside the conversation but not remove one, so Pi announces a removal in words. */
function activeTools({ tools = [], input }: Body): Tool[] {
  const active = new Map(tools.map((tool) => [tool.name, tool]));
  for (const item of input) {
    if ("tools" in item) for (const tool of item.tools) active.set(tool.name, tool);
    if (!("content" in item) || item.role !== "developer") continue;
    const removed = REMOVAL_NOTICE.exec(messageText(item))?.[1]?.split("\n- ") ?? [];
    for (const name of removed) active.delete(name);
  }
  return [...active.values()];
}

function viewOf(item: Item): RequestMessage[] {
  switch (item.type) {
    case "reasoning":
      return [{ role: "assistant", reasoning_content: item.summary.map(({ text }) => text).join("") }];
    case "function_call":
      return [callMessage(item.call_id, item.name, item.arguments)];
    case "function_call_output":
      return [
        { role: "tool", tool_call_id: item.call_id, content: messageText({ role: "tool", content: item.output }) },
      ];
    case "message":
    case undefined:
      if (item.role === "assistant") return [{ role: item.role, content: messageText(item) }];
      return [{ role: item.role === "developer" ? "system" : item.role, content: item.content }];
    default:
      return [];
  }
}

function itemOf(part: Part, index: number, { turn, sign }: Answer): object {
  const id = `${turn}_${index}`;
  if (typeof part === "string") {
    return { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: part }] };
  }
  if ("thinking" in part) {
    const summary = [{ type: "summary_text", text: part.thinking }];
    return { type: "reasoning", id: `rs_${id}`, summary, encrypted_content: sign(index) };
  }
  const call = { name: part.tool, arguments: JSON.stringify(part.args ?? {}) };
  return { type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, status: "completed", ...call };
}
