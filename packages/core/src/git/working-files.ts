import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { type GitOptions, gitBytes, gitErrorFrom, gitOutput, runGit } from "./run.ts";

export const SYMLINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";

export interface WorkingFile {
  /** One character for each byte of the path, since a file name need not be UTF-8. */
  name: string;
  /** Git's mode: a file, an executable, a link or a submodule. */
  mode: string;
  /** Absent where the index answered for the file. */
  stats?: Stats;
  /** The object that the index has for this path. */
  indexed?: string;
  /** Set when the content is known without reading the file. */
  id?: string;
}

interface IndexEntry {
  mode: string;
  id: string;
  sparse: boolean;
}

export function pathBytes(root: string, name: string): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);
}

export function decodeName(name: string): string {
  return Buffer.from(name, "latin1").toString();
}

/** Every tracked or untracked file that is there now. With `trustIndex`, those that git calls unchanged come with their id. */
export async function listWorkingFiles(
  root: string,
  { trustIndex, include = [], ...options }: GitOptions & { trustIndex: boolean; include?: readonly string[] },
): Promise<WorkingFile[]> {
  const list = async (...flags: string[]): Promise<string[]> => {
    const listing = await gitBytes(root, ["ls-files", "-z", ...flags], options);
    return listing.toString("latin1").split("\0").slice(0, -1);
  };
  const index = parseIndex(await list("--stage", "-t"));
  const untracked = ["--others", "--exclude-standard"];
  const loose = new Set(trustIndex ? await list(...untracked, "--modified") : await list(...untracked));
  for (const path of include) loose.add(Buffer.from(path).toString("latin1"));
  const keepsModes = trustIndex && (await ignoresFileModes(root));

  const files: WorkingFile[] = [];
  for (const listed of new Set([...index.keys(), ...loose])) {
    const entry = index.get(listed);
    const isUnchanged = trustIndex && entry && !loose.has(listed);
    const file = isUnchanged ? fromIndex(listed, entry) : await fromDisk(listed, entry, { root, keepsModes, options });
    if (file) files.push(file);
  }
  return withoutPathsThroughLinks(files);
}

function fromIndex(name: string, { mode, id }: IndexEntry): WorkingFile {
  return { name, mode, id };
}

async function fromDisk(
  listed: string,
  entry: IndexEntry | undefined,
  { root, keepsModes, options }: { root: string; keepsModes: boolean; options: GitOptions },
): Promise<WorkingFile | undefined> {
  // A repository nested in ours is listed with a final slash.
  const name = listed.replace(/\/$/, "");
  const stats = statIfPresent(pathBytes(root, name));
  if (!stats) return entry?.sparse ? fromIndex(name, entry) : undefined;
  if (stats.isFile() || stats.isSymbolicLink()) {
    const mode = keepsModes && stats.isFile() && entry?.mode.startsWith("100") ? entry.mode : gitMode(stats);
    return { name, mode, stats, indexed: entry?.id };
  }
  if (entry?.mode !== SUBMODULE_MODE && name === listed) return undefined;
  const id = (await nestedHead(join(root, decodeName(name)), options)) ?? entry?.id;
  return id ? { name, mode: SUBMODULE_MODE, id } : undefined;
}

async function ignoresFileModes(root: string): Promise<boolean> {
  return (await gitOutput(root, ["config", "--bool", "--default=true", "core.fileMode"])) === "false\n";
}

function parseIndex(records: string[]): Map<string, IndexEntry> {
  return new Map(
    records.map((record) => {
      const tab = record.indexOf("\t");
      const [tag, mode = "", id = ""] = record.slice(0, tab).split(" ");
      return [record.slice(tab + 1), { mode, id, sparse: tag === "S" }];
    }),
  );
}

export function statIfPresent(path: Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

function gitMode(stats: Stats): string {
  if (stats.isSymbolicLink()) return SYMLINK_MODE;
  return stats.mode & 0o100 ? "100755" : "100644";
}

async function nestedHead(directory: string, options: GitOptions): Promise<string | undefined> {
  const query = ["--git-dir=.git", "rev-parse", "--verify", "--quiet", "HEAD"];
  // These describe the outer repository.
  const env = { GIT_COMMON_DIR: undefined, GIT_OBJECT_DIRECTORY: undefined, GIT_WORK_TREE: undefined };
  // A submodule that was never checked out has no repository to ask.
  const result = await runGit(directory, query, { ...options, env });
  if (result.outcome.kind !== "exited") throw gitErrorFrom(result);
  return result.stdout.trim() || undefined;
}

// When a link has replaced a tracked folder, the folder's old paths can still be opened, but are no longer ours.
function withoutPathsThroughLinks(files: WorkingFile[]): WorkingFile[] {
  const links = new Set(files.filter((file) => file.mode === SYMLINK_MODE).map((file) => file.name));
  if (links.size === 0) return files;
  return files.filter(({ name }) => ![...name.matchAll(/\//g)].some(({ index }) => links.has(name.slice(0, index))));
}
