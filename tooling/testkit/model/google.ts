import { callMessage, eventStream, type Format, joinReplies } from "./format.ts";
import { isCall, type Part, type RequestMessage } from "./script.ts";

interface GooglePart {
  text?: string;
  thought?: boolean;
  thoughtSignature?: string;
  functionCall?: { id?: string; name: string; args: unknown };
  functionResponse?: { id?: string; response: { output?: string; error?: string } };
}

interface Content {
  role: string;
  parts: GooglePart[];
}

interface Body {
  systemInstruction?: Content;
  tools?: { functionDeclarations: { name: string; description: string; parametersJsonSchema: unknown }[] }[];
  contents: Content[];
  generationConfig?: { thinkingConfig?: { thinkingLevel?: string } };
}

/** Google's Generative AI format. It signs a reply's first call, or else its last part, and not the thought itself. */
export const google: Format<Body> = {
  path: /:streamGenerateContent/,
  cache: "automatic",
  bindsReasoning: false,
  view: (body, url) => ({
    model: /models\/([^:]+):/.exec(url)?.[1] ?? "",
    messages: joinReplies(conversationOf(body).flatMap(viewOf)),
    tools: (body.tools ?? [])
      .flatMap((tool) => tool.functionDeclarations)
      .map(({ name, description, parametersJsonSchema: parameters }) => ({
        function: { name, description, parameters },
      })),
    reasoning_effort: body.generationConfig?.thinkingConfig?.thinkingLevel?.toLowerCase(),
  }),
  blocks: (body) => [
    ...(body.tools ?? []).map((value) => ({ value })),
    ...conversationOf(body).flatMap(({ role, parts }) =>
      parts.map((part) => ({ value: { role, ...part }, signature: part.thoughtSignature })),
    ),
  ],
  stream: ({ parts, tokens, sign }) => {
    const signed = parts.some(isCall) ? parts.findIndex(isCall) : parts.length - 1;
    const content = {
      role: "model",
      parts: parts.map((part, index) => ({
        ...partOf(part),
        thoughtSignature: index === signed ? sign(index) : undefined,
      })),
    };
    const inputTokens = tokens.read + tokens.plain;
    const usageMetadata = {
      promptTokenCount: inputTokens,
      cachedContentTokenCount: tokens.read,
      candidatesTokenCount: 10,
      totalTokenCount: inputTokens + 10,
    };
    return eventStream([{ candidates: [{ content, finishReason: "STOP" }], usageMetadata }]);
  },
};

function conversationOf({ systemInstruction, contents }: Body): Content[] {
  return [{ role: "system", parts: systemInstruction?.parts ?? [] }, ...contents];
}

function viewOf({ role, parts }: Content): RequestMessage[] {
  if (role === "model") return parts.map(replyPiece);
  const results = parts.flatMap(({ functionResponse: result }) =>
    result ? [{ role: "tool", tool_call_id: result.id, content: result.response.output ?? result.response.error }] : [],
  );
  const said = parts
    .filter((part) => !part.functionResponse)
    .map(({ text }) => ({ type: text === undefined ? "image" : "text", text }));
  return said.length > 0 ? [...results, { role, content: said }] : results;
}

function replyPiece({ functionCall: call, thought, text }: GooglePart): RequestMessage {
  if (call) return callMessage(call.id ?? "", call.name, JSON.stringify(call.args));
  return thought ? { role: "assistant", reasoning_content: text } : { role: "assistant", content: text };
}

function partOf(part: Part): GooglePart {
  if (typeof part === "string") return { text: part };
  if ("thinking" in part) return { text: part.thinking, thought: true };
  return { functionCall: { name: part.tool, args: part.args ?? {} } };
}
