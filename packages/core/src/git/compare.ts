import { delimiter } from "node:path";
import { quote } from "./capture.ts";
import { type GitOptions, gitBytes, gitOutput } from "./run.ts";

/** A snapshot, or a commit or tree of the repository itself. */
export interface TreeSource {
  root: string;
  tree: string;
  objectDirectory?: string;
}

export interface TreeEntry {
  mode: string;
  id: string;
}

export interface TreeChange {
  /** Relative to the top of the working tree. */
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  renamedFrom?: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

export interface CompareOptions extends Pick<GitOptions, "signal"> {
  /** Literal paths, from the top of the working tree, to which the comparison is limited. */
  paths?: readonly string[];
  /** Reports a move as one change, not as a deletion and an addition. */
  renames?: boolean;
}

const STATUSES: Record<string, TreeChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** Paths with staged, unstaged or untracked work, from the top of the working tree. A rename gives both names. */
export async function dirtyPaths(root: string, options?: Pick<GitOptions, "signal">): Promise<string[]> {
  const status = await gitOutput(root, ["status", "--porcelain", "-z", "-uall", "--no-renames"], options);
  return [...new Set(status.split("\0").flatMap((record) => (record ? record.slice(3) : [])))].sort();
}

/** The tree with nothing in it, to compare with where there is no commit. */
export async function emptyTree(root: string): Promise<TreeSource> {
  return { root, tree: (await gitOutput(root, ["hash-object", "-t", "tree", "--stdin"], { input: "" })).trim() };
}

/** The files that differ between two trees of one repository. */
export async function changedFiles(from: TreeSource, to: TreeSource, options?: CompareOptions): Promise<TreeChange[]> {
  const listing = await gitOutput(to.root, ...diffCommand(from, to, ["--raw", "-z"], options));
  const fields = listing.split("\0").slice(0, -1);
  const changes: TreeChange[] = [];
  for (let index = 0; index < fields.length; ) {
    const [oldMode = "", newMode = "", oldId = "", newId = "", code = ""] = fields[index++]?.slice(1).split(" ") ?? [];
    const change: TreeChange = { status: STATUSES[code.charAt(0)] ?? "modified", path: fields[index++] ?? "" };
    if (change.status === "renamed") {
      change.renamedFrom = change.path;
      change.path = fields[index++] ?? "";
    }
    if (change.status !== "added") change.before = { mode: oldMode, id: oldId };
    if (change.status !== "deleted") change.after = { mode: newMode, id: newId };
    changes.push(change);
  }
  return changes;
}

/** The bytes of a file in a tree. Throws a `GitError` when the tree has no such file. */
export function readTreeFile(source: TreeSource, path: string): Promise<Buffer> {
  return gitBytes(source.root, ["cat-file", "blob", `${source.tree}:${path}`], { env: seeing(source) });
}

export function diffCommand(
  from: TreeSource,
  to: TreeSource,
  flags: string[],
  { paths = [], renames = false, signal }: CompareOptions = {},
): [string[], GitOptions] {
  const command = ["-c", "diff.suppressBlankEmpty=false", "--literal-pathspecs", "diff-tree", "-r", ...flags];
  const trees = ["--end-of-options", from.tree, to.tree, "--", ...paths];
  const env = { ...seeing(from, to), GIT_DIFF_OPTS: undefined };
  return [[...command, renames ? "--find-renames" : "--no-renames", ...trees], { signal, env }];
}

/** The variables with which git also finds the objects of these snapshots. */
export function seeing(...sources: TreeSource[]): NodeJS.ProcessEnv {
  const directories = sources.flatMap(({ objectDirectory }) => (objectDirectory ? quote(objectDirectory) : []));
  const all = [...directories, process.env.GIT_ALTERNATE_OBJECT_DIRECTORIES ?? []].flat();
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: all.join(delimiter) };
}
