// Each write is recorded in Pi's agent directory first, so that it can be undone after a restart too.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { applyPatch, structuredPatch } from "diff";
import { messageOf } from "pi-workbench-core/host";
import { readVersioned, writeFileAtomicallySync } from "pi-workbench-core/reports";
import { assertWritable, type Change, type FileChange, readText, writeFiles } from "./change.ts";

const MAX_RECORDS = 20;

interface UndoRecord extends Omit<Change, "notes"> {
  version: 1;
}

function folderOf(cwd: string): string {
  const project = createHash("sha256").update(realpathSync(cwd)).digest("hex").slice(0, 16);
  return join(getAgentDir(), "pi-fallow", "undo", project);
}

/** The oldest first. */
function recordsOf(cwd: string): string[] {
  const folder = folderOf(cwd);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.json$/.test(name)) : [];
  return names.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).map((name) => join(folder, name));
}

/** Returns the record's path. */
export function remember(cwd: string, { title, root, files }: Change): string {
  const earlier = recordsOf(cwd);
  const serial = Number(/(\d+)\.json$/.exec(earlier.at(-1) ?? "")?.[1] ?? 0) + 1;
  const path = join(folderOf(cwd), `${serial}.json`);
  writeFileAtomicallySync(path, JSON.stringify({ version: 1, title, root, files } satisfies UndoRecord));
  for (const old of earlier.slice(0, 1 - MAX_RECORDS)) rmSync(old, { force: true });
  return path;
}

/** Writes a change so that it can be undone. */
export function commit(cwd: string, change: Change): void {
  assertWritable(change);
  const record = remember(cwd, change);
  try {
    writeFiles(change);
  } catch (cause) {
    throw new Error(`${messageOf(cause)} The old content is also in ${record}.`, { cause });
  }
}

export function lastRecord(cwd: string): string {
  const record = recordsOf(cwd).at(-1);
  if (!record) throw new Error("pi-fallow has written nothing in this folder that could be undone.");
  return record;
}

/** The change that takes back a recorded one, and keeps what has been edited elsewhere in its files since. */
export function planUndo(record: string): Change {
  const stored = readVersioned(record, { 1: (value: UndoRecord) => ({ ...value, files: [...value.files] }) });
  const wayOut = "/fallow undo skip passes over this write.";
  if (stored.status !== "ok") throw new Error(`${record} cannot be used: ${stored.reason}. ${wayOut}`);
  const { title, root, files } = stored.value;
  try {
    return { title: `Undo: ${title}`, root, files: files.flatMap((file) => reversed(root, file)), notes: [] };
  } catch (cause) {
    throw new Error(`Nothing was undone. ${messageOf(cause)} The old content is in ${record}. ${wayOut}`, { cause });
  }
}

function reversed(root: string, { path, before, after }: FileChange): FileChange[] {
  const current = readText(root, path);
  if (current === before) return [];
  const patch = structuredPatch(path, path, after, before, undefined, undefined, { context: 3 });
  const restored = current === after ? before : applyPatch(current, patch, { autoConvertLineEndings: false });
  if (restored === false) throw new Error(`${path} has since been edited at or near the same lines.`);
  return [{ path, before: current, after: restored }];
}

export function undo(record: string, change: Change): void {
  assertWritable(change);
  writeFiles(change);
  forget(record);
}

export function forget(record: string): void {
  rmSync(record, { force: true });
}
