import { statSync } from "node:fs";
import { isInside } from "../host/paths.ts";
import { piPrograms } from "./environment.ts";
import { ViewError } from "./error.ts";
import {
  cacheFolders,
  existing,
  mountPoints,
  privatePlaces,
  socketFolders,
  socketsIn,
  temporaryFolders,
} from "./places.ts";

/**
 * What a path is in the view. An `overlay` shows the real folder, with `layer` on top, and keeps writes in memory.
 * The socket files in it are dead.
 */
export type Mount =
  | { kind: "overlay"; path: string; layer?: string }
  | { kind: "empty-folder" | "empty-file" | "read-only"; path: string };

export interface ViewedTree {
  root: string;
  /** A folder whose files take the place of the tree's. */
  layer?: string;
  /** The repository's own files, which a linked worktree has elsewhere. */
  gitDirectory?: string;
  /** Files of ours that the view must be able to read. */
  inputs?: string[];
}

/** The mounts over a read-only disk, each after those that hold it. */
export function planMounts({ root, layer, gitDirectory, inputs = [] }: ViewedTree): Mount[] {
  const points = mountPoints();
  // The kernel refuses an overlay of a folder with a mount in it, as that would uncover what the mount hides.
  const mountIn = (folder: string): string | undefined =>
    points.find((point) => point !== folder && isInside(folder, point));
  const inTheWay = mountIn(root);
  if (inTheWay) throw new ViewError(`There can be no view of ${root}, because ${inTheWay} is a mount inside it.`);

  const overlay = (path: string): Mount => ({ kind: "overlay", path });
  // Each has an overlay of its own, even inside another: nothing can be written below a folder that another user owns.
  const temporary = temporaryFolders().filter((path) => !isInside(root, path));
  const written = [...cacheFolders(), ...existing(gitDirectory ? [gitDirectory] : [])];
  // These may lie in a hidden folder. NixOS reaches its programs through /run.
  const needed = [...existing([piPrograms(), ...inputs]), "/run/current-system"];
  const wanted: Mount[] = [
    ...temporary.map((path): Mount => (mountIn(path) ? { kind: "empty-folder", path } : overlay(path))),
    ...written.filter((path) => !mountIn(path) && !isInside(root, path)).map(overlay),
    ...privatePlaces().map(hidden),
    ...needed.map((path): Mount => ({ kind: "read-only", path })),
    { kind: "overlay", path: root, layer },
  ];
  const mounts = outermostFirst(wanted);
  const exposed = socketFolders().filter((folder) => !isCovered(folder, mounts));
  return [...mounts, ...exposed.flatMap(socketsIn).map((path): Mount => ({ kind: "empty-file", path }))];
}

function hidden(path: string): Mount {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return { kind: isFolder ? "empty-folder" : "empty-file", path };
}

/** Of two mounts on one path, the later is kept. */
function outermostFirst(mounts: Mount[]): Mount[] {
  const byPath = new Map(mounts.map((mount) => [mount.path, mount]));
  return [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
}

function isCovered(folder: string, mounts: Mount[]): boolean {
  const around = mounts.findLast(({ path }) => isInside(path, folder));
  return isInside("/dev", folder) || (around !== undefined && around.kind !== "read-only");
}
