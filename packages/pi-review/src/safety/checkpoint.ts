import { lstat } from "node:fs/promises";
import { join } from "node:path";
import {
  type Capture,
  type CaptureOptions,
  captureWithPermissions,
  changedFiles,
  gitOutput,
  SUBMODULE_MODE,
  SYMLINK_MODE,
  type TreeChange,
  type TreeEntry,
} from "pi-workbench-core/git";
import type { IrreversibleEdit } from "../findings/report.ts";

/** The working tree at one moment. */
export interface Checkpoint extends Capture {
  /** Files, and folders with a final slash, that were there but ignored. */
  ignored: string[];
  /** Untracked folders, with a final slash. Some may be empty, which a snapshot cannot show. */
  folders: string[];
}

/** What the agent did. */
export interface AgentEdits {
  /** The working tree without the edits. */
  before: Checkpoint;
  after: Capture;
  /** Changes that can be made and undone apart from the rest: mostly one file each. */
  edits: TreeChange[][];
  irreversible: IrreversibleEdit[];
}

export async function takeCheckpoint(
  root: string,
  objectDirectory: string,
  options: CaptureOptions = {},
): Promise<Checkpoint> {
  const list = async (...command: string[]): Promise<string[]> =>
    (await gitOutput(root, command, { signal: options.signal })).split("\0").slice(0, -1);
  const [status, untracked, capture] = await Promise.all([
    list("status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching"),
    list("ls-files", "-z", "--others", "--exclude-standard", "--directory"),
    captureWithPermissions(root, objectDirectory, { ...options, skipHuge: true }),
  ]);
  // A file that was once too large may have a stand-in in the baseline, so it stays on the list.
  const leftOut = new Set([...(options.previous?.snapshot.leftOut ?? []), ...(capture.snapshot.leftOut ?? [])]);
  return {
    ...capture,
    snapshot: { ...capture.snapshot, leftOut: [...leftOut] },
    ignored: status.filter((record) => record.startsWith("!! ")).map((record) => record.slice(3)),
    folders: untracked.filter((path) => path.endsWith("/")),
  };
}

/** The working tree as it is now, with those files of the baseline that an edit to .gitignore has hidden since. */
export async function nextCheckpoint(previous: Capture, baseline: Capture): Promise<Checkpoint> {
  const { root, objectDirectory } = baseline.snapshot;
  const visible = await takeCheckpoint(root, objectDirectory, { previous });
  const gone = (await changedFiles(baseline.snapshot, visible.snapshot)).filter(({ status }) => status === "deleted");
  const include: string[] = [];
  for (const { path } of gone) {
    if (await lstat(join(root, path)).catch(() => undefined)) include.push(path);
  }
  return include.length > 0 ? takeCheckpoint(root, objectDirectory, { previous: visible, include }) : visible;
}

/** The edits that can be undone. */
export async function editsBetween(before: Checkpoint, after: Capture): Promise<Omit<AgentEdits, "irreversible">> {
  const all = await changedFiles(before.snapshot, after.snapshot);
  const changes = all.filter((change) => !whyIrreversible(change, after) && isRealEdit(change, before));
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

/** Why a snapshot cannot put one side of this change back. */
export function whyIrreversible(
  { path, before, after }: TreeChange,
  { snapshot }: Capture,
): IrreversibleEdit["reason"] | undefined {
  if (before?.mode === SUBMODULE_MODE || after?.mode === SUBMODULE_MODE) return "unwatched";
  if (snapshot.leftOut?.includes(path)) return "too-large";
  return path.includes("\uFFFD") ? "name-not-utf8" : undefined;
}

export function isPlainFile(entry: TreeEntry | undefined): boolean {
  return entry !== undefined && entry.mode !== SYMLINK_MODE && entry.mode !== SUBMODULE_MODE;
}

function isRealEdit({ path, status }: TreeChange, { ignored }: Checkpoint): boolean {
  // An edit to .gitignore makes ignored files seem created. Undoing that would delete the user's own.
  const wasIgnored = (entry: string): boolean => entry === path || (entry.endsWith("/") && path.startsWith(entry));
  return status !== "added" || !ignored.some(wasIgnored);
}
