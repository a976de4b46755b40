import { existsSync, realpathSync } from "node:fs";
import {
  detectBase,
  dirtyPaths,
  emptyTree,
  gitOutput,
  mergeBase,
  resolveCommit,
  staleBaseWarning,
} from "pi-workbench-core/git";
import { displayPath, isInside, resolveUserPath } from "pi-workbench-core/host";
import { findPullRequest, type PullRequest, pullRequestBase } from "./github.ts";

/** Which change is meant. */
interface Target {
  description: string;
  /** A commit, or the empty tree on an unborn branch. */
  from: string;
  /** A commit. The working tree when absent. */
  to?: string;
  /** From the top of the working tree. */
  path?: string;
  pull?: PullRequest;
  warning?: string;
}

interface TargetContext {
  root: string;
  cwd: string;
  signal?: AbortSignal;
}

/** Throws an error that says what was wrong with `typed`. */
export async function resolveTarget(place: TargetContext, typed: string | undefined): Promise<Target> {
  const { root } = place;
  if (typed === undefined) return currentWork(root);
  if (/^#\d+$|^https?:\/\/\S+\/pull\/\d+/.test(typed)) return pullRequest(place, typed.replace(/^#/, ""));

  const absolute = resolveUserPath(realpathSync(place.cwd), typed);
  const isNumber = /^\d{1,6}$/.test(typed);
  const isRange = /^(?!\.\.[\\/])\S*\.\.|\^!$/.test(typed);
  // A short number may by chance begin a commit's id.
  const commit = isNumber || isRange ? undefined : await resolveCommit(root, typed);
  const exists = existsSync(absolute);
  if (exists && commit) {
    throw new Error(`${typed} is both a path and a ref. Write ./${typed} for the path, or ${typed}^0 for the ref.`);
  }
  if (exists) return workUnder(root, isInside(root, absolute) ? absolute : realpathSync(absolute));
  if (isNumber) return pullRequest(place, typed);
  if (commit) return againstRef(root, typed, commit);
  if (isRange) return range(root, typed);

  const deleted = await workUnder(root, absolute);
  if (await gitOutput(root, ["--literal-pathspecs", "ls-tree", deleted.from, "--", deleted.path ?? "."]))
    return deleted;
  throw new Error(`${typed} is not a path, a ref, a range or a pull request number in this repository.`);
}

async function currentWork(root: string): Promise<Target> {
  const head = await resolveCommit(root, "HEAD");
  if (!head) return { description: "uncommitted work", from: (await emptyTree(root)).tree };
  const base = await detectBase(root);
  if (!base) {
    await refuseIfNothingToCompare(root);
    return { description: "uncommitted work only, as no base branch was found", from: head };
  }
  const from = await commonAncestor(root, base, "HEAD");
  return {
    description: from === head ? "uncommitted work" : `this branch against ${base}, with uncommitted work`,
    from,
  };
}

// CI fetches one branch by default. Calling that an empty change would pass every pull request unread.
async function refuseIfNothingToCompare(root: string): Promise<void> {
  if (!(await gitOutput(root, ["remote"])) || (await dirtyPaths(root)).length > 0) return;
  throw new Error(
    "This clone has no base branch to compare with, and no uncommitted work. Fetch the base branch with its history, or name a ref or a range.",
  );
}

async function workUnder(root: string, absolute: string): Promise<Target> {
  if (!isInside(root, absolute)) throw new Error(`${absolute} is outside the repository ${root}.`);
  const work = await currentWork(root);
  const path = displayPath(root, absolute);
  return path === "." ? work : { ...work, path, description: `${work.description}, in ${path}` };
}

/** A ref is the base of the current work, unless it is the current branch, or one seen from its own base. */
async function againstRef(root: string, ref: string, commit: string): Promise<Target> {
  const branch = (await gitOutput(root, ["branch", "--show-current"])).trim();
  if (ref === branch) return currentWork(root);
  const from = await commonAncestor(root, ref, "HEAD");
  const base = await detectBase(root);
  const isBase = (name: string): boolean => base === name || base?.endsWith(`/${name}`) === true;
  const isBehind = from === (await resolveCommit(root, "HEAD"));
  if (from !== commit && !isBase(ref) && (isBehind || isBase(branch))) {
    return { description: `what ${ref} adds to ${branch || "HEAD"}`, from, to: commit };
  }
  return {
    description: `everything since ${ref}, with uncommitted work`,
    from,
    warning: await staleBaseWarning(root, ref),
  };
}

async function range(root: string, typed: string): Promise<Target> {
  const spelled = typed.replace(/^(.+)\^!$/, "$1^..$1");
  const [left, dots, right, extra] = spelled.split(/(\.{2,3})/);
  const [from, to] = await Promise.all([left, right].map((ref) => resolveCommit(root, ref || "HEAD")));
  if (extra) throw new Error(`${typed} is not a range. Write it as A..B or A...B.`);
  if (!from || !to) throw new Error(`${typed} is not a range here: ${from ? right : left} names no commit.`);
  const warning = left && to === (await resolveCommit(root, "HEAD")) ? await staleBaseWarning(root, left) : undefined;
  return { description: typed, from: dots === "..." ? await commonAncestor(root, from, to) : from, to, warning };
}

async function pullRequest({ root, signal }: TargetContext, selector: string): Promise<Target> {
  const pull = await findPullRequest(root, selector, signal);
  const from = await pullRequestBase(root, pull, signal);
  return { description: `pull request #${pull.number}`, from, to: pull.headRefOid, pull };
}

// Falling back to HEAD would let a shallow clone in CI pass with nothing reviewed.
async function commonAncestor(root: string, first: string, second: string): Promise<string> {
  const commit = await mergeBase(root, first, second);
  if (commit) return commit;
  throw new Error(
    `${first} and ${second} share no history here. In a shallow clone run git fetch --unshallow; otherwise give a range, or HEAD for uncommitted work.`,
  );
}
