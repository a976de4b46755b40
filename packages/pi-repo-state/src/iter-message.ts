import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CustomMessageEntry, ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { isChildAgent, lazy } from "pi-workbench-core/entry";

const MESSAGE_TYPE = "repo-state";
/** Silence would tell the model that the line before still holds. */
const WITHDRAWN = "[iter] git can no longer describe this folder, so the earlier git state may be out of date";

const loadIterLine = lazy(() => import("./iter-line.ts"));

/**
 * Adds the `[iter]` line after a prompt, unless the model already has that very line. It is stored in the session,
 * so it stays in place in every later request. It only ever follows a prompt: anywhere else, a message in the user's
 * role would end the model's reasoning and be charged by Copilot.
 */
export function registerIterMessage(pi: ExtensionAPI): void {
  if (isChildAgent() || process.env.PI_REPO_STATE_INJECT?.trim().toLowerCase() === "off") return;

  pi.on("before_agent_start", async (_event, ctx) => {
    const previous = lineInContext(ctx);
    // A fault here must not cost the user their prompt.
    const current = await currentLine(ctx.cwd).catch(() => undefined);
    const content = current ?? (previous && WITHDRAWN);
    if (!content || content === previous) return undefined;
    return { message: { customType: MESSAGE_TYPE, content, display: false, details: { version: 1 } } };
  });
}

/** The latest line on this branch of the session that no compaction has taken away. */
function lineInContext({ sessionManager }: ExtensionContext): CustomMessageEntry["content"] | undefined {
  return sessionManager.buildContextEntries().findLast(isIterMessage)?.content;
}

function isIterMessage(entry: SessionEntry): entry is CustomMessageEntry {
  return entry.type === "custom_message" && entry.customType === MESSAGE_TYPE;
}

async function currentLine(cwd: string): Promise<string | undefined> {
  // Spares a prompt outside any repository the loading and the processes.
  if (!process.env.GIT_DIR && !hasGitAbove(realpathSync(cwd))) return undefined;
  return (await loadIterLine()).iterLine(cwd);
}

function hasGitAbove(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && hasGitAbove(dirname(folder)));
}
