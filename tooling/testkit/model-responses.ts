import type { Part } from "./model.ts";

/** One answer as the stream events of OpenAI's Responses API. */
export function responsesEvents(parts: Part[], turn: number, inputTokens: number): { type: string }[] {
  const output = parts.map((part, index) => itemOf(part, `${turn}_${index}`));
  const usage = { input_tokens: inputTokens, output_tokens: 10, total_tokens: inputTokens + 10 };
  const items = output.flatMap((item, index) =>
    ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index: index, item })),
  );
  const start = { type: "response.created", response: { id: `resp_${turn}` } };
  const end = { type: "response.completed", response: { id: `resp_${turn}`, status: "completed", output, usage } };
  return [start, ...items, end];
}

function itemOf(part: Part, id: string): object {
  if (typeof part === "string") {
    return { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: part }] };
  }
  if ("thinking" in part) {
    const summary = [{ type: "summary_text", text: part.thinking }];
    return { type: "reasoning", id: `rs_${id}`, summary, encrypted_content: `encrypted_${id}` };
  }
  const call = { name: part.tool, arguments: JSON.stringify(part.args ?? {}) };
  return { type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, ...call };
}
