import type { Part, RequestMessage, RequestView, Wire } from "./script.ts";

/** The unit in which a provider caches a request. */
export interface Block {
  value: unknown;
  /** Set on reasoning that is sent back. */
  signature?: string;
  breakpoint?: boolean;
}

export interface Answer {
  parts: Part[];
  /** Makes ids unique within one server. */
  turn: number;
  model: string;
  tokens: Wire["tokens"];
  bodyBytes: number;
  /** Issues the signature for the reasoning in `parts[index]`. */
  sign(index: number): string;
}

/** One wire format: how to read its requests, how to stream an answer, and the rules of those who speak it. */
export interface Format<Body = never> {
  path: RegExp;
  cache: "breakpoints" | "automatic";
  /** Whether reasoning is dropped once anything before it has changed. */
  bindsReasoning: boolean;
  view(body: Body, url: string): RequestView;
  blocks(body: Body): Block[];
  refusal?(body: Body): string | undefined;
  /** The whole event stream. */
  stream(answer: Answer): string;
}

export function eventStream(events: object[]): string {
  const nameOf = (event: object): string => ("type" in event ? `event: ${event.type}\n` : "");
  return events.map((event) => `${nameOf(event)}data: ${JSON.stringify(event)}\n\n`).join("");
}

export function callMessage(id: string, name: string, json: string): RequestMessage {
  return { role: "assistant", tool_calls: [{ id, function: { name, arguments: json } }] };
}

/** Joins each run of assistant messages, since other formats send one reply as several pieces. */
export function joinReplies(pieces: RequestMessage[]): RequestMessage[] {
  const messages: RequestMessage[] = [];
  for (const piece of pieces) {
    const reply = messages.at(-1);
    if (piece.role !== "assistant" || reply?.role !== "assistant") {
      messages.push({ ...piece });
      continue;
    }
    if (piece.content) reply.content = `${reply.content ?? ""}${piece.content}`;
    if (piece.reasoning_content) reply.reasoning_content = (reply.reasoning_content ?? "") + piece.reasoning_content;
    if (piece.tool_calls) reply.tool_calls = [...(reply.tool_calls ?? []), ...piece.tool_calls];
  }
  return messages;
}
