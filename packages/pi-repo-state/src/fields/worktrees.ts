import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { type Git, listSome, showName, showPath } from "../field.ts";
import type { Location } from "./location.ts";

export interface Worktree {
  path: string;
  branch?: string;
  /** Any of `bare`, `detached`, `locked` and `prunable`. */
  flags: string[];
}

/** The primary one first. */
export async function readWorktrees(git: Git, { gitDirectory, linked }: Location): Promise<Worktree[]> {
  // `-z` would need git 2.36, so a path runs up to the attribute that always follows it.
  const blocks = (await git.output("worktree", "list", "--porcelain")).matchAll(
    /^worktree (.*?)\n((?:HEAD [0-9a-f]+|bare)\n.*?)(?<=\n)\n/gms,
  );
  const worktrees = [...blocks].map(([, path = "", attributes = ""]) => ({
    path,
    branch: /^branch refs\/heads\/(.*)/m.exec(attributes)?.[1],
    flags: attributes.match(/^(?:bare|detached|locked|prunable)\b/gm) ?? [],
  }));
  // Git passes over a worktree whose record it cannot read, without a word.
  const records = resolve(gitDirectory, linked ? ".." : "worktrees");
  const recorded = existsSync(records) ? readdirSync(records, { withFileTypes: true }) : [];
  const expected = 1 + recorded.filter((record) => record.isDirectory()).length;
  if (worktrees.length < expected) throw new Error(`git lists ${worktrees.length} of ${expected}; see ${records}`);
  return worktrees;
}

export function describeWorktrees(worktrees: Worktree[]): string {
  if (worktrees.length === 1) return "1 (this one)";
  const each = worktrees.map(({ path, branch, flags }, index) => {
    const notes = [index === 0 && "primary", branch && showName(branch), ...flags].filter(Boolean);
    return `${showPath(path)} (${notes.join(", ")})`;
  });
  return `${worktrees.length} — ${listSome(each)}`;
}
