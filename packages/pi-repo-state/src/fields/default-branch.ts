import { BRANCH_QUERY, chooseBase, parseBranches } from "pi-workbench-core/git/refs";
import type { Git } from "../field.ts";

export interface DefaultBranch {
  /** The local branch, or the remote's where there is no local one. */
  name: string;
  commit: string;
  /** Of the local branch from the remote's. */
  distance?: { ahead: number; behind: number };
  /** Commits on HEAD that the default branch lacks. Undefined when HEAD is unborn. */
  headAhead?: number;
}

/** The default branch of `remote`, as far as the last fetch knows. */
export async function readDefaultBranch(git: Git, remote: string): Promise<DefaultBranch | undefined> {
  const branches = parseBranches(await git(...BRANCH_QUERY, "refs/heads", `refs/remotes/${remote}`));
  const tracking = chooseBase(branches.filter((branch) => branch.remote));
  if (!tracking) return undefined;
  const local = branches.find((branch) => !branch.remote && `${remote}/${branch.name}` === tracking)?.name;
  const remoteRef = `refs/remotes/${tracking}`;
  const ref = local ? `refs/heads/${local}` : remoteRef;
  const [commit, counts, headAhead] = await Promise.all([
    git("rev-parse", ref),
    local && git("rev-list", "--left-right", "--count", `${ref}...${remoteRef}`, "--"),
    git("rev-list", "--count", `${ref}..HEAD`, "--").then(Number, () => undefined),
  ]);
  const [ahead, behind] = counts?.split("\t") ?? [];
  const distance = ahead ? { ahead: Number(ahead), behind: Number(behind) } : undefined;
  return { name: local ?? tracking, commit, distance, headAhead };
}
