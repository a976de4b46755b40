import type { Git } from "../field.ts";

export interface Head {
  /** Undefined when detached. */
  branch?: string;
  /** Undefined on an unborn branch. */
  commit?: string;
  upstream?: string;
  /** Missing although there is an upstream: that branch is gone. */
  distance?: { ahead: number; behind: number };
}

export interface Counts {
  modified: number;
  staged: number;
  untracked: number;
  deleted: number;
  conflicts: number;
}

export interface Status {
  head: Head;
  counts: Counts;
  /** Tracked paths that differ, with both names of a rename. Submodules are kept apart. */
  changedPaths: string[];
  /** Git's `S<commit><modified><untracked>` flags, by path. */
  submodules: Map<string, string>;
}

/** How many space-separated fields come before the path, by kind of entry. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, "2": 9, u: 10 };

export async function readStatus(git: Git): Promise<Status> {
  // The last two options override settings that would make a dirty tree look clean.
  return parseStatus(
    await git("status", "--porcelain=v2", "--branch", "-z", "--ahead-behind", "-uall", "--ignore-submodules=none"),
  );
}

/** Where HEAD is, for when status has no answer: in a bare repository, or when it fails. */
export async function readHead(git: Git): Promise<Head> {
  const [branch, commit] = await Promise.all([
    git("branch", "--show-current"),
    git("rev-parse", "--revs-only", "HEAD"),
  ]);
  return { branch: branch.trim() || undefined, commit: commit.trim() || undefined };
}

/** The branches that have an upstream in the configuration. Status leaves out one that the remote's refspec never fetches. */
export async function readTrackingBranches(git: Git): Promise<string[]> {
  const keys = await git("config", "--name-only", "--get-regexp", "^branch\\..*\\.merge$");
  return keys.split("\n").map((key) => key.slice("branch.".length, -".merge".length));
}

function parseStatus(output: string): Status {
  const counts: Counts = { modified: 0, staged: 0, untracked: 0, deleted: 0, conflicts: 0 };
  const headers = new Map<string, string>();
  const changedPaths: string[] = [];
  const submodules = new Map<string, string>();
  const records = output.split("\0").values();
  for (const record of records) {
    const fields = record.split(" ");
    const [kind = "", state = "", submodule = ""] = fields;
    if (kind === "#") headers.set(state, fields.slice(2).join(" "));
    if (kind === "?") counts.untracked++;
    const pathStart = FIELDS_BEFORE_PATH[kind];
    if (!pathStart) continue;

    const path = fields.slice(pathStart).join(" ");
    const oldPaths = kind === "2" ? [records.next().value ?? ""] : [];
    if (submodule.startsWith("S")) submodules.set(path, submodule);
    else changedPaths.push(path, ...oldPaths);
    if (kind === "u") counts.conflicts++;
    else countChange(counts, state);
  }
  return { head: parseHead(headers), counts, changedPaths, submodules };
}

function countChange(counts: Counts, [index, workingTree]: string): void {
  if (index !== ".") counts.staged++;
  if (workingTree !== "." && workingTree !== "D") counts.modified++;
  if (index === "D" || workingTree === "D") counts.deleted++;
}

function parseHead(headers: Map<string, string>): Head {
  const [branch, commit] = [headers.get("branch.head"), headers.get("branch.oid")];
  // Git goes on as if the branch were unborn, and so calls every file staged.
  if (branch === "(unknown)" && commit === "(initial)") throw new Error("the branch that HEAD names is damaged");
  const [, ahead, behind] = /^\+(\d+) -(\d+)$/.exec(headers.get("branch.ab") ?? "") ?? [];
  return {
    branch: branch === "(detached)" ? undefined : branch,
    commit: commit === "(initial)" ? undefined : commit,
    upstream: headers.get("branch.upstream"),
    distance: ahead ? { ahead: Number(ahead), behind: Number(behind) } : undefined,
  };
}
