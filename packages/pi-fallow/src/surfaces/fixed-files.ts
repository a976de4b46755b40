import { resolve } from "node:path";
import type { SessionBeforeCompactEvent } from "@earendil-works/pi-coding-agent";
import { displayPath } from "pi-workbench-core/host";
import type { Report } from "../reports/model.ts";
import type { Invocation } from "../session.ts";

// An entry of its own, because a fix by `/fallow` or by a script leaves no tool result in the session.
const ENTRY_TYPE = "fallow-fixed";

interface FixedFiles {
  version: 1;
  files: string[];
}

export function recordFixedFiles({ session, ctx }: Invocation, { changedFiles = [], run }: Report): void {
  if (changedFiles.length === 0 || session.ending.aborted) return;
  const files = changedFiles.map((path) => displayPath(ctx.cwd, resolve(run.root, path)));
  session.pi.appendEntry<FixedFiles>(ENTRY_TYPE, { version: 1, files });
}

/** A compaction lists as modified only the paths of `edit` and `write` calls, so this adds what fixes changed. */
export function listFixedFiles({ branchEntries, preparation }: SessionBeforeCompactEvent): void {
  for (const entry of branchEntries) {
    if (entry.type !== "custom" || entry.customType !== ENTRY_TYPE) continue;
    const { version, files } = entry.data as FixedFiles;
    if (version === 1) for (const file of files) preparation.fileOps.edited.add(file);
  }
}
