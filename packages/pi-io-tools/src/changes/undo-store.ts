// A folder for each prompt holds a file for each commit, so that several Pis can add to it without a lock.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeFileAtomicallySync } from "pi-workbench-core/reports/atomic-write";
import { readVersioned } from "pi-workbench-core/reports/versioned";
import { MEGABYTE } from "../files/locate.ts";
import { undoDirectory } from "../files/locations.ts";
import type { FileChange } from "./change-set.ts";
import { type Content, contentOf } from "./journal.ts";
import { newFolderOf } from "./write-all.ts";

/** `after` is the digest of what the step left, and null where it left no file. A folder that moved has none. */
export type UndoStep =
  /** `before` is null where there was no file, and missing where it was too large to keep. */
  | { kind: "write"; real: string; before?: Content | null; after: string | null; newFolder?: string | undefined }
  | { kind: "move"; real: string; to: string; after?: string | undefined; newFolder?: string | undefined };

interface StoredCommit {
  version: 1;
  steps: UndoStep[];
}

const MAX_FILE_BYTES = 8 * MEGABYTE;
const MAX_PROMPT_BYTES = 64 * MEGABYTE;
const MAX_EARLIER_BYTES = 128 * MEGABYTE;
const MAX_PROMPTS = 200;
const MAX_AGE_MS = 30 * 24 * 3_600_000;

let commits = 0;

/** Call it before the change is made. */
export function undoStepFor(change: FileChange): UndoStep {
  const { real } = change.file;
  if (change.kind === "move") {
    const to = change.to.real;
    return { kind: "move", real, to, after: change.before?.digest, newFolder: newFolderOf(to) };
  }
  const step = { kind: "write", real, after: change.kind === "delete" ? null : change.after.digest } as const;
  if (change.kind === "create")
    return change.overwrites ? step : { ...step, before: null, newFolder: newFolderOf(real) };
  return change.before.bytes.length > MAX_FILE_BYTES ? step : { ...step, before: contentOf(change.before.bytes) };
}

export function keepForUndo(key: string, steps: readonly UndoStep[]): void {
  if (steps.length === 0) return;
  const folder = join(undoDirectory(), key);
  const name = `${Date.now()}-${String(commits++).padStart(8, "0")}-${process.pid}.json`;
  try {
    if (!existsSync(folder)) dropOldest();
    const whole = JSON.stringify({ version: 1, steps });
    const fits = sizeOf(folder) + Buffer.byteLength(whole) <= MAX_PROMPT_BYTES;
    const text = fits ? whole : JSON.stringify({ version: 1, steps: steps.map(withoutContent) });
    writeFileAtomicallySync(join(folder, name), text, { flush: false });
  } catch {
    // The change itself has been made. An undo finds a file that is not as the last step left it, and leaves it alone.
  }
}

export function hasSteps(key: string): boolean {
  return namesIn(join(undoDirectory(), key)).length > 0;
}

/** Oldest first. Throws if any of them cannot be read, since the rest alone would undo half a change. */
export function stepsOf(key: string): UndoStep[] {
  const folder = join(undoDirectory(), key);
  const names = namesIn(folder).filter((name) => name.endsWith(".json"));
  return names.flatMap((name) => {
    const read = readVersioned<UndoStep[]>(join(folder, name), {
      1: ({ steps }: StoredCommit) => (Array.isArray(steps) ? steps : undefined),
    });
    if (read.status === "ok") return read.value;
    throw new Error(
      `The record ${join(folder, name)} is of no use: ${read.reason}. Remove its folder to go further back.`,
    );
  });
}

export function forgetSteps(key: string): void {
  rmSync(join(undoDirectory(), key), { recursive: true, force: true });
}

function withoutContent(step: UndoStep): UndoStep {
  return step.kind === "write" && step.before !== null ? { kind: "write", real: step.real, after: step.after } : step;
}

/** Keys start with the time of their prompt. */
function dropOldest(): void {
  let bytes = 0;
  for (const [index, key] of namesIn(undoDirectory()).toReversed().entries()) {
    bytes += sizeOf(join(undoDirectory(), key));
    const isOld = Date.now() - Number.parseInt(key, 10) > MAX_AGE_MS;
    if (isOld || bytes > MAX_EARLIER_BYTES || index + 1 >= MAX_PROMPTS) forgetSteps(key);
  }
}

function sizeOf(folder: string): number {
  return namesIn(folder).reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [];
}
