import { relative, sep } from "node:path";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { FileName } from "../files/locate.ts";
import type { ToolOutput } from "./listing.ts";

interface Folder {
  files: string[];
  folders: Map<string, Folder>;
  /** Of files, at every depth. */
  count: number;
}

const MAX_LINES = 80;
const MAX_NAME_CHARS = 255;

/** A short tree of `files`, which lie under `top`. Folders are opened level by level, each if all of it fits. */
export function folderTree(top: FileName, files: readonly string[], caption: string): ToolOutput {
  const root = emptyFolder();
  for (const path of files) addFile(root, relative(top.real, path).split(sep));

  const opened = new Set([root]);
  let room = MAX_LINES - sizeOf(root);
  const waiting = [...root.folders.values()];
  for (const folder of waiting) {
    if (sizeOf(folder) > room) continue;
    room -= sizeOf(folder);
    opened.add(folder);
    for (const inner of folder.folders.values()) waiting.push(inner);
  }

  const lines = linesOf(root, opened, "");
  const text = [
    `${top.shown} is a directory of ${countOf(root.count, "file")}${caption}`,
    ...lines.slice(0, MAX_LINES),
  ];
  if (lines.length > MAX_LINES) text.push(`[${lines.length - MAX_LINES} more entries omitted: list them with bash.]`);
  if (opened.size <= waiting.length) text.push("[Read a folder that shows a count to open it.]");
  return { text: text.join("\n"), lines: [], data: { fileCount: root.count } };
}

function emptyFolder(): Folder {
  return { files: [], folders: new Map(), count: 0 };
}

function addFile(folder: Folder, [name = "", ...rest]: string[]): void {
  folder.count++;
  if (rest.length === 0) {
    folder.files.push(name);
    return;
  }
  const inner = folder.folders.get(name) ?? emptyFolder();
  folder.folders.set(name, inner);
  addFile(inner, rest);
}

function sizeOf({ files, folders }: Folder): number {
  return files.length + folders.size;
}

function linesOf(folder: Folder, opened: ReadonlySet<Folder>, indent: string): string[] {
  const show = (name: string): string => indent + oneLine(name, MAX_NAME_CHARS);
  const folders = [...folder.folders].flatMap(([name, inner]) =>
    opened.has(inner)
      ? [`${show(name)}/`, ...linesOf(inner, opened, `${indent}  `)]
      : `${show(name)}/ (${countOf(inner.count, "file")})`,
  );
  return [...folders, ...folder.files.map(show)];
}
