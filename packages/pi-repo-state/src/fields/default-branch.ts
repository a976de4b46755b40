import { BRANCH_QUERY, type Branch, chooseBase, parseBranches } from "pi-workbench-core/git/refs";
import type { Git } from "../field.ts";
import type { Distance } from "./status.ts";

export interface DefaultBranch {
  remote: Branch;
  /** The local branch of the same name, and how far it is from the remote's. */
  local?: Branch & Distance;
  /** The one that HEAD left last, and the commits that HEAD has added. Undefined when HEAD is unborn. */
  nearest?: { name: string; ahead: number };
}

// Each costs a process on every prompt.
const MAX_REMOTES_COMPARED = 4;

export async function readBranches(git: Git): Promise<Branch[]> {
  return parseBranches(await git.output(...BRANCH_QUERY, "refs/heads", "refs/remotes"));
}

/** As far as the last fetch knows. Of several remotes the nearest to HEAD wins, since `origin` may be a stale fork. */
export async function findDefaultBranch(
  git: Git,
  branches: Branch[],
  remoteNames: string[],
  head: string | undefined,
): Promise<DefaultBranch | undefined> {
  const candidates = remoteNames
    .toSorted((a, b) => Number(b === "upstream") - Number(a === "upstream"))
    .flatMap((remoteName) => defaultOf(remoteName, branches) ?? [])
    .slice(0, MAX_REMOTES_COMPARED);
  // A branch and its remote copy are usually one commit, which is measured once.
  const measured = new Map<string, Promise<Distance>>();
  const distance = (ours: string, theirs: string): Promise<Distance> => {
    const range = `${ours}...${theirs}`;
    const pending = measured.get(range) ?? distanceBetween(git, ours, theirs);
    measured.set(range, pending);
    return pending;
  };

  const compared = candidates.map(async ({ remote, local }): Promise<DefaultBranch> => {
    const gaps = [local, remote].map(async (branch) =>
      branch && head ? [{ name: branch.name, ahead: (await distance(head, branch.commit)).ahead }] : [],
    );
    const [fromRemote, ...fromHead] = await Promise.all([local && distance(local.commit, remote.commit), ...gaps]);
    const [nearest] = fromHead.flat().sort((a, b) => a.ahead - b.ahead);
    return { remote, local: local && fromRemote && { ...local, ...fromRemote }, nearest };
  });
  const all = await Promise.all(compared);
  const sources = all.filter((candidate) => !mayOnlyReceive(candidate));
  return (sources.length > 0 ? sources : all).sort((a, b) => (a.nearest?.ahead ?? 0) - (b.nearest?.ahead ?? 0))[0];
}

/** A remote for deployment holds all of HEAD, so it would always be the nearest. */
function mayOnlyReceive({ remote, nearest }: DefaultBranch): boolean {
  return !/^(?:origin|upstream)\//.test(remote.name) && nearest?.name === remote.name && nearest.ahead === 0;
}

function defaultOf(remoteName: string, branches: Branch[]): { remote: Branch; local?: Branch } | undefined {
  const fetched = branches.filter(({ remote, name }) => remote && name.startsWith(`${remoteName}/`));
  const baseName = chooseBase(fetched);
  const remote = fetched.find(({ name }) => name === baseName);
  const local = branches.find((branch) => !branch.remote && `${remoteName}/${branch.name}` === baseName);
  return remote && { remote, local };
}

async function distanceBetween(git: Git, ours: string, theirs: string): Promise<Distance> {
  if (ours === theirs) return { ahead: 0, behind: 0 };
  const output = await git.output("rev-list", "--left-right", "--count", `${ours}...${theirs}`, "--");
  const [ahead, behind] = output.split("\t");
  return { ahead: Number(ahead), behind: Number(behind) };
}
