import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { quote } from "./capture.ts";
import { type GitOptions, gitOutput } from "./run.ts";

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

export interface FileDiff extends TreeChange {
  binary: boolean;
  /** Unified hunks, from the first `@@` on. Empty when no line changed. */
  hunks: string;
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
  const fields = (await diffTree(from, to, ["--raw", "-z"], options)).split("\0").slice(0, -1);
  const changes: TreeChange[] = [];
  for (let index = 0; index < fields.length; ) {
    const [oldMode = "", newMode = "", oldId = "", newId = "", code = ""] = fields[index++]?.slice(1).split(" ") ?? [];
    const status = STATUSES[code.charAt(0)] ?? "modified";
    changes.push({
      status,
      ...(status === "renamed" && { renamedFrom: fields[index++] }),
      path: fields[index++] ?? "",
      ...(status !== "added" && { before: { mode: oldMode, id: oldId } }),
      ...(status !== "deleted" && { after: { mode: newMode, id: newId } }),
    });
  }
  return changes;
}

/** `changedFiles` with each file's hunks. A line that differs only in its ending counts as unchanged. */
export async function diffTrees(
  from: TreeSource,
  to: TreeSource,
  options: CompareOptions & { context?: number } = {},
): Promise<FileDiff[]> {
  const flags = ["--patch", "--full-index", "--ignore-cr-at-eol", `--unified=${options.context ?? 3}`];
  const [changes, patch] = await Promise.all([changedFiles(from, to, options), diffTree(from, to, flags, options)]);
  // Headers quote paths in several ways, so a file's section is found by its two object ids instead.
  const key = (before = "", after = ""): string => [before, after].map((id) => id.replace(/^0+$/, "")).join();
  const sections = new Map<string, string>();
  for (const section of patch.split(/(?<=\n)(?=diff --git )/)) {
    const [, before, after] = /\nindex (\w+)\.\.(\w+)/.exec(section) ?? [];
    const start = section.indexOf("\n@@ ");
    if (before && start >= 0) sections.set(key(before, after), section.slice(start + 1));
    else if (before && section.includes("\nBinary files ")) sections.set(key(before, after), "binary");
  }
  return changes.map((change) => {
    const { before, after } = change;
    // A file that became a link, or the reverse, is shown as removed and then added.
    const changedKind = before && after && before.mode.slice(0, 2) !== after.mode.slice(0, 2);
    const keys = changedKind ? [key(before.id), key("", after.id)] : [key(before?.id, after?.id)];
    const parts = keys.map((ids) => sections.get(ids) ?? "");
    const binary = parts.includes("binary");
    return { ...change, binary, hunks: binary ? "" : parts.join("") };
  });
}

/** A patch that `git apply` takes, binary files included. */
export function patchBetween(from: TreeSource, to: TreeSource, options?: CompareOptions): Promise<Buffer> {
  return outputBytes(to.root, ...diffCommand(from, to, ["--patch", "--binary"], options));
}

/** The bytes of a file in a tree. Throws a `GitError` when the tree has no such file. */
export function readTreeFile(source: TreeSource, path: string): Promise<Buffer> {
  return outputBytes(source.root, ["cat-file", "blob", `${source.tree}:${path}`], { env: seeing(source) });
}

async function outputBytes(root: string, args: string[], options: GitOptions): Promise<Buffer> {
  const scratch = await mkdtemp(join(tmpdir(), "pi-git-"));
  try {
    const stdoutFile = join(scratch, "output");
    await gitOutput(root, args, { ...options, stdoutFile });
    return await readFile(stdoutFile);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function diffTree(from: TreeSource, to: TreeSource, flags: string[], options?: CompareOptions): Promise<string> {
  return gitOutput(to.root, ...diffCommand(from, to, flags, options));
}

function diffCommand(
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

function seeing(...sources: TreeSource[]): NodeJS.ProcessEnv {
  const directories = sources.flatMap(({ objectDirectory }) => (objectDirectory ? quote(objectDirectory) : []));
  const all = [...directories, process.env.GIT_ALTERNATE_OBJECT_DIRECTORIES ?? []].flat();
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: all.join(delimiter) };
}
