import { serve } from "./loopback.ts";
import { anthropicEvents } from "./model-anthropic.ts";
import { responsesEvents } from "./model-responses.ts";

export interface ScriptedCall {
  tool: string;
  args?: unknown;
}

/** Reasoning, signed where the format signs it. */
export interface ScriptedThought {
  thinking: string;
}

export type Part = string | ScriptedCall | ScriptedThought;

/** The wire formats that the scripted model speaks. Only in the first are requests a `ModelRequest`. */
export type ModelApi = "openai-completions" | "openai-responses" | "anthropic-messages";

/** One answer of the model: text, a tool call, several of those at once, or an HTTP error. */
export type Step = string | ScriptedCall | Part[] | { status: number; message: string };

export interface RequestMessage {
  role: string;
  content?: string | { type: string; text?: string }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

/** A request body in the OpenAI Completions format. */
export interface ModelRequest {
  model: string;
  messages: RequestMessage[];
  tools?: { function: { name: string; description: string; parameters: unknown } }[];
  reasoning_effort?: string;
}

/** A step for each request in turn, or a function, which suits child agents that share the server. Past its end: "done". */
export type Script =
  | (Step | ((request: ModelRequest) => Step | Promise<Step>))[]
  | ((request: ModelRequest, index: number) => Step | undefined | Promise<Step | undefined>);

export interface ScriptedModel {
  baseUrl: string;
  requests: ModelRequest[];
}

export function messageText(message: RequestMessage | undefined): string {
  const content = message?.content ?? "";
  return typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
}

export async function startModel(script: Script = [], api: ModelApi = "openai-completions"): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const origin = await serve(async (_request, body, response) => {
    const request: ModelRequest = JSON.parse(body.toString());
    const index = requests.push(request) - 1;
    const entry = typeof script === "function" ? await script(request, index) : script[index];
    const step = (typeof entry === "function" ? await entry(request) : entry) ?? "done";
    if (typeof step === "object" && "status" in step) {
      response.writeHead(step.status).end(JSON.stringify({ error: { message: step.message } }));
      return;
    }
    const [parts, inputTokens] = [[step].flat(), Math.ceil(body.length / 4)];
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (api !== "openai-completions") {
      const events = (api === "openai-responses" ? responsesEvents : anthropicEvents)(parts, index, inputTokens);
      response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
      return;
    }
    const events = completionChunks(parts, index, inputTokens).map((chunk) =>
      JSON.stringify({ id: `r${index}`, object: "chat.completion.chunk", model: request.model, ...chunk }),
    );
    response.end([...events, "[DONE]"].map((event) => `data: ${event}\n\n`).join(""));
  });
  return { baseUrl: api === "anthropic-messages" ? origin : `${origin}/v1`, requests };
}

function completionChunks(parts: Part[], turn: number, inputTokens: number): object[] {
  const texts = parts.flatMap((part): object[] => {
    if (typeof part === "string") return [{ content: part }];
    return "thinking" in part ? [{ reasoning_content: part.thinking }] : [];
  });
  const calls = parts
    .filter((part) => typeof part !== "string" && "tool" in part)
    .map(({ tool, args = {} }, index) => ({
      tool_calls: [
        {
          index,
          id: `call_${turn}_${index}`,
          type: "function",
          function: { name: tool, arguments: JSON.stringify(args) },
        },
      ],
    }));
  return [
    ...[...texts, ...calls].map((delta) => ({ choices: [{ index: 0, delta }] })),
    {
      choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: inputTokens, completion_tokens: 10, total_tokens: inputTokens + 10 },
    },
  ];
}
