import {
  type ExtensionAPI,
  type ExtensionContext,
  parseArgs,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import type { CallEffect, ToolCall } from "pi-workbench-core/protocol";
import type { Session } from "../session.ts";
import { definitionOf, TOOL_NAMES, type ToolName } from "./definitions.ts";

const renderers = lazy(() => import("../screen/renderers.ts"));

/**
 * Registers the seven tools. This waits for the session, because only then are a project's settings known,
 * and because a built-in tool that is replaced by then stays on or off as the user chose.
 */
export async function registerTools(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  session: () => Promise<Session>,
): Promise<void> {
  const screen = ctx.mode === "tui" ? await renderers() : undefined;
  for (const name of TOOL_NAMES) {
    const execute: ToolDefinition["execute"] = async (...args) => (await session()).execute(name, ...args);
    pi.registerTool({ ...definitionOf(name), ...screen?.renderersFor(name), execute });
  }
  selectTools(pi, ctx);
}

// Pi's own `grep` is off by default, and ours inherits that. So it is switched on, unless the user chose otherwise.
function selectTools(pi: ExtensionAPI, ctx: ExtensionContext): void {
  const fromSettings = pi.getSettings?.().defaultTools;
  const choices = [...(fromSettings ?? []), ...(parseArgs(process.argv.slice(2)).tools ?? [])];
  const isSubtracted = (name: ToolName): boolean =>
    choices.findLast((choice) => choice.replace(/^[+-]/, "") === name) === `-${name}`;
  const isExplicitList = fromSettings?.some((choice) => !/^[+-]/.test(choice));
  const wasSwitchedOff = ctx.sessionManager
    .getBranch()
    .some(
      (entry) =>
        entry.type === "message" &&
        entry.message.role === "system" &&
        entry.message.toolsRemoved?.some(({ name }) => name === "grep"),
    );
  const active = pi.getActiveTools();
  const addsGrep = active.includes("read") && !isExplicitList && !wasSwitchedOff;
  // Pi itself drops names that `--tools` or `--exclude-tools` rule out.
  const wanted = [...new Set([...active, ...(addsGrep ? ["grep"] : [])])];
  pi.setActiveTools(wanted.filter((name) => !TOOL_NAMES.some((own) => own === name && isSubtracted(own))));
}

/** Undefined for a tool that is not ours. */
export function effectOf({ toolName, input }: ToolCall): CallEffect | undefined {
  if (toolName === "write" || toolName === "edit")
    return { effect: "write", reason: `it changes ${String(input.path)}` };
  if (toolName === "rename" && input.apply) return { effect: "write", reason: "it applies a rename" };
  return TOOL_NAMES.some((name) => name === toolName) ? { effect: "read" } : undefined;
}
