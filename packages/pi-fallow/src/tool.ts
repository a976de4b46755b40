// Loaded at every start of Pi, where each further file has a cost, so it imports nothing of this package.
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { withoutFillers } from "pi-workbench-core/entry";
import type { CallEffect, ToolCall } from "pi-workbench-core/protocol";
import { type Static, Type } from "typebox";

const TOOL_NAME = "fallow_run";

/** The registry says what each one is. */
export const COMMAND_NAMES = [
  "issues",
  "all",
  "pr",
  "audit",
  "check-changed",
  "dead-code",
  "dupes",
  "health",
  "security",
  "inspect",
  "explain",
  "trace",
  "trace-symbol",
  "trace-file",
  "trace-export",
  "trace-dependency",
  "trace-clone",
  "architecture",
  "decision-surface",
  "flags",
  "workspaces",
  "list",
  "schema",
  "fix-preview",
  "fix-apply",
  "coverage-analyze",
  "similar-code",
  "page",
] as const;

export type CommandName = (typeof COMMAND_NAMES)[number];

/** The allowlist of flags leaves the command alone to decide whether a call writes. */
export function writes(command: CommandName): boolean {
  return command === "fix-apply";
}

// A plain `enum`, because some providers reject the `anyOf` that a union becomes.
const PARAMETERS = Type.Object({
  command: Type.Unsafe<CommandName>({ type: "string", enum: COMMAND_NAMES }),
  args: Type.Optional(Type.Array(Type.String())),
  detail: Type.Optional(
    Type.Unsafe<"summary" | "findings" | "raw">({ type: "string", enum: ["summary", "findings", "raw"] }),
  ),
  timeoutSecs: Type.Optional(Type.Number()),
});

export type ToolInput = Static<typeof PARAMETERS>;

type Tool = ToolDefinition<typeof PARAMETERS>;

export function createTool(execute: Tool["execute"]): Tool {
  return {
    name: TOOL_NAME,
    label: "Fallow",
    description:
      'Static analysis of JS/TS. issues: whole project; pr: what this branch introduced. args are Fallow CLI tokens, e.g. ["--changed-since","main"], ["--file","a.ts"] (inspect), ["a.ts:name"] (trace-export). Locations are path:LINE:HASH; LINE:HASH is an edit anchor. Only fix-apply writes.',
    promptSnippet: "Find dead code, duplication, complexity and security candidates",
    promptGuidelines: [
      "With fallow_run, inspect or trace before deleting; incomplete type-aware evidence is only advisory. Run fix-preview before fix-apply, change only what was asked, and keep detail raw for diagnosis.",
    ],
    parameters: PARAMETERS,
    // Not strict: Claude allows 16 optional parameters in all, and the file tools take 14.
    prepareArguments,
    execute,
    renderCall: ({ command, args }, theme) => {
      const words = [command, ...(Array.isArray(args) ? args : [])].join(" ").replace(/\p{C}/gu, " ");
      return new Text(`${theme.fg("toolTitle", theme.bold("fallow"))} ${theme.fg("accent", words)}`, 0, 0);
    },
  };
}

function prepareArguments(input: unknown): ToolInput {
  const given = withoutFillers<ToolInput>(input, PARAMETERS);
  // Some models fill an unwanted list with one empty word.
  return Array.isArray(given?.args) && given.args.every((word) => word === "") ? { ...given, args: [] } : given;
}

export function effectOf({ toolName, input }: ToolCall): CallEffect | undefined {
  if (toolName !== TOOL_NAME) return undefined;
  const command = COMMAND_NAMES.find((name) => name === input.command);
  if (!command) return { effect: "unknown", reason: "it names no Fallow command that is known" };
  return writes(command) ? { effect: "write", reason: "fix-apply edits the project's files" } : { effect: "read" };
}
