import { mkdir, mkdtemp, readlink, rm, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import type { TreeSnapshot } from "../protocol/index.ts";
import { resolveCommit } from "./refs.ts";
import { type GitOptions, gitOutput } from "./run.ts";
import {
  decodeName,
  listWorkingFiles,
  pathBytes,
  SYMLINK_MODE,
  statIfPresent,
  type WorkingFile,
} from "./working-files.ts";

export interface CaptureOptions extends Pick<GitOptions, "signal"> {
  /**
   * `exact`, the default, keeps the bytes on disk whatever `core.autocrlf` and clean filters say, and so reads every
   * file. `as-committed` keeps what `git add` would, which is what can be compared with a commit.
   */
  content?: "exact" | "as-committed";
  /** Paths to record even if they are ignored, where they exist. */
  include?: readonly string[];
  /**
   * Does not read untracked files above 16 MiB, and lists them in `leftOut`. In the tree each has a short binary stand-in,
   * which changes when the file does and must never be written back. On by default only for `as-committed`.
   */
  skipHuge?: boolean;
  /** An earlier capture into the same directory. Files that have not been touched since are not read again. */
  previous?: Capture;
}

export interface Capture {
  snapshot: TreeSnapshot;
  /** Permission bits by path, for the files that were read. */
  permissions: Map<string, number>;
  /** What `previous` needs: the object for each state of a file that was seen. */
  seen?: Map<string, string>;
}

// With these on, writing even a private index writes into the repository or runs the user's programs.
export const PRIVATE_INDEX = [
  "core.splitIndex=false",
  "core.fsmonitor=false",
  "core.sparseCheckout=false",
  "core.ignoreCase=false",
  `core.hooksPath=${devNull}`,
].flatMap((setting) => ["-c", setting]);

const HUGE_BYTES = 16 * 1024 * 1024;
// A second write within one tick of the file system's clock leaves no trace in a file's times. FAT's is the longest.
const CLOCK_TICK_MS = 2000;
const MAX_ATTEMPTS = 8;

/**
 * Records the working tree under `root`: tracked and untracked files, but not ignored ones, and of a submodule only its
 * commit. Content that the index lacks goes to `objectDirectory`, which must lie outside the working tree. It is
 * created if need be, and is the caller's to delete.
 */
export async function captureTree(
  root: string,
  objectDirectory: string,
  options?: CaptureOptions,
): Promise<TreeSnapshot> {
  return (await captureWithPermissions(root, objectDirectory, options)).snapshot;
}

export async function captureWithPermissions(
  root: string,
  directory: string,
  options: CaptureOptions = {},
): Promise<Capture> {
  const objectDirectory = resolve(directory);
  await mkdir(objectDirectory, { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(join(objectDirectory, "capture-"));
  try {
    // The repository's store is not even an alternate here: git updates the time of any object that it finds there.
    const env = { GIT_OBJECT_DIRECTORY: objectDirectory, GIT_INDEX_FILE: join(scratch, "index") };
    return await capture({ root, objectDirectory, scratch, apart: { signal: options.signal, env } }, options);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

interface Store {
  root: string;
  objectDirectory: string;
  scratch: string;
  /** Makes git write to `objectDirectory` and a private index. */
  apart: GitOptions;
}

async function capture(store: Store, options: CaptureOptions, attempt = 1): Promise<Capture> {
  const { root, objectDirectory } = store;
  const filtered = options.content === "as-committed";
  const { signal, include, previous, skipHuge = filtered } = options;
  const settledBefore = Date.now() - CLOCK_TICK_MS;
  const files = await listWorkingFiles(root, { signal, include, trustIndex: filtered });
  const huge = new Set(skipHuge ? files.filter(isHugeAndUntracked) : []);

  const stateOf = (file: WorkingFile): string => `${filtered} ${huge.has(file)} ${stampOf(file)} ${file.name}`;
  const known = previous?.snapshot.objectDirectory === objectDirectory ? previous.seen : undefined;
  for (const file of files) file.id ??= known?.get(stateOf(file));
  const unread = files.filter((file) => file.id === undefined);
  try {
    await storeContents(store, unread, { filtered, huge });
  } catch (error) {
    // Editors save through a temporary file, which may be listed and then gone.
    const hasChanged = (file: WorkingFile): boolean =>
      stampOf({ stats: statIfPresent(pathBytes(root, file.name)) }) !== stampOf(file);
    if (attempt === MAX_ATTEMPTS || !unread.some(hasChanged)) throw error;
    return capture(store, options, attempt + 1);
  }

  const snapshot: TreeSnapshot = { root, tree: await writeTree(store, files), objectDirectory };
  const head = await resolveCommit(root, "HEAD");
  if (head) snapshot.head = head;
  if (huge.size > 0) snapshot.leftOut = [...huge].map(({ name }) => decodeName(name));

  const permissions = new Map<string, number>();
  const seen = new Map<string, string>();
  for (const file of files) {
    if (!file.stats || !file.id) continue;
    permissions.set(decodeName(file.name), file.stats.mode & 0o7777);
    if (file.stats.ctimeMs < settledBefore) seen.set(stateOf(file), file.id);
  }
  return { snapshot, permissions, seen };
}

function isHugeAndUntracked({ stats, indexed }: WorkingFile): boolean {
  return !indexed && stats !== undefined && stats.size > HUGE_BYTES;
}

function stampOf({ stats }: Pick<WorkingFile, "stats">): string {
  return [stats?.size, stats?.ino, stats?.mtimeMs, stats?.ctimeMs].join();
}

/** Gives each file its id, and stores those whose content the index does not already hold. */
async function storeContents(
  { root, scratch, apart }: Store,
  files: WorkingFile[],
  { filtered, huge }: { filtered: boolean; huge: Set<WorkingFile> },
): Promise<void> {
  const standIns = new Map<WorkingFile, string>();
  const standIn = async (file: WorkingFile, content: string | Buffer): Promise<void> => {
    const path = join(scratch, `stand-in-${standIns.size}`);
    await writeFile(path, content);
    standIns.set(file, Buffer.from(path).toString("latin1"));
  };
  for (const file of files) {
    // Git would follow a link, so hand it a file that holds the link's target.
    if (file.mode === SYMLINK_MODE) await standIn(file, await readlink(pathBytes(root, file.name), "buffer"));
    else if (huge.has(file)) await standIn(file, `\0left out: ${stampOf(file)}`);
  }

  const hash = async (batch: WorkingFile[], flags: string[]): Promise<void> => {
    if (batch.length === 0) return;
    const paths = batch.map((file) => `${quote(standIns.get(file) ?? file.name)}\n`);
    const command = ["-c", "core.safecrlf=false", "hash-object", "--stdin-paths", ...flags];
    const ids = (await gitOutput(root, command, { ...apart, input: Buffer.from(paths.join(""), "latin1") })).split(
      "\n",
    );
    for (const [index, file] of batch.entries()) file.id = ids[index];
  };
  const conversion = filtered ? [] : ["--no-filters"];
  const plain = files.filter((file) => !standIns.has(file));
  const tracked = plain.filter((file) => file.indexed);
  await hash(tracked, conversion);
  const changed = plain.filter((file) => !file.indexed || file.id !== file.indexed);
  await hash(changed, ["-w", ...conversion]);
  await hash([...standIns.keys()], ["-w", "--no-filters"]);
}

async function writeTree({ root, apart }: Store, files: WorkingFile[]): Promise<string> {
  const entries = files.map(({ mode, id, name }) => `${mode} ${id}\t${name}\0`);
  const input = Buffer.from(entries.join(""), "latin1");
  await gitOutput(root, [...PRIVATE_INDEX, "update-index", "-z", "--index-info"], { ...apart, input });
  return (await gitOutput(root, [...PRIVATE_INDEX, "write-tree", "--missing-ok"], apart)).trim();
}

/** Git's C-style quoting, which lets a path hold any character where a list has no NUL form. */
export function quote(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"`;
}
