import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import { FILE_HEADING } from "../text/marks.ts";
import type { Message } from "./call-record.ts";

/**
 * Pi lists as modified only the paths of `edit` and `write` calls. This adds those of our other tools.
 * `changedByScripts` are the ones that no stored result names.
 */
export function listModifiedFiles(
  { preparation }: SessionBeforeCompactEvent,
  changedByScripts: Iterable<string>,
): void {
  const messages = [...preparation.messagesToSummarize, ...preparation.turnPrefixMessages];
  for (const path of [...messages.flatMap(modifiedBy), ...changedByScripts]) preparation.fileOps.edited.add(path);
}

function modifiedBy(message: Message): string[] {
  if (message.role !== "toolResult" || message.isError) return [];
  const { modifiedFiles } = (message.details ?? {}) as { modifiedFiles?: unknown };
  if (Array.isArray(modifiedFiles)) return modifiedFiles.map(String);
  // A result of version 0.1 names its files only in its text.
  const [part] = message.content;
  if (message.toolName !== "rename" || part?.type !== "text" || !part.text.startsWith("Renamed ")) return [];
  return part.text
    .split("\n")
    .filter((line) => line.startsWith(FILE_HEADING))
    .map((line) => line.slice(FILE_HEADING.length));
}
