import { lazy } from "pi-workbench-core/entry";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import { type Git, listSome, shortId, showName, showPath } from "../field.ts";
import type { Hints, Unexamined } from "./hidden.ts";
import type { Location } from "./location.ts";

export interface Distance {
  ahead: number;
  behind: number;
}

export interface Head {
  /** Undefined when detached. */
  branch?: string;
  /** Undefined on an unborn branch. */
  commit?: string;
  upstream?: string;
  /** Missing although there is an upstream: that branch is gone. */
  distance?: Distance;
}

interface Counts {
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
  /** Nothing is called clean unless this is empty. */
  unexamined: Unexamined[];
}

/** How many space-separated fields come before the path, by kind of entry. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, "2": 9, u: 10 };
const LISTED_UNEXAMINED = 3;

const STATUS = [
  // These override settings that would make a dirty tree look clean. Unlike `-uall`, `-c` reaches submodules too.
  ...["-c", "status.showUntrackedFiles=all", "status", "--ignore-submodules=none"],
  ...["--porcelain=v2", "--branch", "-z", "--ahead-behind"],
];

// Few repositories need it, and status is read for every prompt.
const loadHidden = lazy(() => import("./hidden.ts"));

export async function readStatus(git: Git, location: Promise<Location>): Promise<Status> {
  const [{ output, warnings }, index] = await Promise.all([
    git.outputAndWarnings(...STATUS),
    git.output("ls-files", "-v", "-z", "--full-name", "--recurse-submodules", "--", ":/"),
  ]);
  const status = parseStatus(output);
  const unexamined: Unexamined[] = [];
  // Any warning counts, so that a new way for git to skip a file cannot go unmentioned.
  if (warnings.length > 0) unexamined.push({ kind: "warnings", items: warnings });
  const hints = hintsIn(index);
  if (hints.marked.length > 0 || hints.withSubmodules.length > 0) {
    const { findHidden } = await loadHidden();
    unexamined.push(...(await findHidden(git, (await location).root, hints, [...status.submodules.keys()])));
  }
  return { ...status, unexamined };
}

function hintsIn(index: string): Hints {
  const paths = (pattern: RegExp): string[] => [...`\0${index}`.matchAll(pattern)].map(([, path = ""]) => path);
  return {
    // The tag is `S` for skip-worktree, and in lower case for assume-unchanged.
    marked: paths(/\0[a-zS] ([^\0]+)/g),
    withSubmodules: index.includes("/.gitmodules\0") ? paths(/\0. ([^\0]+)\/\.gitmodules(?=\0)/g) : [],
  };
}

/** Where HEAD is, for when status has no answer: in a bare repository, or when it fails. */
export async function readHead(git: Git): Promise<Head> {
  const [branch, commit] = await Promise.all([
    // This fails on a damaged branch, so that one is not taken for unborn.
    git.output("branch", "--show-current"),
    git.output("rev-parse", "--revs-only", "HEAD"),
  ]);
  return { branch: branch.trim() || undefined, commit: commit.trim() || undefined };
}

function parseStatus(output: string): Omit<Status, "unexamined"> {
  const counts: Counts = { modified: 0, staged: 0, untracked: 0, deleted: 0, conflicts: 0 };
  const headers = new Map<string, string>();
  const changedPaths: string[] = [];
  const submodules = new Map<string, string>();
  for (const { fields, oldPaths } of entriesOf(output)) {
    const [kind = "", state = "", submodule = ""] = fields;
    if (kind === "#") headers.set(state, fields.slice(2).join(" "));
    if (kind === "?") counts.untracked++;
    const pathStart = FIELDS_BEFORE_PATH[kind];
    if (!pathStart) continue;

    const path = fields.slice(pathStart).join(" ");
    if (submodule.startsWith("S")) submodules.set(path, submodule);
    else changedPaths.push(path, ...oldPaths);
    if (kind === "u") counts.conflicts++;
    else countChange(counts, state);
  }
  return { head: parseHead(headers), counts, changedPaths, submodules };
}

/** A rename takes two records: the second is its old path. */
function* entriesOf(output: string): Iterable<{ fields: string[]; oldPaths: string[] }> {
  const records = output.split("\0").values();
  for (const record of records) {
    const fields = record.split(" ");
    yield { fields, oldPaths: fields[0] === "2" ? [records.next().value ?? ""] : [] };
  }
}

function countChange(counts: Counts, [index, workingTree]: string): void {
  if (index !== ".") counts.staged++;
  if (workingTree !== "." && workingTree !== "D") counts.modified++;
  if (index === "D" || workingTree === "D") counts.deleted++;
}

function parseHead(headers: Map<string, string>): Head {
  const branch = headers.get("branch.head");
  const commit = headers.get("branch.oid");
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

export function describeHead({ branch, commit }: Head): string {
  if (!branch) return `detached HEAD at ${shortId(commit ?? "")}`;
  return showName(branch) + (commit ? "" : " (unborn: no commits yet)");
}

export function describeDirty({ counts, submodules, unexamined }: Status): string {
  const { modified, staged, untracked, deleted, conflicts } = counts;
  let text = `${modified} modified, ${staged} staged, ${untracked} untracked, ${deleted} deleted`;
  if (conflicts > 0) text += `, ${conflicts} CONFLICTS`;
  if (submodules.size > 0) text += ` (including ${countOf(submodules.size, "submodule")})`;
  if (unexamined.length > 0) return `${text} — may be more: ${unexamined.map(describeUnexamined).join("; ")}`;
  return Object.values(counts).every((count) => count === 0) ? `${text} (clean)` : text;
}

function describeUnexamined({ kind, items }: Unexamined): string {
  const show = (item: string): string => (kind === "warnings" ? oneLine(item, 160) : showPath(item));
  const some = listSome(items.map(show), LISTED_UNEXAMINED);
  if (kind === "warnings") return `git warned (${some})`;
  if (kind === "ignoring-submodules") return `changes in a submodule that ${some} is set to ignore`;
  return `${countOf(items.length, "file")} not examined, marked assume-unchanged or skip-worktree (${some})`;
}
