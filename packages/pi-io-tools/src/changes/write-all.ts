import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { messageOf } from "pi-workbench-core/host/text";
import { writeFileAtomicallySync } from "pi-workbench-core/reports/atomic-write";
import { type FileName, readBytes, reasonOf } from "../files/locate.ts";
import { journalDirectory } from "../files/locations.ts";
import { assertWritable, replaceFile } from "../files/replace.ts";
import type { ChangeSet, FileChange } from "./change-set.ts";
import { contentOf, deletedPath, type Journal, removeTemporaries, rollBack, type Step } from "./journal.ts";

/** Something else changed a file after the change to it was planned. Nothing was written. */
export class OutdatedPlan extends Error {
  override readonly name = "OutdatedPlan";
  readonly file: FileName;

  constructor(file: FileName, title: string) {
    super(`${file.shown} changed during the ${title}, so nothing was written. Try again.`);
    this.file = file;
  }
}

/** A change failed, and could not be wholly taken back. After any other error every file is as it was. */
export class PartialChange extends Error {
  override readonly name = "PartialChange";
}

/** Makes every change or none. Nothing here waits, so only the end of the process can come between two. */
export function writeAll({ title, files, emptied = [] }: ChangeSet): void {
  const tag = randomBytes(6).toString("hex");
  const path = join(journalDirectory(), `${tag}.json`);
  let journal: Journal | undefined;
  const keepJournal = (): void => {
    if (journal) return;
    const steps = files.map((change) => stepFor(change, tag));
    journal = save(path, { version: 2, pid: process.pid, tag, title, files: steps });
  };
  for (const { kind, file } of files) if (kind !== "move") assertWritable(file);
  // One file that is replaced by a rename is whole at every moment, and needs no journal.
  if (files.length > 1 || files.some(({ kind }) => kind === "delete" || kind === "move")) keepJournal();

  let begun = 0;
  try {
    for (const change of files) {
      apply(change, tag, keepJournal, () => {
        if (!isAsPlanned(change)) throw new OutdatedPlan(change.file, title);
        if (change.kind === "move" && existsSync(change.to.real)) throw new OutdatedPlan(change.to, title);
        begun++;
      });
    }
  } catch (error) {
    if (!journal) throw error;
    const { left } = rollBack({ ...journal, files: journal.files.slice(0, begun) });
    if (left.length === 0) {
      rmSync(path);
      throw error;
    }
    const failure = error instanceof OutdatedPlan ? `${error.file.shown} changed meanwhile.` : messageOf(error);
    const damage = `These files could not be restored: ${left.join(", ")}. Their old content is in ${path}.`;
    throw new PartialChange(`${failure} ${damage}`, { cause: error });
  }
  if (!journal) return;
  removeTemporaries(journal);
  rmSync(path, { force: true });
  for (const folder of emptied) removeIfEmpty(folder);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something.
  }
}

/** `begin` is called at the last moment before the file changes, since locks hold back no editor. */
function apply(change: FileChange, tag: string, keepJournal: () => void, begin: () => void): void {
  if (change.kind === "modify" || change.kind === "create") {
    replaceFile(change.file, change.after.bytes, { tag, beforeChange: begin, beforeWritingInPlace: keepJournal });
    return;
  }
  const to = change.kind === "move" ? change.to.real : deletedPath(change.file.real, tag);
  begin();
  try {
    mkdirSync(dirname(to), { recursive: true });
    renameSync(change.file.real, to);
  } catch (error) {
    throw new Error(`Cannot ${change.kind} ${change.file.shown}: ${reasonOf(error)}.`, { cause: error });
  }
}

function isAsPlanned(change: FileChange): boolean {
  if (change.kind === "create") return change.overwrites === true || !existsSync(change.file.real);
  return existsSync(change.file.real) && (!change.before || readBytes(change.file).equals(change.before.bytes));
}

function stepFor(change: FileChange, tag: string): Step {
  const { real } = change.file;
  switch (change.kind) {
    case "modify":
      return { kind: "write", real, before: contentOf(change.before.bytes), after: contentOf(change.after.bytes) };
    case "create": {
      const before = change.overwrites ? contentOf(readBytes(change.file)) : null;
      return { kind: "write", real, before, after: contentOf(change.after.bytes), newFolder: newFolderOf(real) };
    }
    case "delete":
      return { kind: "move", real, to: deletedPath(real, tag) };
    case "move":
      return { kind: "move", real, to: change.to.real, newFolder: newFolderOf(change.to.real) };
  }
}

/** The outermost folder that a new file needs made. */
export function newFolderOf(path: string): string | undefined {
  return foldersUpFrom(dirname(path)).findLast((folder) => !existsSync(folder));
}

function save(path: string, journal: Journal): Journal {
  try {
    writeFileAtomicallySync(path, JSON.stringify(journal));
    return journal;
  } catch (error) {
    throw new Error(
      `The ${journal.title} needs a journal in ${dirname(path)}, where ${reasonOf(error)}. Make that folder writable.`,
      { cause: error },
    );
  }
}
