import { join } from "node:path";
import { GitError, gitOutput } from "pi-workbench-core/git/run";
import { findUp, runRipgrep, walkFlags } from "./ripgrep.ts";

export interface FileSetOptions {
  cached?: boolean | undefined;
  others?: boolean | undefined;
  ignored?: boolean | undefined;
}

/**
 * The absolute paths under `folder`, sorted: tracked files (`cached`) and untracked ones (`others`), with ignored ones on request.
 * Outside a repository every file counts as untracked, and `.gitignore` files still apply. A listed file may have been deleted.
 */
export async function listFiles(folder: string, options: FileSetOptions, signal?: AbortSignal): Promise<string[]> {
  const { cached = true, others = true, ignored = false } = options;
  if (ignored && !others) throw new Error("ignored: true needs others: true, because ignored files are untracked.");
  if (!cached && !others) throw new Error("cached and others are both false, which selects no files.");
  const names =
    (await listWithGit(folder, cached, others, ignored, signal)) ?? (await walk(folder, others, ignored, signal));
  return [...new Set(names.split("\0"))]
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
): Promise<string | undefined> {
  if (!findUp(folder, ".git")) return undefined;
  const flags = [
    ...(cached ? ["--cached"] : []),
    ...(others ? ["--others"] : []),
    ...(ignored ? [] : ["--exclude-standard"]),
  ];
  try {
    return await gitOutput(folder, ["ls-files", "-z", ...flags], { signal });
  } catch (error) {
    if (error instanceof GitError && ["missing", "not-a-repository"].includes(error.failure)) return undefined;
    throw error;
  }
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
