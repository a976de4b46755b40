// Another package's sub-agents are processes or sessions of their own, which this gate does not see.
// Pi has no field that marks such a tool, so it is known by its signs. A false match costs only a repeated question.
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "pi-workbench-core/protocol";
import type { Objection } from "./ruling.ts";

const TOOL_NAME = /(?:^|_)(?:(?:sub)?agents?|subtasks?|delegate|spawn|swarm|crew|teammates?)(?:_|$)|^task$/;
const PARAMETER_NAME = /^(?:sub_?)?agents?(?:_(?:type|name|id))?$/;
const DESCRIPTION = /\bsub[- ]?agents?\b|\b(?:child|another|new|background|separate) (?:pi )?agents?\b/i;

export const SUB_AGENT_OBJECTION: Objection = {
  action: "confirm",
  reason: "it looks like a sub-agent tool, whose children run outside plan mode and can write to your files",
  asksEveryTime: true,
};

export function startsAgents({ toolName, input }: ToolCall, tool: ToolInfo | undefined): boolean {
  const { properties } = (tool?.parameters ?? {}) as { properties?: object };
  const parameterNames = Object.keys({ ...properties, ...input });
  return (
    TOOL_NAME.test(snakeCase(toolName)) ||
    parameterNames.some((name) => PARAMETER_NAME.test(snakeCase(name))) ||
    DESCRIPTION.test(tool?.description ?? "")
  );
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[-.]/g, "_").toLowerCase();
}
