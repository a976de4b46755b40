// A checkpoint must outlive a Pi that ends before the edits are checked: it may be the only copy of uncommitted work.
import { existsSync } from "node:fs";
import { mkdtemp, readdir, readFile, realpath, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { spawnDepth } from "pi-workbench-core/agents";
import { countOf, isInside, messageOf, showOutput } from "pi-workbench-core/host";
import { reportDirectory, writeFileAtomically } from "pi-workbench-core/reports";
import { journalDirectory, OUTPUT_TYPE } from "../session.ts";
import { type Checkpoint, editsSince, pathsOf, takeCheckpoint } from "./checkpoint.ts";
import { applyCommand, savePatch } from "./patches.ts";

/** The saved format. */
interface Entry {
  version: 1;
  /** The Pi that is still at work. Absent once it has given up. */
  pid?: number;
  checkpoint: Omit<Checkpoint, "permissions">;
  /** All of the agent's edits, once any may have been undone. */
  patch?: string;
}

/** A checkpoint, and the note on disk that leads a later session to it. */
export class Journal {
  readonly checkpoint: Checkpoint;
  readonly #path: string;
  #patch: string | undefined;

  private constructor(checkpoint: Checkpoint) {
    this.checkpoint = checkpoint;
    this.#path = join(journalDirectory(), `${basename(checkpoint.snapshot.objectDirectory)}.json`);
  }

  static async open(root: string, signal: AbortSignal): Promise<Journal> {
    const objects = await mkdtemp(join(await reportDirectory(OUTPUT_TYPE), "checkpoint-"));
    try {
      const journal = new Journal(await takeCheckpoint(root, objects, signal));
      await journal.#write(process.pid);
      return journal;
    } catch (error) {
      await rm(objects, { recursive: true, force: true });
      throw error;
    }
  }

  notePatch(patch: string): Promise<void> {
    this.#patch = patch;
    return this.#write(process.pid);
  }

  /** Leaves the checkpoint to the next session, which may be in this same process. */
  abandon(): Promise<void> {
    return this.#write(undefined);
  }

  close(): Promise<void> {
    return discard(this.#path, this.checkpoint);
  }

  #write(pid: number | undefined): Promise<void> {
    const { snapshot, ignored, folders } = this.checkpoint;
    const entry: Entry = { version: 1, pid, checkpoint: { snapshot, ignored, folders }, patch: this.#patch };
    return writeFileAtomically(this.#path, JSON.stringify(entry));
  }
}

/** Tells the user, once, of edits in this repository whose check never ended. Changes none of their files. */
export async function reportUnfinished(pi: ExtensionAPI, ctx: ExtensionContext): Promise<void> {
  if (spawnDepth() > 0) return;
  const cwd = await realpath(ctx.cwd);
  for (const name of await readdir(journalDirectory())) {
    const path = join(journalDirectory(), name);
    const entry = name.endsWith(".json") ? await readEntry(path) : undefined;
    if (!entry || isAlive(entry.pid) || !isInside(entry.checkpoint.snapshot.root, cwd)) continue;
    // In print mode an error stays out of standard output, which belongs to the prompt.
    const tell = (text: string): Promise<void> => showOutput(pi, ctx, { type: OUTPUT_TYPE, level: "error", text });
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

async function waysBack({ checkpoint, patch }: Entry): Promise<string[]> {
  const { root, objectDirectory } = checkpoint.snapshot;
  if (!existsSync(objectDirectory)) return ["Its snapshot has since been deleted, so look over your files."];
  const { before, after, edits } = await editsSince({ ...checkpoint, permissions: new Map() });
  const paths = pathsOf(edits);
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
async function readEntry(path: string): Promise<Entry | undefined> {
  const entry: Entry | undefined = await readFile(path, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  return entry?.version === 1 ? entry : undefined;
}

function isAlive(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function discard(path: string, { snapshot }: Entry["checkpoint"]): Promise<void> {
  await rm(path, { force: true });
  await rm(snapshot.objectDirectory, { recursive: true, force: true });
}
