import type { Part } from "./model.ts";

/** One answer as the stream events of Anthropic's Messages API. */
export function anthropicEvents(parts: Part[], turn: number, inputTokens: number): { type: string }[] {
  const usage = { input_tokens: inputTokens, output_tokens: 10 };
  const blocks = parts.flatMap((part, index) => {
    const [block, ...deltas] = blockOf(part, `${turn}_${index}`);
    return [
      { type: "content_block_start", index, content_block: block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  const callsTool = parts.some((part) => typeof part !== "string" && "tool" in part);
  const start = { type: "message_start", message: { id: `msg_${turn}`, role: "assistant", content: [], usage } };
  const end = { type: "message_delta", delta: { stop_reason: callsTool ? "tool_use" : "end_turn" }, usage };
  return [start, ...blocks, end, { type: "message_stop" }];
}

/** A block as it starts, then its deltas. */
function blockOf(part: Part, id: string): object[] {
  if (typeof part === "string")
    return [
      { type: "text", text: "" },
      { type: "text_delta", text: part },
    ];
  if ("thinking" in part) {
    return [
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: part.thinking },
      { type: "signature_delta", signature: `signature_${id}` },
    ];
  }
  return [
    { type: "tool_use", id: `toolu_${id}`, name: part.tool, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(part.args ?? {}) },
  ];
}
