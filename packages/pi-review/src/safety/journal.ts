// A checkpoint must outlive a Pi that ends before the edits are checked: it may be the only copy of uncommitted work.
import { existsSync } from "node:fs";
import { readdir, realpath, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isChildAgent } from "pi-workbench-core/entry";
import { countOf, isInside, messageOf, showOutput } from "pi-workbench-core/host";
import { readVersioned, writeFileAtomically } from "pi-workbench-core/reports";
import { isRunning, makeScratch, removeIfKilled } from "pi-workbench-core/scratch";
import { applyCommand, PACKAGE_NAME, savePatch } from "../store/files.ts";
import { type Checkpoint, editsBetween, nextCheckpoint, pathsOf, takeCheckpoint } from "./checkpoint.ts";

/** The saved format. */
interface JournalEntry {
  version: 1;
  /** The Pi that is still at work. Absent once it has given up. */
  pid?: number;
  checkpoint: Omit<Checkpoint, "permissions">;
  /** The files that the agent has edited. Absent while one of its calls runs. */
  edited?: string[];
  /** All of the agent's edits, once any may have been undone. */
  patch?: string;
}

/** The note on disk that leads a later session to the baseline. */
export class SafetyJournal {
  readonly #path: string;
  readonly #entry: JournalEntry;

  private constructor(directory: string, checkpoint: Checkpoint) {
    this.#path = join(directory, `${basename(checkpoint.snapshot.objectDirectory)}.json`);
    this.#entry = { version: 1, pid: process.pid, checkpoint };
  }

  static async open(
    directory: string,
    root: string,
    signal: AbortSignal,
  ): Promise<{ journal: SafetyJournal; checkpoint: Checkpoint }> {
    const objects = await makeScratch(PACKAGE_NAME, "checkpoint-");
    // Until the note names it, nothing else would lead to the folder.
    const callOffRemoval = removeIfKilled(objects);
    try {
      const checkpoint = await takeCheckpoint(root, objects, { signal });
      const journal = new SafetyJournal(directory, checkpoint);
      await journal.noteBaseline(checkpoint, []);
      return { journal, checkpoint };
    } catch (error) {
      await rm(objects, { recursive: true, force: true });
      throw error;
    } finally {
      callOffRemoval();
    }
  }

  noteBaseline({ snapshot, ignored, folders }: Checkpoint, edited?: string[]): Promise<void> {
    return this.#write({ checkpoint: { snapshot, ignored, folders }, edited });
  }

  notePatch(patch: string): Promise<void> {
    return this.#write({ patch });
  }

  /** Leaves the checkpoint to the next session, which may be in this same process. */
  abandon(): Promise<void> {
    return this.#write({ pid: undefined });
  }

  close(): Promise<void> {
    return discard(this.#path, this.#entry.checkpoint);
  }

  #write(news: Partial<JournalEntry>): Promise<void> {
    return writeFileAtomically(this.#path, JSON.stringify(Object.assign(this.#entry, news)));
  }
}

/** Tells the user, once, of edits in this repository whose check never ended. Changes none of their files. */
export async function reportUnfinished(directory: string, pi: ExtensionAPI, ctx: ExtensionContext): Promise<void> {
  if (isChildAgent()) return;
  const cwd = await realpath(ctx.cwd);
  for (const name of await readdir(directory)) {
    const path = join(directory, name);
    const entry = name.endsWith(".json") ? readEntry(path) : undefined;
    if (!entry || (entry.pid && isRunning(entry.pid)) || !isInside(entry.checkpoint.snapshot.root, cwd)) continue;
    // In print mode an error stays out of standard output, which belongs to the prompt.
    const tell = (text: string): Promise<void> => showOutput(pi, ctx, { type: PACKAGE_NAME, level: "error", text });
    try {
      const lines = await waysBack(entry);
      if (lines.length > 0) await tell(["pi-review was stopped before it had checked its edits.", ...lines].join("\n"));
      await discard(path, entry.checkpoint);
    } catch (error) {
      await tell(
        `pi-review left edits unchecked, and cannot list them. Delete ${path} to give up: ${messageOf(error)}`,
      );
    }
  }
}

async function waysBack({ checkpoint, edited, patch }: JournalEntry): Promise<string[]> {
  const { root, objectDirectory } = checkpoint.snapshot;
  if (!existsSync(objectDirectory)) return ["Its snapshot has since been deleted, so look over your files."];
  const before = { ...checkpoint, permissions: new Map() };
  const { after, edits } = await editsBetween(before, await nextCheckpoint(before, before));
  const paths = pathsOf(edits).filter((path) => edited?.includes(path) ?? true);
  const redo = patch ? [`From there, to have all the agent's edits back: ${applyCommand(root, patch)}`] : [];
  if (paths.length === 0) return patch ? ["Your files are as they were before them.", ...redo] : [];
  const undo = await savePatch(after.snapshot, before.snapshot, paths);
  return [
    `${countOf(paths.length, "file")} changed since its snapshot, by the agent or by you.`,
    `To return to the snapshot: ${applyCommand(root, undo)}`,
    ...redo,
  ];
}

/** Undefined for a note that another session has just taken, or that a later version wrote. */
function readEntry(path: string): JournalEntry | undefined {
  const read = readVersioned(path, { 1: (entry: JournalEntry) => entry });
  return read.status === "ok" ? read.value : undefined;
}

async function discard(path: string, { snapshot }: JournalEntry["checkpoint"]): Promise<void> {
  const callOffRemoval = removeIfKilled(snapshot.objectDirectory);
  await rm(path, { force: true });
  await rm(snapshot.objectDirectory, { recursive: true, force: true });
  callOffRemoval();
}
