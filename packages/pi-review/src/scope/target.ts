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
  paths?: string[];
  /** Tells it from the branch's current work, whose reviews it does not follow on from. */
  subject?: string;
  pull?: PullRequest;
  warning?: string;
}

interface TargetContext {
  root: string;
  cwd: string;
  signal?: AbortSignal;
}

/** What one word of the command names: a change, or a path within the change. */
interface Named {
  change?(): Promise<Target>;
  path?: string;
  /** The working tree does not have the path. */
  isMissing?: boolean;
}

/** `words` are any number of paths, and at most one ref, range or pull request. Throws an error that says what was wrong. */
export async function resolveTarget(place: TargetContext, words: string[], isStaged = false): Promise<Target> {
  const { root } = place;
  const named = await Promise.all(words.map(async (word) => ({ word, ...(await whatIsNamed(place, word)) })));
  const changes = named.filter(({ change }) => change);
  const spelled = changes.map(({ word }) => word).join(" and ");
  if (changes.length > 1) throw new Error(`Give one ref, range or pull request, not ${spelled}.`);
  if (isStaged && spelled)
    throw new Error(`--staged compares the index with HEAD, so it takes paths, but not ${spelled}.`);
  const target = await (changes[0]?.change?.() ?? (isStaged ? stagedWork(root) : currentWork(root)));

  const paths: string[] = [];
  for (const { word, path, isMissing } of named) {
    if (path === undefined) continue;
    if (isMissing && !(await isInEitherEnd(root, target, path))) {
      throw new Error(`${word} is not a path, a ref, a range or a pull request number in this repository.`);
    }
    paths.push(path);
  }
  if (paths.length === 0 || paths.includes(".")) return target;
  return { ...target, paths, description: `${target.description}, in ${paths.join(", ")}` };
}

async function whatIsNamed(place: TargetContext, typed: string): Promise<Named> {
  const { root } = place;
  if (/^#\d+$|^https?:\/\/\S+\/pull\/\d+/.test(typed))
    return { change: () => pullRequest(place, typed.replace(/^#/, "")) };

  const absolute = resolveUserPath(realpathSync(place.cwd), typed);
  const isNumber = /^\d{1,6}$/.test(typed);
  const isRange = /^(?!\.\.[\\/])\S*\.\.|\^!$/.test(typed);
  // A short number may by chance begin a commit's id.
  const commit = isNumber || isRange ? undefined : await resolveCommit(root, typed);
  const exists = existsSync(absolute);
  if (exists && commit) {
    throw new Error(`${typed} is both a path and a ref. Write ./${typed} for the path, or ${typed}^0 for the ref.`);
  }
  if (exists) return { path: pathWithin(root, isInside(root, absolute) ? absolute : realpathSync(absolute)) };
  if (isNumber) return { change: () => pullRequest(place, typed) };
  if (commit) return { change: () => againstRef(root, typed, commit) };
  if (isRange) return { change: () => range(root, typed) };
  return { path: pathWithin(root, absolute), isMissing: true };
}

function pathWithin(root: string, absolute: string): string {
  if (!isInside(root, absolute)) throw new Error(`${absolute} is outside the repository ${root}.`);
  return displayPath(root, absolute);
}

async function isInEitherEnd(root: string, { from, to = from }: Target, path: string): Promise<boolean> {
  const list = (tree: string): Promise<string> => gitOutput(root, ["--literal-pathspecs", "ls-tree", tree, "--", path]);
  return Boolean((await list(from)) || (await list(to)));
}

async function stagedWork(root: string): Promise<Target> {
  const from = (await resolveCommit(root, "HEAD")) ?? (await emptyTree(root)).tree;
  return { description: "staged work", subject: "staged", from };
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

/** A ref is the base of the current work, unless it is the current branch, or one seen from its own base. */
async function againstRef(root: string, ref: string, commit: string): Promise<Target> {
  const branch = (await gitOutput(root, ["branch", "--show-current"])).trim();
  if (ref === branch) return currentWork(root);
  const from = await commonAncestor(root, ref, "HEAD");
  const base = await detectBase(root);
  const isBase = (name: string): boolean => base === name || base?.endsWith(`/${name}`) === true;
  const isBehind = from === (await resolveCommit(root, "HEAD"));
  if (from !== commit && !isBase(ref) && (isBehind || isBase(branch))) {
    return { description: `what ${ref} adds to ${branch || "HEAD"}`, subject: ref, from, to: commit };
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
  return {
    description: typed,
    subject: typed,
    from: dots === "..." ? await commonAncestor(root, from, to) : from,
    to,
    warning,
  };
}

async function pullRequest({ root, signal }: TargetContext, selector: string): Promise<Target> {
  const pull = await findPullRequest(root, selector, signal);
  const from = await pullRequestBase(root, pull, signal);
  return { description: `pull request #${pull.number}`, subject: pull.url, from, to: pull.headRefOid, pull };
}

// Falling back to HEAD would let a shallow clone in CI pass with nothing reviewed.
async function commonAncestor(root: string, first: string, second: string): Promise<string> {
  const commit = await mergeBase(root, first, second);
  if (commit) return commit;
  throw new Error(
    `${first} and ${second} share no history here. In a shallow clone run git fetch --unshallow; otherwise give a range, or HEAD for uncommitted work.`,
  );
}
