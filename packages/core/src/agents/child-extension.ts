// Loaded into every child agent, for what Pi's command line cannot do: take any text as the prompt, limit the turns,
// demand an answer in a schema, call the parent's tools, and mark what children share. It imports little, since each
// child pays at start-up.
import { type ToolCall, validateToolArguments } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { withoutFillers } from "../entry/index.ts";
import { withBreakpointAfter, withResponsesBreakpointAfter } from "./breakpoint.ts";
import type { AnswerTool, Assignment, ParentCall, ParentReply } from "./job.ts";

interface Schema {
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

export default function childAgent(pi: ExtensionAPI): void {
  let unpacked = false;
  pi.on("input", ({ text }) => {
    if (unpacked) return undefined;
    unpacked = true;
    const { prompt, sharedLength, maxTurns, answerTools, answerWith, parentTools } = JSON.parse(text) as Assignment;
    for (const tool of answerTools) pi.registerTool(answerDefinition(tool, answerWith));
    for (const tool of parentTools) pi.registerTool(parentDefinition(tool));
    limitTurns(pi, maxTurns, answerWith);
    const shared = prompt.slice(0, sharedLength);
    if (shared) markForCache(pi, shared);
    // Pi goes on to expand a prompt that begins with the name of a template or skill.
    const [firstWord] = prompt.split(/\s/, 1);
    const expands = pi.getCommands().some(({ name, source }) => source !== "extension" && firstWord === `/${name}`);
    return { action: "transform", text: expands ? `\n${prompt}` : prompt };
  });
}

function markForCache(pi: ExtensionAPI, shared: string): void {
  pi.on("before_provider_request", ({ payload }, { model }) => {
    const support = (model?.compat ?? {}) as { supportsExplicitPromptCacheMode?: boolean };
    const withBreakpoint = support.supportsExplicitPromptCacheMode ? withResponsesBreakpointAfter : withBreakpointAfter;
    return withBreakpoint(shared, payload);
  });
}

function answerDefinition(tool: AnswerTool, answerWith: string | undefined): ToolDefinition {
  const { checkedAgainst, ...declared } = tool;
  const { name, parameters } = declared;
  return {
    ...declared,
    label: name,
    prepareArguments: (input) => {
      // Before the arguments are checked, or the model would be told to mend a call that it must not make.
      if (name !== answerWith) throw new Error(`${name} is for agents with another job. Call ${answerWith}.`);
      const answer = withEnumsInLowerCase(withoutFillers(input, parameters), parameters) as ToolCall["arguments"];
      const call: ToolCall = { type: "toolCall", id: "", name, arguments: answer };
      return checkedAgainst ? validateToolArguments({ ...declared, parameters: checkedAgainst }, call) : answer;
    },
    execute: async (_id, details) => ({ content: [{ type: "text", text: "Received." }], details, terminate: true }),
  };
}

function parentDefinition(tool: Assignment["parentTools"][number]): ToolDefinition {
  return {
    ...tool,
    label: tool.name,
    prepareArguments: (input) => withoutFillers(input, tool.parameters),
    execute: async (id, input) => {
      const { text, isError } = await askParent({ id, name: tool.name, input });
      if (isError) throw new Error(text);
      return { content: [{ type: "text", text }], details: undefined };
    },
  };
}

// A listener keeps the process alive, so there is one only while a call waits.
function askParent(call: ParentCall): Promise<ParentReply> {
  return new Promise((resolve) => {
    const listen = (reply: ParentReply): void => {
      if (reply.id !== call.id) return;
      process.off("message", listen);
      resolve(reply);
    };
    process.on("message", listen);
    process.send?.(call);
  });
}

function withEnumsInLowerCase(value: unknown, schema: Schema | undefined): unknown {
  if (typeof value === "string") return schema?.enum ? value.trim().toLowerCase() : value;
  if (Array.isArray(value)) return value.map((item) => withEnumsInLowerCase(item, schema?.items));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, withEnumsInLowerCase(field, schema?.properties?.[key])]),
  );
}

function limitTurns(pi: ExtensionAPI, maxTurns: number, answerTool: string | undefined): void {
  const howToAnswer = answerTool ? `Call ${answerTool}` : "Give your answer";
  let turnsLeft = Math.max(maxTurns, 1);
  let mayRemind = answerTool !== undefined;

  pi.on("tool_result", ({ content, parentToolCallId, toolName }) => {
    if (turnsLeft !== 2 || parentToolCallId || toolName === answerTool) return undefined;
    return { content: [...content, { type: "text", text: `\n[Your next turn is your last. ${howToAnswer} in it.]` }] };
  });
  pi.on("turn_end", ({ message, toolResults }, ctx) => {
    // Pi may retry after an error, which is no turn of the model's.
    if (message.role !== "assistant" || message.stopReason === "error" || message.stopReason === "aborted") return;
    turnsLeft--;
    if (toolResults.some(({ toolName, isError }) => toolName === answerTool && !isError)) mayRemind = false;
    if (turnsLeft <= 0 && toolResults.length > 0) ctx.abort();
    if (turnsLeft > 0 && toolResults.length === 0 && mayRemind) {
      mayRemind = false;
      const content = `Nobody reads your prose. ${howToAnswer} now with your result.`;
      pi.sendMessage({ customType: "reminder", content, display: false }, { deliverAs: "followUp" });
    }
  });
}
