import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { type FileName, reasonOf } from "./locate.ts";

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
export function replaceFile(file: FileName, bytes: Buffer, tag = randomBytes(6).toString("hex")): void {
  assertWritable(file);
  const stats = fs.statSync(file.real, { throwIfNoEntry: false });
  const temporary = temporaryPath(file.real, tag);
  try {
    if (!stats) fs.mkdirSync(dirname(file.real), { recursive: true });
    if (stats && !canWrite(dirname(file.real))) overwrite(file, join(tmpdir(), basename(temporary)), bytes);
    else if ((stats?.nlink ?? 1) > 1 || !renameInto(file.real, temporary, bytes, stats))
      overwrite(file, temporary, bytes);
  } catch (error) {
    if (error instanceof AggregateError) throw error;
    throw new Error(`Cannot write ${file.shown}: ${reasonOf(error)}, so it was left as it was.`, { cause: error });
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

/** False where a new file cannot stand in for the old one: it is another user's, or a mount point of its own. */
function renameInto(real: string, temporary: string, bytes: Buffer, old: fs.Stats | undefined): boolean {
  const descriptor = fs.openSync(temporary, "wx", old ? 0o600 : 0o666);
  try {
    try {
      fs.writeFileSync(descriptor, bytes);
      if (old) {
        const { uid, gid } = fs.fstatSync(descriptor);
        if (uid !== old.uid || gid !== old.gid) fs.fchownSync(descriptor, old.uid, old.gid);
        fs.fchmodSync(descriptor, old.mode & 0o7777);
      }
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(temporary, real);
    return true;
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    if (old && ["EPERM", "EBUSY"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

function overwrite(file: FileName, backup: string, bytes: Buffer): void {
  const original = fs.readFileSync(file.real);
  let isTouched = false;
  try {
    fs.writeFileSync(backup, original, { flag: "wx", mode: 0o600, flush: true });
    isTouched = true;
    writeInPlace(file.real, bytes);
  } catch (error) {
    try {
      if (isTouched) writeInPlace(file.real, original);
    } catch (second) {
      const message = `Cannot write ${file.shown}: ${reasonOf(error)}. It may be damaged; its old content is in ${backup}.`;
      throw new AggregateError([error, second], message);
    }
    fs.rmSync(backup, { force: true });
    throw error;
  }
  fs.rmSync(backup, { force: true });
}

// Not truncated first: the blocks that it holds are what lets the old content go back on a full disk.
function writeInPlace(path: string, bytes: Buffer): void {
  fs.writeFileSync(path, bytes, { flag: "r+", flush: true });
  fs.truncateSync(path, bytes.length);
}
