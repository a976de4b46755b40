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

/** The working tree as it is now, with those files of the checkpoint that an edit to .gitignore has hidden since. */
export async function captureAgain({ snapshot }: Checkpoint): Promise<Capture> {
  const { root, objectDirectory } = snapshot;
  const visible = await captureWithPermissions(root, objectDirectory);
  const gone = (await changedFiles(snapshot, visible.snapshot)).filter(({ status }) => status === "deleted");
  const include: string[] = [];
  for (const { path } of gone) {
    const isThere = await lstat(join(root, path)).catch(() => undefined);
    if (isThere && !(await crossesLink(root, path))) include.push(path);
  }
  return include.length > 0 ? captureWithPermissions(root, objectDirectory, { include }) : visible;
}

export async function editsSince(before: Checkpoint): Promise<Aftermath> {
  const after = await captureAgain(before);
  const changes = (await changedFiles(before.snapshot, after.snapshot)).filter((change) => isRealEdit(change, before));
  const moves = await changedFiles(before.snapshot, after.snapshot, { renames: true });
  return { before, after, edits: joinMoves(byOutermostPath(changes), moves) };
}

export function pathsOf(edits: TreeChange[][]): string[] {
  return edits
    .flat()
    .map(({ path }) => path)
    .sort();
}

// A file that became a folder, or the reverse, cannot be switched without the files inside.
function byOutermostPath(changes: TreeChange[]): TreeChange[][] {
  const paths = new Set(changes.map(({ path }) => path));
  const outermost = ({ path }: TreeChange): string =>
    [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)).find((folder) => paths.has(folder)) ?? path;
  return [...Map.groupBy(changes, outermost).values()];
}

// Keeping the deletion while undoing the creation would leave a moved file in neither place.
function joinMoves(edits: TreeChange[][], moves: TreeChange[]): TreeChange[][] {
  let joined = edits;
  for (const { path, renamedFrom } of moves.filter(({ status }) => status === "renamed")) {
    const ends = joined.filter((edit) => edit.some((change) => change.path === path || change.path === renamedFrom));
    if (ends.length > 1) joined = [...joined.filter((edit) => !ends.includes(edit)), ends.flat()];
  }
  return joined;
}

function isRealEdit({ path, status, before, after }: TreeChange, { ignored }: Checkpoint): boolean {
  if (before?.mode === SUBMODULE_MODE || after?.mode === SUBMODULE_MODE) return false;
  // An edit to .gitignore makes ignored files seem created. Undoing that would delete the user's own.
  const wasIgnored = (entry: string): boolean => entry === path || (entry.endsWith("/") && path.startsWith(entry));
  return status !== "added" || !ignored.some(wasIgnored);
}

/** Whether a link stands where one of the path's folders was, so that the path now opens some other file. */
export async function crossesLink(root: string, path: string): Promise<boolean> {
  const folders = [...path.matchAll(/\//g)].map(({ index }) =>
    lstat(join(root, path.slice(0, index))).catch(() => undefined),
  );
  return (await Promise.all(folders)).some((stats) => stats?.isSymbolicLink());
}
