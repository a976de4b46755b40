import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { isChildAgent } from "pi-workbench-core/entry";
import { textOf } from "pi-workbench-core/host/text";

type Sessions = ExtensionContext["sessionManager"];

export interface Prompt {
  /** A file name that is the same after a restart, and in a fork of the session. */
  key: string;
  text: string;
}

/** Tells a child agent for which of its parent's prompts it writes. */
const INHERITED_KEY = "PI_IO_TOOLS_UNDO_KEY";
const KEY = /^\d+-\w+$/;

/** The user's messages, oldest first. */
export function promptsIn(entries: readonly SessionEntry[]): Prompt[] {
  return entries.flatMap((entry) => {
    if (entry.type !== "message" || entry.message.role !== "user") return [];
    const key = `${Date.parse(entry.timestamp)}-${entry.id.replace(/\W/g, "")}`;
    return { key, text: textOf(entry.message.content, " ") };
  });
}

export function currentUndoKey(sessions: Sessions): string | undefined {
  return isChildAgent() ? process.env[INHERITED_KEY]?.match(KEY)?.[0] : promptsIn(sessions.getBranch()).at(-1)?.key;
}

/** Has the child agents that start from now on write under the current prompt, until the result is called. */
export function shareUndoKey(sessions: Sessions): () => void {
  if (isChildAgent()) return () => {};
  process.env[INHERITED_KEY] = currentUndoKey(sessions) ?? "";
  return () => delete process.env[INHERITED_KEY];
}
