import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { readVersioned, type VersionedFile } from "pi-workbench-core/reports/versioned";
import { replaceFile, temporaryPath } from "../files/replace.ts";

/** Text as it is, so that a person can take it from a journal. */
export type Content = string | { base64: string };

/** A deletion is a move to a temporary name, which is removed once every step is done. */
export type Step =
  | { kind: "write"; real: string; before: Content | null; after: Content; newFolder?: string | undefined }
  | { kind: "move"; real: string; to: string; newFolder?: string | undefined };

/** Saved before the first step of a change that one rename cannot make, and removed after the last. */
export interface Journal {
  version: 2;
  pid: number;
  /** Names the change's temporary files. */
  tag: string;
  title: string;
  files: Step[];
}

/** Only renames had a journal, and they only rewrote files. */
interface JournalV1 extends Omit<Journal, "version" | "files"> {
  files: { real: string; before: string; after: string }[];
}

interface Rollback {
  restored: string[];
  /** Files that have changed since, or could not be written. */
  left: string[];
}

export function readJournal(path: string): VersionedFile<Journal> {
  return readVersioned<Journal>(path, {
    1: ({ pid, tag, title, files }: JournalV1) => ({
      version: 2,
      pid,
      tag,
      title: `rename ${title}`,
      files: files.map(({ real, before, after }) => ({ kind: "write", real, before, after })),
    }),
    2: (journal: Journal) => (Array.isArray(journal.files) ? journal : undefined),
  });
}

export function contentOf(bytes: Buffer): Content {
  return isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString("base64") };
}

export function bytesOf(content: Content): Buffer {
  return typeof content === "string" ? Buffer.from(content) : Buffer.from(content.base64, "base64");
}

/** `torn` is a write in place that stopped part-way. `other` is someone else's work. */
export function stateOf(step: Step): "before" | "after" | "torn" | "other" {
  if (step.kind === "move") {
    const hasArrived = existsSync(step.to);
    if (hasArrived === existsSync(step.real)) return "other";
    return hasArrived ? "after" : "before";
  }
  if (!existsSync(step.real)) return step.before === null ? "before" : "other";
  try {
    const bytes = readFileSync(step.real);
    const after = bytesOf(step.after);
    if (bytes.equals(after)) return "after";
    if (step.before === null) return "other";
    const before = bytesOf(step.before);
    if (bytes.equals(before)) return "before";
    return isTorn(bytes, before, after) ? "torn" : "other";
  } catch {
    return "other";
  }
}

/** Whether `bytes` are the start of `after`, written over `before`. */
function isTorn(bytes: Buffer, before: Buffer, after: Buffer): boolean {
  let written = 0;
  while (written < after.length && bytes[written] === after[written]) written++;
  return bytes.length >= before.length && bytes.subarray(written).equals(before.subarray(written));
}

/** Takes back each step whose file holds exactly what the step left. Any other content is someone's work, and stays. */
export function rollBack({ files, tag }: Journal): Rollback {
  const result: Rollback = { restored: [], left: [] };
  for (const step of files.toReversed()) {
    const state = stateOf(step);
    try {
      if (step.kind === "write") rmSync(temporaryPath(step.real, tag), { force: true });
      if (state === "after" || state === "torn") undo(step);
      if (state !== "before") result[state === "other" ? "left" : "restored"].unshift(step.real);
      removeNewFolders(step);
    } catch {
      result.left.unshift(step.real);
    }
  }
  return result;
}

function undo(step: Step): void {
  if (step.kind === "move") renameSync(step.to, step.real);
  else if (step.before === null) rmSync(step.real);
  else replaceFile({ real: step.real, shown: step.real }, bytesOf(step.before));
}

function removeNewFolders(step: Step): void {
  if (!step.newFolder) return;
  const path = step.kind === "move" ? step.to : step.real;
  try {
    for (let folder = dirname(path); folder.length >= step.newFolder.length; folder = dirname(folder))
      rmdirSync(folder);
  } catch {
    // It holds something else by now.
  }
}

/** Where a deleted file waits. The digest tells apart long names that start alike. */
export function deletedPath(real: string, tag: string): string {
  return temporaryPath(real, `${tag}-${hash("sha1", real).slice(0, 8)}`);
}

/** Ends a change whose every step is done. */
export function removeTemporaries({ files, tag }: Journal): void {
  for (const { real } of files) {
    rmSync(temporaryPath(real, tag), { force: true });
    rmSync(deletedPath(real, tag), { force: true });
  }
}
