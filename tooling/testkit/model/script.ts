export interface ScriptedCall {
  tool: string;
  args?: unknown;
}

/** Reasoning, signed where the format signs it. */
export interface ScriptedThought {
  thinking: string;
}

export type Part = string | ScriptedCall | ScriptedThought;

/** One answer of the model: text, a tool call, several of those at once, or an HTTP error. */
export type Step = string | ScriptedCall | Part[] | { status: number; message: string };

export interface RequestMessage {
  role: string;
  content?: string | { type: string; text?: string }[] | null;
  reasoning_content?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface RequestTool {
  function: { name: string; description: string; parameters: unknown; strict?: boolean | null };
}

/** A request in the shape of OpenAI Completions, whichever format it came in. */
export interface RequestView {
  model: string;
  messages: RequestMessage[];
  tools?: RequestTool[];
  reasoning_effort?: string;
}

export interface ModelRequest extends RequestView {
  /** Not enumerable, so that comparing or serialising a request leaves it out. */
  wire: Wire;
}

/** A request as it was sent, and what the provider's rules make of it. */
export interface Wire {
  headers: Record<string, string | string[] | undefined>;
  body: unknown;
  /** Tools, system prompt and conversation in the order in which they are cached, each as JSON without cache marks. */
  blocks: string[];
  /** Input tokens, at four characters each: read from the cache, written to it, and neither. */
  tokens: { read: number; written: number; plain: number };
  /** The first `cachedBlocks` were read from the cache, and those from there to `writtenBlocks` were written to it. */
  cachedBlocks: number;
  writtenBlocks: number;
  /** Signatures: those sent back, those among them that the provider would drop, and those in the answer. */
  reasoning: { replayed: string[]; dropped: string[]; issued: string[] };
  /** Whether Copilot would charge for it. */
  charged: boolean;
  /** Why the provider answered 400. Such a request takes no step of the script. */
  refusal?: string;
}

/** A step for each request in turn, or a function, which suits child agents that share the server. Past its end: "done". */
export type Script =
  | (Step | ((request: ModelRequest) => Step | Promise<Step>))[]
  | ((request: ModelRequest, index: number) => Step | undefined | Promise<Step | undefined>);

export function isCall(part: Part): part is ScriptedCall {
  return typeof part !== "string" && "tool" in part;
}

export function messageText(message: RequestMessage | undefined): string {
  const content = message?.content ?? "";
  return typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
}
