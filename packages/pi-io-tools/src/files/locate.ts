import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { displayPath, resolveUserPath } from "pi-workbench-core/host/paths";
import { messageOf } from "pi-workbench-core/host/text";
import { textProblem } from "../text/encoding.ts";
import { nearNames } from "../text/similarity.ts";
import { Snapshot } from "../text/snapshot.ts";

export const MEGABYTE = 1024 * 1024;
/** Larger files are streamed, and only the lines that were shown are remembered. */
export const MAX_SNAPSHOT_BYTES = 8 * MEGABYTE;
export const MAX_EDIT_BYTES = 50 * MEGABYTE;

export interface FileName {
  /** Absolute, with every symbolic link resolved. */
  real: string;
  /** As results show it. */
  shown: string;
}

export interface FoundFile extends FileName {
  stats: Stats;
}

const REASONS: Record<string, string> = {
  EACCES: "permission is denied",
  EPERM: "the system does not permit it",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would pass the file size limit",
  ENOTDIR: "a part of its path is a file, not a folder",
  EEXIST: "a part of its path is a file, not a folder",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
};

/** A system error as a clause. */
export function reasonOf(error: unknown): string {
  return REASONS[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
}

/** Names a path that need not exist. A link that leads nowhere yet names its target. */
export function nameFile(cwd: string, typed: string): FileName {
  const path = resolveUserPath(cwd, typed);
  const shown = displayPath(cwd, path);
  try {
    return { real: realPathOf(path), shown };
  } catch (error) {
    throw new Error(`Cannot open ${shown}: ${reasonOf(error)}.`, { cause: error });
  }
}

/** Finds a regular file or a folder. */
export function findPath(cwd: string, typed: string): FoundFile {
  const name = nameFile(cwd, typed);
  const stats = statSync(name.real, { throwIfNoEntry: false });
  if (stats) {
    if (stats.isFile() || stats.isDirectory()) return { ...name, stats };
    const kind = stats.isFIFO() ? "a named pipe (FIFO)" : stats.isSocket() ? "a socket" : "a device";
    throw new Error(`${name.shown} is ${kind}, not a regular file; use bash for it.`);
  }
  const siblings = namesIn(dirname(name.real));
  // macOS stores accents decomposed, and puts narrow spaces and curly quotes in the names of screenshots.
  const plain = (text: string): string => text.normalize("NFKC").replaceAll("’", "'");
  const same = siblings.filter((sibling) => plain(sibling) === plain(basename(name.real)));
  if (same.length === 1 && same[0]) return findPath(cwd, join(dirname(name.real), same[0]));
  const near = nearPaths(name.real).map((path) => displayPath(realPathOf(cwd), path));
  throw new Error(`${name.shown} does not exist${near.length > 0 ? `; did you mean ${near.join(" or ")}?` : "."}`);
}

export function findFile(cwd: string, typed: string): FoundFile {
  const file = findPath(cwd, typed);
  if (file.stats.isDirectory()) throw new Error(`${file.shown} is a directory, not a file; name a file inside it.`);
  return file;
}

export function readBytes(file: FileName): Buffer {
  try {
    return readFileSync(file.real);
  } catch (error) {
    throw new Error(`Cannot read ${file.shown}: ${reasonOf(error)}.`, { cause: error });
  }
}

export function readSnapshot(file: FileName): Snapshot {
  const bytes = readBytes(file);
  const problem = textProblem(bytes);
  if (problem) throw new Error(`${file.shown} ${problem}.`);
  return new Snapshot(bytes);
}

/** Differs whenever a file has been written or replaced. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}:${ino}`;
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || dirname(path) === path) throw error;
    const folder = realPathOf(dirname(path));
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realPathOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
  }
}

// The mistake may be in a folder's name as well as in the file's.
function nearPaths(path: string): string[] {
  const folder = dirname(path);
  if (folder === path) return [];
  return (existsSync(folder) ? [folder] : nearPaths(folder))
    .flatMap((parent) => nearNames(basename(path), namesIn(parent)).map((name) => join(parent, name)))
    .slice(0, 3);
}

/** Nothing for a folder that cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
