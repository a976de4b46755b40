import { devNull } from "node:os";
import { countOf } from "pi-workbench-core/host/text";
import { type Git, listSome, showPath } from "../field.ts";
import type { Status } from "./status.ts";

export interface FileChange {
  path: string;
  /** Undefined for a binary file. */
  lines?: { added: number; removed: number };
}

// Well inside Windows' limit on a command line.
const MAX_PATHSPEC_CHARACTERS = 16_000;
const MAX_PATHSPECS = 200;

/** The working tree's tracked files against HEAD, the largest change first. */
export async function readDiff(git: Git, { head, changedPaths }: Status): Promise<FileChange[]> {
  if (changedPaths.length === 0) return [];
  const base = head.commit ?? (await git.output("hash-object", "-t", "tree", devNull)).trim();
  // Naming the paths saves a second scan of the tree. A name that is not UTF-8 cannot be passed back to git.
  const joined = changedPaths.join(" ");
  const areFew = changedPaths.length <= MAX_PATHSPECS && joined.length <= MAX_PATHSPEC_CHARACTERS;
  const pathspecs = areFew && !joined.includes("\uFFFD") ? changedPaths.map((path) => `:(top,literal)${path}`) : [];
  const output = await git.output(
    "diff-index",
    "--numstat",
    "-z",
    "-M",
    "--ignore-submodules=all",
    base,
    "--",
    ...pathspecs,
  );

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

export function describeDiff(files: FileChange[], { unexamined }: Status): string {
  const total = (side: "added" | "removed"): number => files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0);
  const size = `+${total("added")}/-${total("removed")} across ${countOf(files.length, "file")}`;
  const summary = unexamined.length > 0 ? `${size}, among those examined` : size;
  const each = files.map(
    ({ path, lines }) => `${showPath(path)} (${lines ? `+${lines.added}/-${lines.removed}` : "binary"})`,
  );
  return files.length > 0 ? `${summary}\n  top: ${listSome(each)}` : summary;
}
