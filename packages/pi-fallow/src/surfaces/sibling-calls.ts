import { isDeepStrictEqual } from "node:util";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Value } from "typebox/value";
import { buildRequest } from "../commands/request.ts";
import type { LoadedReport } from "../reports/store.ts";
import { analyse } from "../runner/analyse.ts";
import type { Invocation } from "../session.ts";
import { PARAMETERS, prepareArguments, TOOL_NAME, type ToolInput, writes } from "../tool.ts";

/** A call of the tool, as Pi makes it. */
export interface ModelCall {
  id: string;
  input: ToolInput;
}

interface StoredCall {
  id: string;
  name: string;
  arguments: unknown;
}

const READING_TOOLS = new Set(["read", "grep", "find", "ls", "search", "refs", "repo_state"]);
// Another extension may yet block the call, so one that names a folder or a file of settings waits for its turn.
const LOOKS_ELSEWHERE = /^(?:--root|--config|-r|-c)/;

// Not by ID, since some providers use an ID again in a later message.
const startedEarly = new WeakMap<StoredCall, { input: ToolInput; analysis: Promise<LoadedReport> }>();

/**
 * Pi runs this tool's calls one by one, for the sake of `fix-apply`. Analyses with nothing between them that could
 * write need not wait, so the first starts the others, and each is picked up if Pi goes on to make that very call.
 */
export function analyseWithSiblings(
  invocation: Invocation,
  call: ModelCall,
  signal?: AbortSignal,
): Promise<LoadedReport> {
  const { session, ctx } = invocation;
  const start = async ({ command, args = [], timeoutSecs }: ToolInput): Promise<LoadedReport> =>
    analyse(session.runner, await buildRequest({ command, args }, ctx.cwd), { signal, timeoutSecs });
  const [stored, ...later] = callsFrom(ctx, call.id);
  const early = stored && startedEarly.get(stored);
  if (stored) startedEarly.delete(stored);
  const own = early && isDeepStrictEqual(early.input, call.input) ? early.analysis : start(call.input);
  if (writes(call.input.command)) return own;

  for (const sibling of later) {
    if (READING_TOOLS.has(sibling.name) || startedEarly.has(sibling)) continue;
    const input = sibling.name === TOOL_NAME && prepareArguments(sibling.arguments);
    if (!Value.Check(PARAMETERS, input) || writes(input.command)) break;
    if (input.command === "page" || input.args?.some((word) => LOOKS_ELSEWHERE.test(word))) continue;
    const analysis = start(input);
    // A failure is reported by the call that picks it up.
    analysis.catch(() => {});
    startedEarly.set(sibling, { input, analysis });
  }
  return own;
}

/** The call `id` of the latest answer, and those after it. None for a call that a script made. */
function callsFrom({ sessionManager }: ExtensionContext, id: string): StoredCall[] {
  const messages = sessionManager.getBranch().flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const answer = messages.findLast((message) => message.role === "assistant");
  const calls = answer?.content.filter((part) => part.type === "toolCall") ?? [];
  const index = calls.findIndex((call) => call.id === id);
  return index < 0 ? [] : calls.slice(index);
}
