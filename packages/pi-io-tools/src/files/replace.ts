import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { removeIfKilled } from "pi-workbench-core/scratch/leftovers";
import { type FileName, reasonOf } from "./locate.ts";

interface ReplaceOptions {
  /** Names the temporary file. */
  tag?: string;
  /** Called once, at the last moment before the file changes. It may throw. */
  beforeChange?(): void;
  /** A kill would tear a file that is written in place, so this is the time to save its content. It may throw. */
  beforeWritingInPlace?(): void;
}

/** Throws unless the file may be written. Renaming over it would succeed whatever its mode, and so would root. */
export function assertWritable(file: FileName): void {
  const stats = fs.statSync(file.real, { throwIfNoEntry: false });
  if (!stats) return;
  if ((stats.mode & 0o222) === 0) throw new Error(`${file.shown} is read-only; make it writable first.`);
  try {
    fs.accessSync(file.real, fs.constants.W_OK);
  } catch (error) {
    throw new Error(`Cannot write ${file.shown}: ${reasonOf(error)}.`, { cause: error });
  }
}

/** The temporary file that `replaceFile` uses for `tag`, beside the real one. */
export function temporaryPath(real: string, tag: string): string {
  return join(dirname(real), `.${basename(real).slice(0, 40).toWellFormed()}.${tag}.tmp`);
}

/**
 * Gives a file new content or, on any failure, leaves it as it was. Its mode, owner and links are kept.
 * Nothing here waits, so no other tool call and no cancellation can come between the steps.
 */
export function replaceFile(file: FileName, bytes: Buffer, options: ReplaceOptions = {}): void {
  assertWritable(file);
  const stats = fs.statSync(file.real, { throwIfNoEntry: false });
  const temporary = temporaryPath(file.real, options.tag ?? randomBytes(6).toString("hex"));
  const callOffRemoval = removeIfKilled(temporary);
  try {
    if (!stats) fs.mkdirSync(dirname(file.real), { recursive: true });
    const mayRename = !stats || (stats.nlink === 1 && canWrite(dirname(file.real)));
    const isStaged = mayRename && stage(temporary, bytes, stats);
    options.beforeChange?.();
    if (isStaged && swap(temporary, file.real, stats)) return;
    options.beforeWritingInPlace?.();
    overwrite(file, bytes);
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code) throw error;
    throw new Error(`Cannot write ${file.shown}: ${reasonOf(error)}, so it was left as it was.`, { cause: error });
  } finally {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    callOffRemoval();
  }
}

function canWrite(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** False where a new file cannot stand in for the old one, which is another user's. */
function stage(temporary: string, bytes: Buffer, old: fs.Stats | undefined): boolean {
  const descriptor = fs.openSync(temporary, "wx", old ? 0o600 : 0o666);
  try {
    fs.writeFileSync(descriptor, bytes);
    if (old) {
      const { uid, gid } = fs.fstatSync(descriptor);
      if (uid !== old.uid || gid !== old.gid) fs.fchownSync(descriptor, old.uid, old.gid);
      fs.fchmodSync(descriptor, old.mode & 0o7777);
    }
    fs.fsyncSync(descriptor);
    return true;
  } catch (error) {
    if (old && (error as NodeJS.ErrnoException).code === "EPERM") return false;
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** False where the old file is a mount point of its own, or is held open on Windows. */
function swap(temporary: string, real: string, old: fs.Stats | undefined): boolean {
  try {
    fs.renameSync(temporary, real);
    return true;
  } catch (error) {
    if (old && ["EPERM", "EBUSY"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

function overwrite(file: FileName, bytes: Buffer): void {
  // fallow-ignore-next-line security-sink -- The file tools may reach any path, as those of Pi may.
  const original = fs.readFileSync(file.real);
  try {
    writeInPlace(file.real, bytes);
  } catch (error) {
    try {
      writeInPlace(file.real, original);
    } catch (second) {
      throw new AggregateError([error, second], `Cannot write ${file.shown}: ${reasonOf(error)}.`);
    }
    throw error;
  }
}

// Not truncated first: the blocks that it holds are what lets the old content go back on a full disk.
function writeInPlace(path: string, bytes: Buffer): void {
  fs.writeFileSync(path, bytes, { flag: "r+", flush: true });
  fs.truncateSync(path, bytes.length);
}
