// These writes happen outside the sandbox, on a model's word and in what may be a stranger's tree. So none follows a link.
import { mkdirSync, readFileSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathBytes, statIfPresent } from "../git/working-files.ts";
import { displayPath, isInside } from "../host/paths.ts";
import { countOf } from "../host/text.ts";
import { ViewError } from "./error.ts";
import { foldersOf, type Layer, nameOf } from "./layer.ts";

export interface ViewFile {
  /** From the top of the tree. */
  path: string;
  content: string;
}

export interface ViewEdit {
  path: string;
  /** It must occur exactly once. */
  oldText: string;
  newText: string;
}

export function layFile(layer: Layer, file: ViewFile): void {
  const path = checkedPath(layer, file.path);
  const found = lookUp(layer, path);
  if (found?.stats.isDirectory()) throw new ViewError(`${path} is a folder. Name a file in it.`);
  const isProgram = found?.stats.isFile() ? found.stats.mode & 0o100 : file.content.startsWith("#!");
  write(layer, path, Buffer.from(file.content), isProgram ? 0o755 : 0o644);
}

export function layEdit(layer: Layer, edit: ViewEdit): void {
  const path = checkedPath(layer, edit.path);
  const found = lookUp(layer, path);
  if (!found?.stats.isFile()) throw new ViewError(`${path} is not a file of this tree, so it cannot be edited.`);
  // As bytes, so that the rest of the file stays as it is, in any encoding.
  const text = readFileSync(found.location, "latin1");
  const usesCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const inFile = (given: string): string => nameOf(usesCrlf ? given.replace(/\r?\n/g, "\r\n") : given);
  const parts = edit.oldText ? text.split(inFile(edit.oldText)) : [text];
  if (parts.length !== 2) {
    const times = countOf(parts.length - 1, "time");
    throw new ViewError(`oldText occurs ${times} in ${path}. Give text that occurs there exactly once.`);
  }
  write(layer, path, Buffer.from(parts.join(inFile(edit.newText)), "latin1"), found.stats.mode & 0o777);
}

function checkedPath(layer: Layer, given: string): string {
  const absolute = resolve(layer.root, given);
  const path = displayPath(layer.root, absolute);
  if (!isInside(layer.root, absolute) || path === "." || /\0|(?:^|\/)\.git(?:\/|$)/i.test(path)) {
    throw new ViewError(`${given} is not a file of the project. Give a path inside it, and outside .git.`);
  }
  const obstacle = foldersOf(path).find((folder) => lookUp(layer, folder)?.stats.isDirectory() === false);
  if (obstacle)
    throw new ViewError(`${given} leads through ${obstacle}, which is a link or a file. Give its real path.`);
  return path;
}

/** What the view has at a path so far. */
function lookUp({ root, folder, removed }: Layer, path: string): { location: Buffer; stats: Stats } | undefined {
  const name = nameOf(path);
  // Below a link or a file that the layer has made a folder of, nothing of the working tree shows.
  const isReachable = foldersOf(name).every((parent) => statIfPresent(pathBytes(root, parent))?.isDirectory());
  const places = isReachable && !removed.has(name) ? [folder, root] : [folder];
  for (const place of places) {
    const location = pathBytes(place, name);
    const stats = statIfPresent(location);
    if (stats) return { location, stats };
  }
  return undefined;
}

function write(layer: Layer, path: string, content: Buffer, mode: number): void {
  const target = join(layer.folder, path);
  mkdirSync(dirname(target), { recursive: true });
  rmSync(target, { force: true });
  writeFileSync(target, content, { mode, flag: "wx" });
  layer.written.add(nameOf(path));
}
