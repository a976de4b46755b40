import { BRANCH_QUERY, chooseBase, parseBranches } from "pi-workbench-core/git/refs";
import type { Git } from "../field.ts";
import type { Head } from "./status.ts";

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
export async function readDefaultBranch(
  git: Git,
  remote: string,
  head: Promise<Head | undefined>,
): Promise<DefaultBranch | undefined> {
  const branches = parseBranches(await git(...BRANCH_QUERY, "refs/heads", `refs/remotes/${remote}`));
  const baseName = chooseBase(branches.filter((branch) => branch.remote));
  const tracking = branches.find((branch) => branch.remote && branch.name === baseName);
  if (!tracking) return undefined;
  const local = branches.find((branch) => !branch.remote && `${remote}/${branch.name}` === baseName);
  const { name, commit } = local ?? tracking;
  const [distance, headDistance] = await Promise.all([
    local && distanceBetween(git, commit, tracking.commit),
    head.then((known) => (known?.commit ? distanceBetween(git, known.commit, commit) : undefined)),
  ]);
  return { name, commit, distance, headAhead: headDistance?.ahead };
}

async function distanceBetween(git: Git, ours: string, theirs: string): Promise<{ ahead: number; behind: number }> {
  if (ours === theirs) return { ahead: 0, behind: 0 };
  const [ahead, behind] = (await git("rev-list", "--left-right", "--count", `${ours}...${theirs}`, "--")).split("\t");
  return { ahead: Number(ahead), behind: Number(behind) };
}
