import { resolve } from "node:path";
import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import { displayPath } from "pi-workbench-core/host";
import { fromVersioned } from "pi-workbench-core/reports";
import type { Invocation } from "../session.ts";

// An entry of its own, because a fix by `/fallow` or by a script leaves no tool result in the session.
const ENTRY_TYPE = "fallow-fixed";

interface FixedFiles {
  version: 1;
  files: string[];
}

export function recordFixedFiles({ session, ctx }: Invocation, root: string, writtenFiles: readonly string[]): void {
  if (writtenFiles.length === 0 || session.ending.aborted) return;
  const files = writtenFiles.map((path) => displayPath(ctx.cwd, resolve(root, path)));
  session.pi.appendEntry<FixedFiles>(ENTRY_TYPE, { version: 1, files });
}

/** A compaction lists as modified only the paths of `edit` and `write` calls, so this adds what fixes changed. */
export function listFixedFiles({ branchEntries, preparation }: SessionBeforeCompactEvent): void {
  for (const entry of branchEntries) {
    if (entry.type !== "custom" || entry.customType !== ENTRY_TYPE) continue;
    const stored = fromVersioned(entry.data, { 1: ({ files }: FixedFiles) => [...files] });
    if (stored.status === "ok") for (const file of stored.value) preparation.fileOps.edited.add(file);
  }
}
