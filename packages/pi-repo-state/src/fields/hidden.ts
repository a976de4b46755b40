import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Git } from "../field.ts";

/** Something that may keep changes out of status, with the paths or warnings concerned. */
export interface Unexamined {
  kind: "marked-files" | "ignoring-submodules" | "warnings";
  items: string[];
}

/** What the index says of where changes could hide. */
export interface Hints {
  /** Files marked assume-unchanged or skip-worktree. */
  marked: string[];
  /** Folders below the root that hold a `.gitmodules`. */
  withSubmodules: string[];
}

/** `reported` are the submodules that status has already called changed. */
export async function findHidden(git: Git, root: string, hints: Hints, reported: string[]): Promise<Unexamined[]> {
  const unreported = hints.withSubmodules.filter((path) => !reported.some((top) => `${path}/`.startsWith(`${top}/`)));
  const found: Unexamined[] = [
    { kind: "marked-files", items: await withoutSparse(git, root, hints.marked) },
    { kind: "ignoring-submodules", items: await withIgnoredChanges(git, root, unreported) },
  ];
  return found.filter(({ items }) => items.length > 0);
}

/** A sparse checkout marks the files that it leaves out, and those hold no changes. */
async function withoutSparse(git: Git, root: string, marked: string[]): Promise<string[]> {
  const isSparse = await git.output("config", "--type=bool", "--default=false", "core.sparseCheckout");
  if (isSparse.trim() === "false") return marked;
  const isPresent = (path: string): boolean => existsSync(join(root, path));
  // Whole folders are left out, often with most of the files.
  const folders = [...Map.groupBy(marked, (path) => dirname(path))];
  return folders.flatMap(([folder, paths]) => (isPresent(folder) ? paths.filter(isPresent) : []));
}

/** `--ignore-submodules=none` reaches one level only, so each submodule that has its own is asked directly. */
async function withIgnoredChanges(git: Git, root: string, folders: string[]): Promise<string[]> {
  const changed: string[] = [];
  for (const folder of folders.filter((path) => existsSync(join(root, path, ".git")))) {
    // Spelt out, so that the user's GIT_DIR does not apply.
    const there = ["-C", join(root, folder), "--git-dir=.git", "--work-tree=."];
    if (await git.output(...there, "status", "--porcelain", "--ignore-submodules=none")) changed.push(folder);
  }
  return changed;
}
