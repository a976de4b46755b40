import type { ExtensionAPI, ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { resolveUserPath } from "pi-workbench-core/host";
import { ask } from "pi-workbench-core/protocol";
import { READING_TOOLS } from "../agents/agents.ts";
import type { EditTracker } from "./tracker.ts";

/** Runs `work`, and tells the tracker of each call that the session's agent makes meanwhile and that can write. */
export async function watchCalls<T>(pi: ExtensionAPI, tracker: EditTracker, work: () => Promise<T>): Promise<T> {
  let isWatching = true;
  // Older hosts return no way to unsubscribe.
  const subscriptions: ((() => void) | undefined)[] = [
    // Pi blocks a call whose hook throws, so nothing is written that could not be undone.
    pi.on("tool_call", async (call, { cwd }) => {
      if (isWatching && (await canWrite(pi, call))) await tracker.callBegins(call.toolCallId, fileOf(call, cwd));
    }),
    pi.on("tool_execution_end", async ({ toolCallId, isError }) => {
      // The tracker keeps its failure, and throws it again when it is finished.
      if (isWatching) await tracker.callEnds(toolCallId, { failed: isError }).catch(() => {});
    }),
  ];
  try {
    return await work();
  } finally {
    isWatching = false;
    for (const unsubscribe of subscriptions) unsubscribe?.();
  }
}

async function canWrite(pi: ExtensionAPI, { toolName, input }: ToolCallEvent): Promise<boolean> {
  if (READING_TOOLS.includes(toolName)) return false;
  const reply = await ask(pi.events, "callEffect", { toolName, input: { ...input } });
  return reply.status !== "answered" || reply.value.effect !== "read";
}

// Such a call may wait minutes for a permission, and the user's saves meanwhile are not its doing.
function fileOf({ toolName, input }: ToolCallEvent, cwd: string): string | undefined {
  const { path } = input as { path?: unknown };
  return ["edit", "write"].includes(toolName) && typeof path === "string" ? resolveUserPath(cwd, path) : undefined;
}
