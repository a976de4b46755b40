import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { countOf, displayPath } from "pi-workbench-core/host";
import { UNREADABLE } from "../files/file-set.ts";
import { type FileName, findPath, MAX_SNAPSHOT_BYTES, readBytes } from "../files/locate.ts";
import { unreadablePath } from "../files/ripgrep.ts";
import { TextDocument } from "../text/document.ts";
import { Snapshot } from "../text/snapshot.ts";
import { mayBeCode } from "./file-kinds.ts";
import { escapeRegex, findText, type TextQuery } from "./find-text.ts";
import type { Tally } from "./match-list.ts";

/** A file that holds the words, on `count` lines. */
export type Holder = FileName & { count: number; isCode: boolean };

/** Lines that hold some words, in files that no parser of ours reads. Only their text is known to match. */
export interface UnanalysedLines {
  total: Tally;
  files: Holder[];
  /** The first lines, from the files that are small enough to hold. */
  lines: { file: FileName & { snapshot: Snapshot }; line: number; column: number }[];
}

export interface UnanalysedSearch {
  /** Absent if no line holds the words. */
  found?: UnanalysedLines;
  /** The files that may be code and could not be searched, each with the reason. */
  unreadable: string[];
}

/** Finds the lines under `folder` on which `words` stand in this order. */
export async function findUnanalysed(
  words: readonly string[],
  folder: string,
  { accepts, ignored }: Pick<TextQuery, "accepts" | "ignored">,
  keep: number,
  { cwd, signal }: { cwd: string; signal?: AbortSignal | undefined },
): Promise<UnanalysedSearch> {
  const inOrder = words.map(escapeRegex).join("\\W(?:.*\\W)?");
  const pattern = `(?:^|\\W)${inOrder}(?:\\W|$)`;
  const { files, complaints } = await findText({ pattern, accepts, ignored }, findPath(cwd, folder), keep, signal);
  const base = realpathSync.native(cwd);
  const unreadable = complaints
    .flatMap((complaint) => unreadablePath(complaint) ?? [])
    .map((path) => resolve(folder, path))
    .filter((path) => accepts?.(path) && mayBeCode(path))
    .map((path) => `${displayPath(base, path)} ${UNREADABLE}`);
  if (files.length === 0) return { unreadable };
  const count = files.reduce((sum, file) => sum + file.count, 0);
  const lines = files.flatMap(({ path, matches }) => {
    const file = matches.length > 0 ? openSmall({ real: path, shown: displayPath(base, path) }) : undefined;
    return file ? matches.map(({ first, column }) => ({ file, line: first, column: column + 1 })) : [];
  });
  const found = {
    total: { files: files.length, matches: count, lines: count },
    files: files.map(({ path, count }) => ({
      real: path,
      shown: displayPath(base, path),
      count,
      isCode: mayBeCode(path),
    })),
    lines: lines.filter(({ file, line }) => line <= file.snapshot.document.lineCount),
  };
  return { found, unreadable };
}

/** `3 lines in a.go, b.rs`. */
export function describeUnanalysed({ files }: Pick<UnanalysedLines, "files">): string {
  const lines = files.reduce((sum, { count }) => sum + count, 0);
  const names = files.slice(0, 3).map(({ shown }) => shown);
  const more = files.length > names.length ? ` and ${countOf(files.length - names.length, "more file")}` : "";
  return `${countOf(lines, "line")} in ${names.join(", ")}${more}`;
}

function openSmall(file: FileName): (FileName & { snapshot: Snapshot }) | undefined {
  try {
    if (findPath("", file.real).stats.size > MAX_SNAPSHOT_BYTES) return undefined;
    return { ...file, snapshot: snapshotToShow(readBytes(file)) };
  } catch {
    // Its lines stay counted, as omitted.
    return undefined;
  }
}

/** Any text as ripgrep reads it: UTF-16 by its mark, and all else as UTF-8. */
export function snapshotToShow(bytes: Buffer): Snapshot {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return encoding ? Snapshot.of(new TextDocument(new TextDecoder(encoding).decode(bytes))) : new Snapshot(bytes);
}
