import { readFileSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";

/** A file or a folder, and where it goes. Both are absolute. */
export interface PathMove {
  from: string;
  to: string;
}

/** Where files are and what they hold: now, or once a move has been made. */
export interface Layout {
  root: string;
  /** The project's file set. The methods also know what lies outside it, such as generated files. */
  files: readonly string[];
  kindOf(path: string): "file" | "folder" | undefined;
  /** Empty for a file that cannot be read. */
  textOf(path: string): string;
}

/** Whether `path` is `top` or lies in it. Both must be normalised. */
export function isAtOrUnder(top: string, path: string): boolean {
  return path.startsWith(top) && (path.length === top.length || path[top.length] === sep);
}

export function pathAfter(moves: readonly PathMove[], path: string): string {
  const move = moves.find(({ from }) => isAtOrUnder(from, path));
  return move ? move.to + path.slice(move.from.length) : path;
}

export function reversed(moves: readonly PathMove[]): PathMove[] {
  return moves.map(({ from, to }) => ({ from: to, to: from }));
}

export function layoutOnDisk(root: string, files: readonly string[]): Layout {
  const kinds = new Map<string, ReturnType<Layout["kindOf"]>>();
  return {
    root,
    files,
    kindOf(path) {
      if (!kinds.has(path)) kinds.set(path, kindOnDisk(path));
      return kinds.get(path);
    },
    textOf: (path) => textOnDisk(path) ?? "",
  };
}

/** `texts` holds the files that are changed or made with the move, by their new paths. */
export function layoutAfter(layout: Layout, moves: readonly PathMove[], texts: ReadonlyMap<string, string>): Layout {
  const back = reversed(moves);
  const arrivals = [...moves.map(({ to }) => to), ...texts.keys()];
  const folders = new Set(arrivals.flatMap((path) => foldersUpFrom(dirname(path))));
  return {
    root: layout.root,
    files: [...new Set([...layout.files.map((path) => pathAfter(moves, path)), ...texts.keys()])],
    kindOf(path) {
      if (texts.has(path)) return "file";
      if (folders.has(path)) return "folder";
      const old = pathAfter(back, path);
      return old === path && pathAfter(moves, path) !== path ? undefined : layout.kindOf(old);
    },
    textOf: (path) => texts.get(path) ?? layout.textOf(pathAfter(back, path)),
  };
}

/** Undefined for a file that is gone or cannot be read. */
export function textOnDisk(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

function kindOnDisk(path: string): ReturnType<Layout["kindOf"]> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? "file" : stats?.isDirectory() ? "folder" : undefined;
  } catch {
    return undefined;
  }
}
