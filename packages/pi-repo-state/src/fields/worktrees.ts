import type { Git } from "../field.ts";

export interface Worktree {
  path: string;
  branch?: string;
  /** Any of `bare`, `detached`, `locked` and `prunable`. */
  flags: string[];
}

/** The primary one first. */
export async function readWorktrees(git: Git): Promise<Worktree[]> {
  // `-z` would need git 2.36, so a path runs up to the attribute that always follows it.
  const blocks = (await git("worktree", "list", "--porcelain")).matchAll(
    /^worktree (.*?)\n((?:HEAD [0-9a-f]+|bare)\n.*?)(?<=\n)\n/gms,
  );
  return [...blocks].map(([, path = "", attributes = ""]) => ({
    path,
    branch: /^branch refs\/heads\/(.*)/m.exec(attributes)?.[1],
    flags: attributes.match(/^(?:bare|detached|locked|prunable)\b/gm) ?? [],
  }));
}
