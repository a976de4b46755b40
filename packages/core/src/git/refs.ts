import type { SimpleGit } from "simple-git";
import { lazy } from "../entry/index.ts";

const loadSimpleGit = lazy(() => import("simple-git"));

const USUAL_BASES = ["main", "master", "trunk", "develop"];

async function open(cwd: string): Promise<SimpleGit> {
  return (await loadSimpleGit()).simpleGit({ baseDir: cwd, trimmed: true });
}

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
  const git = await open(cwd);
  return parseBranches(await git.raw(...BRANCH_QUERY, "--sort=-committerdate", "refs/heads", "refs/remotes"));
}

export function parseBranches(output: string): Branch[] {
  return output
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [ref = "", commit = "", target] = line.split(" ");
      const name = ref.replace(/^refs\/(?:heads|remotes)\//, "");
      return { name, commit, remote: ref.startsWith("refs/remotes/"), ...(target && { target }) };
    });
}

/** The branch that work is normally merged into: a remote's default branch, or else one with a usual name. */
export function chooseBase(branches: readonly Branch[]): string | undefined {
  const names = new Set(branches.map((branch) => branch.name));
  const remotes = branches.filter((branch) => branch.remote).map((branch) => branch.name.split("/", 1)[0]);
  const onRemotes = [...new Set(["origin", "upstream", ...remotes])].flatMap((remote) => [
    branches.find((branch) => branch.name === `${remote}/HEAD`)?.target,
    ...USUAL_BASES.map((name) => `${remote}/${name}`),
  ]);
  return [...onRemotes, ...USUAL_BASES].find((name) => name !== undefined && names.has(name));
}

export async function detectBase(cwd: string): Promise<string | undefined> {
  return chooseBase(await listBranches(cwd));
}

/** The commit that `ref` names, or undefined when it names none. */
export async function resolveCommit(cwd: string, ref: string): Promise<string | undefined> {
  if (ref.startsWith("-")) return undefined;
  const git = await open(cwd);
  const output = await git.raw("rev-parse", "--verify", "--quiet", `${ref}^{commit}`).catch(() => "");
  // For a range git prints both ends and fails quietly, which simple-git takes for success.
  return /^[0-9a-f]+$/.test(output) ? output : undefined;
}

/** Undefined when the two commits share no history, as in a shallow clone. */
export async function mergeBase(cwd: string, first: string, second: string): Promise<string | undefined> {
  return (await (await open(cwd)).raw("merge-base", "--end-of-options", first, second)) || undefined;
}
