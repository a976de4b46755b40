import { eventStream, type Format } from "./format.ts";
import { isCall, type Part, type RequestView } from "./script.ts";

/** OpenAI Completions, which gateways and local servers speak. */
export const completions: Format<RequestView> = {
  path: /\/chat\/completions/,
  cache: "automatic",
  bindsReasoning: false,
  view: (body) => ({ ...body }),
  blocks: ({ tools = [], messages }) => [...tools, ...messages].map((value) => ({ value })),
  stream: ({ parts, turn, model, bodyBytes }) => {
    const inputTokens = Math.ceil(bodyBytes / 4);
    const end = {
      choices: [{ index: 0, delta: {}, finish_reason: parts.some(isCall) ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: inputTokens, completion_tokens: 10, total_tokens: inputTokens + 10 },
    };
    const chunks = [...deltasOf(parts, turn).map((delta) => ({ choices: [{ index: 0, delta }] })), end];
    const events = chunks.map((chunk) => ({ id: `r${turn}`, object: "chat.completion.chunk", model, ...chunk }));
    return `${eventStream(events)}data: [DONE]\n\n`;
  },
};

function deltasOf(parts: Part[], turn: number): object[] {
  const texts = parts.flatMap((part): object[] => {
    if (typeof part === "string") return [{ content: part }];
    return "thinking" in part ? [{ reasoning_content: part.thinking }] : [];
  });
  const calls = parts.filter(isCall).map(({ tool, args = {} }, index) => {
    const call = { name: tool, arguments: JSON.stringify(args) };
    return { tool_calls: [{ index, id: `call_${turn}_${index}`, type: "function", function: call }] };
  });
  return [...texts, ...calls];
}
