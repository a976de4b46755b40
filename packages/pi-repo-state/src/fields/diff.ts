import { devNull } from "node:os";
import type { Git } from "../field.ts";
import type { Status } from "./status.ts";

export interface FileChange {
  path: string;
  /** Undefined for a binary file. */
  lines?: { added: number; removed: number };
}

// Well inside Windows' limit on a command line.
const MAX_PATHSPEC_CHARACTERS = 16_000;

/** The working tree's tracked files against HEAD, the largest change first. */
export async function readDiff(git: Git, { head, changedPaths }: Status): Promise<FileChange[]> {
  if (changedPaths.length === 0) return [];
  const base = head.commit ?? (await git("hash-object", "-t", "tree", devNull)).trim();
  // Naming the paths saves a second scan of the tree. A name that is not UTF-8 cannot be passed back to git.
  const joined = changedPaths.join(" ");
  const nameable = joined.length <= MAX_PATHSPEC_CHARACTERS && changedPaths.length <= 200 && !joined.includes("\uFFFD");
  const pathspecs = nameable ? changedPaths.map((path) => `:(top,literal)${path}`) : [];
  const output = await git("diff-index", "--numstat", "-z", "-M", "--ignore-submodules=all", base, "--", ...pathspecs);

  // Without an index refresh, files that were only touched may be listed too.
  const changed = new Set(changedPaths);
  const size = ({ lines }: FileChange): number => (lines ? lines.added + lines.removed : 0);
  return parseNumstat(output)
    .filter(({ path }) => changed.has(path))
    .sort((a, b) => size(b) - size(a));
}

function parseNumstat(output: string): FileChange[] {
  // A rename has an empty name, followed by its old and new names.
  const entries = output.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0/g);
  return [...entries].map(([, added, removed, path = ""]) => ({
    path,
    lines: added === "-" ? undefined : { added: Number(added), removed: Number(removed) },
  }));
}
