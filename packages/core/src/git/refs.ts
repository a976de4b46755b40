import { GitError, gitAnswer, gitOutput, runGit } from "./run.ts";

const USUAL_BASES = ["main", "master", "trunk", "develop"];
const USUAL_REMOTES = ["origin", "upstream"];

export interface Branch {
  /** `main`, or `origin/main`. */
  name: string;
  commit: string;
  remote: boolean;
  /** Where a symbolic ref such as `origin/HEAD` points. */
  target?: string;
}

/** The git arguments whose output `parseBranches` reads. Add the refs to list. */
export const BRANCH_QUERY = ["for-each-ref", "--format=%(refname) %(objectname) %(symref:lstrip=2)"] as const;

/** Local and remote-tracking branches, the most recently committed to first. */
export async function listBranches(cwd: string): Promise<Branch[]> {
  return parseBranches(await gitOutput(cwd, [...BRANCH_QUERY, "--sort=-committerdate", "refs/heads", "refs/remotes"]));
}

export function parseBranches(output: string): Branch[] {
  return output
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [ref = "", commit = "", target] = line.split(" ");
      const name = ref.replace(/^refs\/(?:heads|remotes)\//, "");
      const branch: Branch = { name, commit, remote: ref.startsWith("refs/remotes/") };
      if (target) branch.target = target;
      return branch;
    });
}

/** The branch that work is normally merged into: a remote's default branch, or else one with a usual name. */
export function chooseBase(branches: readonly Branch[]): string | undefined {
  return remoteDefaults(branches)[0] ?? USUAL_BASES.find((usual) => branches.some(({ name }) => name === usual));
}

/** As `chooseBase`, but among several remotes the one from which HEAD parted last, since a fork may be far behind. */
export async function detectBase(cwd: string): Promise<string | undefined> {
  const branches = await listBranches(cwd);
  const defaults = remoteDefaults(branches);
  if (defaults.length < 2 || !(await resolveCommit(cwd, "HEAD"))) return chooseBase(branches);
  const mirrors = await mirrorsAmong(cwd, defaults.slice(1));
  const candidates = defaults.filter((name) => !mirrors.includes(name));
  return (await nearest(cwd, candidates)).name;
}

/** A warning when a comparison with the branch `base` would take in commits that a remote's copy of it already has. */
export async function staleBaseWarning(cwd: string, base: string): Promise<string | undefined> {
  const branches = await listBranches(cwd);
  const name = base.replace(/^refs\/(?:heads|remotes)\//, "");
  const alias = branches.find((branch) => branch.name === name || branch.name === `${name}/HEAD`);
  const named = branches.find((branch) => branch.name === (alias?.target ?? alias?.name));
  if (!named || !(await resolveCommit(cwd, "HEAD"))) return undefined;

  const copies = branches.filter((branch) => branch.remote && ownName(branch) === ownName(named));
  const rivals = copies.map((branch) => branch.name);
  if (USUAL_BASES.includes(ownName(named))) rivals.push(...remoteDefaults(branches));
  const others = rivals.filter((rival) => rival !== chooseBase(branches));
  const mirrors = await mirrorsAmong(cwd, others);
  const best = await nearest(cwd, [named.name, ...rivals.filter((rival) => !mirrors.includes(rival))]);
  if (best.name === named.name) return undefined;
  // What the user has pushed to their fork is their own work, not news that another remote lacks.
  if (named.remote && (await wasLastPushed(cwd, best.name))) return undefined;
  const extra = (await commitsSince(cwd, named.name)) - best.commits;
  const commits = extra === 1 ? "1 commit" : `${extra} commits`;
  return `${base} is stale: the change takes in ${commits} that ${best.name} already has. Compare with ${best.name}, or update ${base}.`;
}

/** The commit that `ref` names, or undefined when it names none. Throws a `GitError` when git cannot tell. */
export async function resolveCommit(cwd: string, ref: string): Promise<string | undefined> {
  if (ref.startsWith("-")) return undefined;
  const commit = await gitAnswer(cwd, ["rev-parse", "--verify", "--quiet", `${ref}^{commit}`]);
  if (!commit && ref === "HEAD") await assertUnborn(cwd);
  // For `^main` git prints the commit with its caret.
  return commit && /^[0-9a-f]+$/.test(commit) ? commit : undefined;
}

/** Undefined when the two commits share no history, as in a shallow clone. */
export function mergeBase(cwd: string, first: string, second: string): Promise<string | undefined> {
  return gitAnswer(cwd, ["merge-base", "--end-of-options", first, second]);
}

// Git gives the same quiet "no" for a branch without commits as for one whose ref or commit is damaged.
async function assertUnborn(cwd: string): Promise<void> {
  const branch = (await runGit(cwd, ["symbolic-ref", "--quiet", "HEAD"])).stdout;
  if (branch && !(await gitAnswer(cwd, ["rev-parse", "--verify", "--quiet", "HEAD"]))) return;
  throw new GitError("failed", "git cannot read the commit that HEAD names; git fsck will say what is damaged");
}

/** Each remote's default branch, with `origin` and `upstream` first. */
function remoteDefaults(branches: readonly Branch[]): string[] {
  const byName = new Map(branches.map((branch) => [branch.name, branch]));
  const remotes = branches.filter((branch) => branch.remote).map((branch) => branch.name.split("/", 1)[0]);
  return [...new Set([...USUAL_REMOTES, ...remotes])].flatMap((remote) => {
    const candidates = [byName.get(`${remote}/HEAD`)?.target, ...USUAL_BASES.map((name) => `${remote}/${name}`)];
    return candidates.find((name) => name !== undefined && byName.has(name)) ?? [];
  });
}

/**
 * The remote branches that seem only to receive the user's work, as one for deployment does. As a base, such a branch
 * would hide that work. None is on `origin` or `upstream`, or is followed by a local branch.
 */
async function mirrorsAmong(cwd: string, names: string[]): Promise<string[]> {
  const followed = (await gitOutput(cwd, ["for-each-ref", "--format=%(upstream:lstrip=2)", "refs/heads"])).split("\n");
  const mirrors: string[] = [];
  for (const name of new Set(names)) {
    if (USUAL_REMOTES.some((remote) => name.startsWith(`${remote}/`)) || followed.includes(name)) continue;
    if ((await commitsSince(cwd, name)) === 0 || (await wasLastPushed(cwd, name))) mirrors.push(name);
  }
  return mirrors;
}

async function wasLastPushed(cwd: string, remoteBranch: string): Promise<boolean> {
  const query = ["log", "--walk-reflogs", "--no-show-signature", "-1", "--format=%gs", `refs/remotes/${remoteBranch}`];
  return (await gitOutput(cwd, [...query, "--"])) === "update by push\n";
}

/** `main`, for `origin/main` too. */
function ownName({ name, remote }: Branch): string {
  return remote ? name.slice(name.indexOf("/") + 1) : name;
}

/** The branch that lacks the fewest of HEAD's commits. The earlier one wins a tie. */
async function nearest(cwd: string, names: string[]): Promise<{ name: string; commits: number }> {
  const measured = [...new Set(names)].map(async (name) => ({ name, commits: await commitsSince(cwd, name) }));
  return (await Promise.all(measured)).reduce((best, next) => (next.commits < best.commits ? next : best));
}

async function commitsSince(cwd: string, branch: string): Promise<number> {
  return Number(await gitOutput(cwd, ["rev-list", "--count", "HEAD", `^${branch}`, "--"]));
}
