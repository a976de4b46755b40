import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { GitError, gitErrorFrom, runGit } from "pi-workbench-core/git/run";
import { succeeded } from "pi-workbench-core/process";
import { repositoryAround } from "./find-up.ts";
import { runRipgrep, unreadablePath, walkFlags } from "./ripgrep.ts";

export interface FileSetOptions {
  cached?: boolean | undefined;
  others?: boolean | undefined;
  ignored?: boolean | undefined;
}

/** Something in the file set that could not be looked into. `reason` is a clause that follows its name. */
export interface Unlisted {
  path: string;
  isFolder: boolean;
  reason: string;
}

export interface FileSet {
  /** Absolute and sorted. One may have been deleted. */
  files: string[];
  unlisted: Unlisted[];
}

interface GitEntry {
  path: string;
  isTracked: boolean;
  isRepository: boolean;
  isAbsent: boolean;
}

const SUBMODULE_MODE = "160000";
export const UNDECODABLE_NAME = "has a name that is not UTF-8; rename the file";
export const UNREADABLE = "cannot be read; fix its permissions, or have git ignore it";

/**
 * The files under `folder`: tracked ones (`cached`) and untracked ones (`others`), with ignored ones on request.
 * Outside a repository every file counts as untracked, `.gitignore` files still apply, and `dependencyFolders` count as ignored.
 * Submodules and other nested repositories are listed by their own rules.
 */
export async function listFiles(
  folder: string,
  options: FileSetOptions,
  dependencyFolders: readonly string[],
  signal?: AbortSignal,
): Promise<FileSet> {
  const { cached = true, others = true, ignored = false } = options;
  if (ignored && !others) throw new Error("ignored: true needs others: true, because ignored files are untracked.");
  if (!cached && !others) throw new Error("cached and others are both false, which selects no files.");
  const choice = { cached, others, ignored };
  const { files, unlisted } =
    (await listWithGit(folder, choice, signal)) ?? (await walk(folder, choice, dependencyFolders, signal));
  return { files: [...new Set(files)].sort(), unlisted };
}

/** What a choice leaves out of the usual file set, as a sentence, if anything. */
export function describeNarrowing({ cached, others }: FileSetOptions): string[] {
  if (others === false) return ["Untracked files were left out (others: false)."];
  return cached === false ? ["Tracked files were left out (cached: false)."] : [];
}

/** The files that a listed path stands for, where bytes of their names are not UTF-8 and were lost in decoding. */
export function undecodablePaths(path: string): Buffer[] {
  if (!path.includes("\uFFFD")) return [Buffer.from(path)];
  return undecodablePaths(dirname(path)).flatMap((folder) =>
    readdirSync(folder, { encoding: "buffer" })
      .filter((name) => name.toString() === basename(path))
      .map((name) => Buffer.concat([folder, Buffer.from(sep), name])),
  );
}

async function listWithGit(folder: string, choice: FileSetOptions, signal?: AbortSignal): Promise<FileSet | undefined> {
  const repository = repositoryAround(folder);
  const listed = repository && (await askGit(folder, choice, signal));
  if (!listed) return undefined;
  const files: string[] = [];
  const unlisted = listed.unreadable.map(
    (name): Unlisted => ({ path: join(repository, name), isFolder: true, reason: UNREADABLE }),
  );
  for (const { path, isTracked, isRepository, isAbsent } of listed.entries) {
    if (isAbsent) unlisted.push({ path, isFolder: isRepository, reason: "is not checked out" });
    else if (!isRepository) files.push(path);
    else {
      const inner = await listWithGit(path, { ...choice, cached: choice.cached || !isTracked }, signal);
      for (const file of inner?.files ?? []) files.push(file);
      unlisted.push(...(inner?.unlisted ?? []));
    }
  }
  return { files, unlisted };
}

/** Undefined without git or a repository. */
async function askGit(
  folder: string,
  { cached, others, ignored }: FileSetOptions,
  signal?: AbortSignal,
): Promise<{ entries: GitEntry[]; unreadable: string[] } | undefined> {
  // Tracked entries are always asked for, since a submodule is one and may hold untracked files.
  const args = ["ls-files", "-z", "-t", "--stage", "--cached"];
  if (others) args.push("--others");
  if (!ignored) args.push("--exclude-standard");
  const result = await runGit(folder, args, { signal });
  if (!succeeded(result.outcome)) {
    const error = gitErrorFrom(result);
    if (["missing", "not-a-repository"].includes(error.failure)) return undefined;
    throw error;
  }
  if (result.omitted.stdout > 0) throw new GitError("failed", "git listed more files than can be held in memory");
  const entries = result.stdout
    .split("\0")
    .flatMap((record) => entryOf(record, folder) ?? [])
    .filter(({ isTracked, isRepository }) => cached || isRepository || !isTracked);
  const unreadable = [...result.stderr.matchAll(/could not open directory '(.*)\/'/g)].map(([, name = ""]) => name);
  return { entries, unreadable };
}

/** A record is `? path`, or `tag mode object stage TAB path`. Git names a nested repository, and not its files. */
function entryOf(record: string, folder: string): GitEntry | undefined {
  const isTracked = !record.startsWith("?");
  const name = record.slice(isTracked ? record.indexOf("\t") + 1 : 2);
  if (name === "" || name === "./") return undefined;
  const path = join(folder, name);
  const isRepository = isTracked ? record.startsWith(SUBMODULE_MODE, 2) : name.endsWith("/");
  const isAbsent = isRepository ? !existsSync(join(path, ".git")) : record.startsWith("S") && !existsSync(path);
  return { path, isTracked, isRepository, isAbsent };
}

async function walk(
  folder: string,
  { others, ignored }: FileSetOptions,
  dependencyFolders: readonly string[],
  signal?: AbortSignal,
): Promise<FileSet> {
  if (!others) throw new Error("others: false selects only tracked files, and this is not a git repository.");
  const filters = ignored ? ["--no-ignore"] : dependencyFolders.map((name) => `--glob=!${name}`);
  const files: string[] = [];
  const take = (records: string): void => {
    for (const name of records.split("\0")) if (name) files.push(join(folder, name));
  };
  const complaints = await runRipgrep(
    folder,
    ["--files", "--null", ...walkFlags(folder), ...filters],
    signal,
    take,
    "\0",
  );
  const unreadable = complaints.flatMap((complaint) => unreadablePath(complaint) ?? []);
  return {
    files,
    unlisted: unreadable.map((name) => ({ path: join(folder, name), isFolder: true, reason: UNREADABLE })),
  };
}
