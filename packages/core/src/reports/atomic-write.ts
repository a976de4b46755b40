import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeIfKilled } from "../scratch/leftovers.ts";

interface WriteOptions {
  /** Waits for the disk, so that a power cut cannot leave an empty file. On by default. */
  flush?: boolean;
  /** The file's permissions. By default only the owner can read it. */
  mode?: number;
}

/** Replaces a file so that readers see all of the old content or all of the new. */
export function writeFileAtomicallySync(
  path: string,
  content: string | Uint8Array,
  { flush = true, mode }: WriteOptions = {},
): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const temporary = join(dirname(path), `.${randomBytes(8).toString("hex")}.tmp`);
  const callOff = removeIfKilled(temporary);
  try {
    writeFileSync(temporary, content, { mode: 0o600, flag: "wx", flush });
    if (mode !== undefined) chmodSync(temporary, mode);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  } finally {
    callOff();
  }
}

/** `writeFileAtomicallySync`, with its failure as a rejection. */
export async function writeFileAtomically(
  path: string,
  content: string | Uint8Array,
  options?: WriteOptions,
): Promise<void> {
  writeFileAtomicallySync(path, content, options);
}
