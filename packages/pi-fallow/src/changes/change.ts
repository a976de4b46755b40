import { accessSync, constants, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "pi-workbench-core/host";

export interface FileChange {
  /** Relative to the change's root. */
  path: string;
  /** Whole, with its line endings and any byte order mark. */
  before: string;
  after: string;
}

/** A write that is planned. Making one changes nothing. */
export interface Change {
  title: string;
  root: string;
  files: FileChange[];
  /** What to know before agreeing to it. */
  notes: string[];
}

/** Throws for a file that is not UTF-8, which could not be written back as it was. */
export function readText(root: string, path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(resolve(root, path)));
  } catch (cause) {
    throw new Error(`${path} cannot be read as UTF-8 text: ${messageOf(cause)}`, { cause });
  }
}

export function assertWritable({ root, files }: Change): void {
  for (const { path, before } of files) {
    if (readText(root, path) !== before)
      throw new Error(`Nothing was written, because ${path} has changed since the diff was made. Try again.`);
    try {
      accessSync(resolve(root, path), constants.W_OK);
    } catch (cause) {
      throw new Error(`Nothing was written, because ${path} is read-only.`, { cause });
    }
  }
}

/** Writes every file or none. It never waits, so no other tool of this Pi can write in between. */
export function writeFiles({ root, files }: Change): void {
  const begun: FileChange[] = [];
  try {
    for (const file of files) {
      begun.push(file);
      // In place, so that links, the owner and the mode stay.
      writeFileSync(resolve(root, file.path), file.after);
    }
  } catch (cause) {
    const damaged = begun.filter((file) => !restore(root, file)).map(({ path }) => path);
    const state = damaged.length > 0 ? `Check ${damaged.join(", ")}.` : "Every file is as it was.";
    throw new Error(`${begun.at(-1)?.path} could not be written: ${messageOf(cause)}. ${state}`, { cause });
  }
}

function restore(root: string, { path, before }: FileChange): boolean {
  try {
    writeFileSync(resolve(root, path), before);
    return true;
  } catch {
    return false;
  }
}
