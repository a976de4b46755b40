import {
  type ExtensionAPI,
  type ExtensionContext,
  parseArgs,
  type ToolDefinition,
  type ToolInfo,
} from "@earendil-works/pi-coding-agent";
import { isChildAgent, lazy, registerOrderedTool } from "pi-workbench-core/entry";
import type { Session } from "./session.ts";
import { prepareArguments, TOOLS, type Tool } from "./tools/definitions.ts";

const renderers = lazy(() => import("./screen/renderers.ts"));
/** Outlives a session, so that a new one in the same Pi does not repeat a warning. */
const reported = new Set<string>();

/**
 * Registers the tools, and returns those that Pi took. This waits for the session, because only then are a project's
 * settings known, and because a built-in tool that is replaced by then stays on or off as the user chose.
 */
export async function registerTools(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  session: () => Promise<Session>,
): Promise<Tool[]> {
  const screen = ctx.mode === "tui" ? await renderers() : undefined;
  for (const tool of TOOLS) {
    const definition: ToolDefinition = {
      name: tool.name,
      label: tool.name,
      parameters: tool.parameters,
      ...tool.definition,
      ...screen?.renderersFor(tool),
      prepareArguments: (input) => prepareArguments(tool, input),
      execute: async (...args) => (await session()).execute(tool, ...args),
    };
    // A tool that writes only when asked to, as `rename` does, need not hold up a message that only reads.
    const writesOnRequest = definition.executionMode === "sequential" && tool.effect({}).effect === "read";
    if (writesOnRequest) registerOrderedTool(pi, definition);
    else pi.registerTool(definition);
  }
  selectTools(pi, ctx);
  const rivals = pi
    .getAllTools()
    .filter(({ name, description }) =>
      TOOLS.some((tool) => tool.name === name && tool.definition.description !== description),
    );
  if (rivals.length > 0) reportRivals(ctx, rivals);
  return TOOLS.filter((tool) => !rivals.some(({ name }) => name === tool.name));
}

// Of two packages that offer one tool, Pi takes the one that it loaded first and says nothing.
function reportRivals(ctx: ExtensionContext, rivals: ToolInfo[]): void {
  const names = rivals.map(({ name }) => name).join(", ");
  const sources = [...new Set(rivals.map(({ sourceInfo }) => sourceInfo.path))].join(", ");
  const text = `pi-io-tools: Pi uses ${names} from ${sources}, and not ours, so those calls neither give nor take our anchors. To use ours, list pi-io-tools before that package.`;
  if (reported.has(text) || isChildAgent()) return;
  reported.add(text);
  if (ctx.hasUI) ctx.ui.notify(text, "warning");
  else console.error(text);
}

// Pi's own `grep` is off by default, and ours inherits that. So it is switched on, unless the user chose otherwise.
function selectTools(pi: ExtensionAPI, ctx: ExtensionContext): void {
  const fromSettings = pi.getSettings?.().defaultTools;
  const choices = [...(fromSettings ?? []), ...(parseArgs(process.argv.slice(2)).tools ?? [])];
  const isSubtracted = (name: string): boolean =>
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
  const wanted = new Set([...active, ...(addsGrep ? ["grep"] : [])]);
  pi.setActiveTools([...wanted].filter((name) => !TOOLS.some((tool) => tool.name === name && isSubtracted(name))));
}
