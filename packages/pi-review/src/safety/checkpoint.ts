import { lstat } from "node:fs/promises";
import { join } from "node:path";
import {
  type Capture,
  captureWithPermissions,
  changedFiles,
  gitOutput,
  SUBMODULE_MODE,
  type TreeChange,
} from "pi-workbench-core/git";

/** The user's working tree, before the agent touches it. */
export interface Checkpoint extends Capture {
  /** Files, and folders with a final slash, that were there but ignored. */
  ignored: string[];
  /** Untracked folders, with a final slash. Some may be empty, which a snapshot cannot show. */
  folders: string[];
}

/** What happened since a checkpoint. */
export interface Aftermath {
  before: Checkpoint;
  after: Capture;
  /** Changes that can be made and undone apart from the rest: mostly one file each. */
  edits: TreeChange[][];
}

export async function takeCheckpoint(root: string, objectDirectory: string, signal?: AbortSignal): Promise<Checkpoint> {
  const list = async (...command: string[]): Promise<string[]> =>
    (await gitOutput(root, command, { signal })).split("\0").slice(0, -1);
  const status = await list("status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching");
  const untracked = await list("ls-files", "-z", "--others", "--exclude-standard", "--directory");
  return {
    ...(await captureWithPermissions(root, objectDirectory, { signal })),
    ignored: status.filter((record) => record.startsWith("!! ")).map((record) => record.slice(3)),
    folders: untracked.filter((path) => path.endsWith("/")),
  };
}

export async function editsSince(before: Checkpoint): Promise<Aftermath> {
  const { root, objectDirectory } = before.snapshot;
  const after = await captureWithPermissions(root, objectDirectory);
  const changes: TreeChange[] = [];
  for (const change of await changedFiles(before.snapshot, after.snapshot)) {
    if (await isRealEdit(change, before)) changes.push(change);
  }
  // A file that became a folder, or the reverse, cannot be switched without the files inside.
  const paths = new Set(changes.map(({ path }) => path));
  const outermost = ({ path }: TreeChange): string =>
    [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)).find((folder) => paths.has(folder)) ?? path;
  return { before, after, edits: [...Map.groupBy(changes, outermost).values()] };
}

// An edit to .gitignore makes files seem created or deleted. Undoing that would delete the user's own.
async function isRealEdit(
  { path, status, before, after }: TreeChange,
  { ignored, snapshot }: Checkpoint,
): Promise<boolean> {
  if (before?.mode === SUBMODULE_MODE || after?.mode === SUBMODULE_MODE) return false;
  if (status === "added")
    return !ignored.some((entry) => entry === path || (entry.endsWith("/") && path.startsWith(entry)));
  if (status !== "deleted" || (await crossesLink(snapshot.root, path))) return true;
  const stats = await lstat(join(snapshot.root, path)).catch(() => undefined);
  return !stats || stats.isDirectory();
}

/** Whether a link stands where one of the path's folders was, so that the path now opens some other file. */
export async function crossesLink(root: string, path: string): Promise<boolean> {
  const folders = [...path.matchAll(/\//g)].map(({ index }) =>
    lstat(join(root, path.slice(0, index))).catch(() => undefined),
  );
  return (await Promise.all(folders)).some((stats) => stats?.isSymbolicLink());
}
