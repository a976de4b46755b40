import { lstat, mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { messageOf } from "../host/text.ts";
import { removeIfKilled } from "./leftovers.ts";

/** A folder in the system's temporary directory that only this user can enter, named for the package `owner`. */
export async function reportDirectory(owner: string): Promise<string> {
  const uid = process.getuid?.();
  const directory = join(tmpdir(), uid === undefined ? owner : `${owner}-${uid}`);
  await mkdir(directory, { recursive: true, mode: 0o700 }).catch(() => {});
  const stats = await lstat(directory).catch(() => undefined);
  const isPrivate = stats?.isDirectory() && (uid === undefined || (stats.uid === uid && (stats.mode & 0o077) === 0));
  // The name is predictable, so on a shared machine someone else may have taken it.
  return isPrivate ? directory : mkdtemp(`${directory}-`).catch(explainTemporaryFailure);
}

/** A new private folder in `reportDirectory(owner)`, which is the caller's to delete. */
export async function makeScratch(owner: string, prefix: string): Promise<string> {
  return mkdtemp(join(await reportDirectory(owner), prefix)).catch(explainTemporaryFailure);
}

/** Lends `work` a private folder, which is deleted afterwards, or at the next start if Pi is killed. */
export async function withScratch<T>(owner: string, work: (directory: string) => Promise<T>): Promise<T> {
  const directory = await makeScratch(owner, "work-");
  const callOff = removeIfKilled(directory);
  try {
    return await work(directory);
  } finally {
    await rm(directory, { recursive: true, force: true });
    callOff();
  }
}

/** Throws a failed write to the temporary directory again, with its cause and the way out. */
export function explainTemporaryFailure(cause: unknown): never {
  const [, reason = messageOf(cause)] = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0) ?? [];
  const variable = process.platform === "win32" ? "TEMP" : "TMPDIR";
  throw new Error(
    `The temporary directory ${tmpdir()} cannot be written: ${reason}. Start Pi with ${variable} set to a folder that you can write.`,
    { cause },
  );
}
