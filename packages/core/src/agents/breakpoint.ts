// Claude writes its cache only up to a marked block, and Pi marks only the tools, the system prompt and the last block.
// GPT does the same from 5.6 on, and by itself marks one block of a request.

interface Block {
  type?: string;
  text?: string;
  /** The mark in Anthropic's format, which gateways also take in OpenAI's. */
  cache_control?: object;
  /** Bedrock's mark, a block of its own. */
  cachePoint?: object;
  /** The mark in OpenAI Responses. */
  prompt_cache_breakpoint?: object;
}

type Content = string | Block[] | null | undefined;

interface Payload {
  tools?: Block[];
  system?: Content;
  messages?: { content?: Content }[];
}

interface ResponsesPayload {
  input?: { content?: Content }[];
  prompt_cache_options?: { mode?: string };
}

const MAX_BREAKPOINTS = 4;

/** A provider's request in which `shared` ends a marked block. Undefined where Pi marks nothing, so neither may we. */
export function withBreakpointAfter(shared: string, original: unknown): Payload | undefined {
  const mark = blocksOf(original as Payload).findLast(isMarked);
  if (!mark) return undefined;

  const payload = structuredClone(original) as Payload;
  const message = payload.messages?.find(({ content }) => holds(content, shared));
  if (!message) return undefined;
  message.content = asBlocks(message.content).flatMap((block) => splitAfter(shared, block, mark));

  // A subscription's request already has four. The earliest is worth least, as every later one covers it.
  const surplus = blocksOf(payload).filter(isMarked).slice(0, -MAX_BREAKPOINTS);
  for (const block of surplus) delete block.cache_control;
  return payload;
}

/** The same in OpenAI Responses, for a model that takes such marks. Others refuse the request. */
export function withResponsesBreakpointAfter(shared: string, original: unknown): ResponsesPayload | undefined {
  const payload = structuredClone(original) as ResponsesPayload;
  // This is how Pi switches the cache off.
  if (payload.prompt_cache_options?.mode === "explicit") return undefined;
  const mark = { prompt_cache_breakpoint: { mode: "explicit" } };
  const message = payload.input?.find(({ content }) => holds(content, shared));
  if (!Array.isArray(message?.content)) return undefined;
  message.content = message.content.flatMap((block) => splitAfter(shared, block, mark));
  return payload;
}

function splitAfter(shared: string, block: Block, mark: Block): Block[] {
  const { cache_control, cachePoint, prompt_cache_breakpoint } = mark;
  const text = block.text ?? "";
  const start = text.indexOf(shared);
  const end = start + shared.length;
  // The provider refuses a blank block.
  if (start < 0 || text.slice(end).trim() === "") return [block];
  const head = { ...block, text: text.slice(0, end) };
  const tail = { ...block, text: text.slice(end) };
  if (prompt_cache_breakpoint) return [{ ...head, prompt_cache_breakpoint }, tail];
  return cachePoint ? [head, { cachePoint }, tail] : [{ ...head, cache_control }, tail];
}

function holds(content: Content, shared: string): boolean {
  return asBlocks(content).some(({ text }) => text?.includes(shared));
}

function blocksOf({ tools, system, messages = [] }: Payload): Block[] {
  return [tools, system, ...messages.map(({ content }) => content)].flatMap(asBlocks);
}

function asBlocks(content: Content): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

function isMarked(block: Block): boolean {
  return block.cache_control !== undefined || block.cachePoint !== undefined;
}
