import { existsSync } from "node:fs";
import { join } from "node:path";
import { GitError, gitOutput } from "pi-workbench-core/git/run";
import { findUp, runRipgrep, walkFlags } from "./ripgrep.ts";

export interface FileSetOptions {
  cached?: boolean | undefined;
  others?: boolean | undefined;
  ignored?: boolean | undefined;
}

const SUBMODULE_MODE = "160000";

/**
 * The absolute paths under `folder`, sorted: tracked files (`cached`) and untracked ones (`others`), with ignored ones on request.
 * Outside a repository every file counts as untracked, and `.gitignore` files still apply. A listed file may have been deleted.
 * Submodules and other nested repositories are listed by their own rules.
 */
export async function listFiles(folder: string, options: FileSetOptions, signal?: AbortSignal): Promise<string[]> {
  const { cached = true, others = true, ignored = false } = options;
  if (ignored && !others) throw new Error("ignored: true needs others: true, because ignored files are untracked.");
  if (!cached && !others) throw new Error("cached and others are both false, which selects no files.");
  const names =
    (await listWithGit(folder, cached, others, ignored, signal)) ??
    (await walk(folder, others, ignored, signal)).split("\0");
  return [...new Set(names)]
    .filter(Boolean)
    .sort()
    .map((name) => join(folder, name));
}

async function listWithGit(
  folder: string,
  cached: boolean,
  others: boolean,
  ignored: boolean,
  signal?: AbortSignal,
): Promise<string[] | undefined> {
  if (!findUp(folder, ".git")) return undefined;
  const flags = [...(others ? ["--others"] : []), ...(ignored ? [] : ["--exclude-standard"])];
  let records: string;
  try {
    // Tracked entries are always asked for, since a submodule is one and may hold untracked files.
    records = await gitOutput(folder, ["ls-files", "-z", "-t", "--stage", "--cached", ...flags], { signal });
  } catch (error) {
    if (error instanceof GitError && ["missing", "not-a-repository"].includes(error.failure)) return undefined;
    throw error;
  }
  const names: string[] = [];
  // A record is `? path`, or `tag mode object stage TAB path`. Git names a nested repository, and not its files.
  for (const record of records.split("\0")) {
    const isTracked = !record.startsWith("?");
    const name = record.slice(isTracked ? record.indexOf("\t") + 1 : 2);
    if (isTracked ? !record.startsWith(SUBMODULE_MODE, 2) : !name.endsWith("/")) {
      if (cached || !isTracked) names.push(name);
    } else if (name !== "./" && existsSync(join(folder, name, ".git"))) {
      const inner = await listWithGit(join(folder, name), cached || !isTracked, others, ignored, signal);
      for (const file of inner ?? []) names.push(join(name, file));
    }
  }
  return names;
}

async function walk(folder: string, others: boolean, ignored: boolean, signal?: AbortSignal): Promise<string> {
  if (!others) throw new Error("others: false selects only tracked files, and this is not a git repository.");
  const filters = ignored ? ["--no-ignore"] : ["--glob=!node_modules", "--glob=!.venv", "--glob=!site-packages"];
  let names = "";
  await runRipgrep(
    folder,
    ["--files", "--null", ...walkFlags(folder), ...filters],
    signal,
    (records) => {
      names += records;
    },
    "\0",
  );
  return names;
}
