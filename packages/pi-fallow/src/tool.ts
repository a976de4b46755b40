import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import type { CallEffect, ToolCall } from "pi-workbench-core/protocol";
import { type Static, Type } from "typebox";
import { COMMAND_NAMES, type CommandName, findCommand } from "./commands/registry.ts";

const NAME = "fallow_run";

// A plain `enum`, because some providers reject the `anyOf` that a union becomes.
const parameters = Type.Object({
  command: Type.Unsafe<CommandName>({ type: "string", enum: COMMAND_NAMES }),
  args: Type.Optional(Type.Array(Type.String())),
  detail: Type.Optional(
    Type.Unsafe<"summary" | "findings" | "raw">({ type: "string", enum: ["summary", "findings", "raw"] }),
  ),
  timeoutSecs: Type.Optional(Type.Number()),
});

export type ToolInput = Static<typeof parameters>;

type Tool = ToolDefinition<typeof parameters>;

export function createTool(execute: Tool["execute"]): Tool {
  return {
    name: NAME,
    label: "Fallow",
    description:
      'Static analysis of JS/TS. issues: whole project; pr: what this branch introduced. args are Fallow CLI tokens, e.g. ["--changed-since","main"], ["--file","a.ts"] (inspect), ["a.ts:name"] (trace-export). Locations are path:LINE:HASH; LINE:HASH is an edit anchor. Only fix-apply writes.',
    promptSnippet: "Find dead code, duplication, complexity and security candidates",
    promptGuidelines: [
      "With fallow_run, inspect or trace before deleting; incomplete type-aware evidence is only advisory. Run fix-preview before fix-apply, change only what was asked, and keep detail raw for diagnosis.",
    ],
    parameters,
    execute,
    renderCall: ({ command, args }, theme) => {
      const words = [command, ...(Array.isArray(args) ? args : [])].join(" ").replace(/\p{C}/gu, " ");
      return new Text(`${theme.fg("toolTitle", theme.bold("fallow"))} ${theme.fg("accent", words)}`, 0, 0);
    },
  };
}

/** The allowlist leaves the command alone to decide whether a call writes. */
export function effectOf({ toolName, input }: ToolCall): CallEffect | undefined {
  if (toolName !== NAME) return undefined;
  const spec = findCommand(input.command);
  if (!spec) return { effect: "unknown", reason: "it names no Fallow command that is known" };
  return spec.writes ? { effect: "write", reason: "fix-apply edits the project's files" } : { effect: "read" };
}
