import { readFile, realpath, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { anchorFor, parseAnchor, splitLines } from "pi-workbench-core/anchors";
import { readTreeFile, repositoryRoot, type TreeSource } from "pi-workbench-core/git";
import { countOf, displayPath, isInside, oneLine } from "pi-workbench-core/host";
import type { Scope } from "./scope.ts";

/** The text that findings are checked against. */
export interface Code {
  root: string;
  /** Folders against which a cited path is tried, in order, each with the top of its tree. */
  bases: { folder: string; top: string }[];
  /** Undefined when there is no such file. */
  read(file: string): Promise<{ lines: string[]; deleted: boolean } | undefined>;
}

interface Citation {
  title: string;
  file: string;
  line: number;
  anchor?: string;
}

/** A place that exists. */
export interface Location {
  /** From the top of the working tree. */
  file: string;
  line: number;
  /** The change deleted the file, so the line is one of its old text. */
  deleted: boolean;
  /** The line with its neighbours, as they were reviewed. */
  excerpt: { firstLine: number; lines: string[] };
}

type Reader = (file: string) => Promise<Uint8Array>;

const EXCERPT_RADIUS = 5;
const EXCERPT_WIDTH = 400;
const MAX_FILE_BYTES = 50_000_000;

/** Reads from the two trees, so that a finding cannot quote an ignored file into a comment or a page. */
export function reviewedCode({ root, directory, from, to }: Scope, cwd: string): Code {
  const bases = [
    { folder: directory, top: directory },
    { folder: root, top: root },
    { folder: cwd, top: root },
  ];
  return { root, bases, read: cached(inTree(to), inTree(from)) };
}

/** The files as they are now. One that is gone is read from `before`, or else from the last commit. */
export async function workingCode(cwd: string, before?: TreeSource): Promise<Code> {
  const folder = await realpath(cwd);
  const root = await repositoryRoot(folder).catch(() => folder);
  const onDisk: Reader = async (file) => {
    const path = await realpath(join(root, file));
    const stats = await stat(path);
    if (!isInside(root, path) || !stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error("Not a source file.");
    return readFile(path);
  };
  const bases = [root, folder].map((base) => ({ folder: base, top: root }));
  return { root, bases, read: cached(onDisk, inTree(before ?? { root, tree: "HEAD" })) };
}

/** The place that a finding cites, or a sentence that says why there is none. */
export async function locate(code: Code, { file: typed, line, anchor }: Citation): Promise<Location | string> {
  const spellings = new Set([typed, typed.replace(/^(?:@|[ab]\/)/, "")]);
  for (const { folder, top } of code.bases) {
    for (const spelling of spellings) {
      const absolute = resolve(folder, spelling);
      const file = displayPath(top, absolute);
      const source = isInside(top, absolute) ? await code.read(file) : undefined;
      if (!source) continue;
      const { lines, deleted } = source;
      // An emptied file has no line, and can still be cited.
      if (line > Math.max(lines.length, 1))
        return `${file} has ${countOf(lines.length, "line")}, so there is no line ${line}`;
      const given = anchor ? parseAnchor(anchor) : { line };
      if (given?.line !== line)
        return `${anchor} is not an anchor of line ${line}, which is ${anchorFor(line, lines[line - 1] ?? "")}`;
      const firstLine = Math.max(1, line - EXCERPT_RADIUS);
      const excerpt = { firstLine, lines: lines.slice(firstLine - 1, line + EXCERPT_RADIUS).map(excerptLine) };
      return { file, line, deleted, excerpt };
    }
  }
  return `there is no file ${typed} in the repository`;
}

/** Locates every finding, or throws an error that names each one that cites no real place. */
export async function locateAll<T extends Citation>(code: Code, findings: T[]): Promise<(T & Location)[]> {
  const located: (T & Location)[] = [];
  const errors: string[] = [];
  for (const [index, finding] of findings.entries()) {
    const place = await locate(code, finding);
    if (typeof place === "string") errors.push(`Finding ${index + 1} (${oneLine(finding.title, 80)}): ${place}.`);
    else located.push({ ...finding, ...place });
  }
  if (errors.length > 0) throw new Error([...errors, "Nothing was recorded. Correct these and call again."].join("\n"));
  return located;
}

/** The cited line, as far as the excerpt holds it. */
export function citedText({ line, excerpt }: Location): string {
  return excerpt.lines[line - excerpt.firstLine] ?? "";
}

export function excerptLine(text: string): string {
  return text.length > EXCERPT_WIDTH ? `${text.slice(0, EXCERPT_WIDTH).toWellFormed()}…` : text;
}

export function linesOf(bytes: Uint8Array): string[] {
  return splitLines(new TextDecoder().decode(bytes));
}

function inTree(tree: TreeSource): Reader {
  return (file) => readTreeFile(tree, file);
}

function cached(current: Reader, previous: Reader): Code["read"] {
  const files = new Map<string, ReturnType<Code["read"]>>();
  const load: Code["read"] = async (file) => {
    const now = await current(file).catch(() => undefined);
    const bytes = now ?? (await previous(file).catch(() => undefined));
    return bytes && { lines: linesOf(bytes), deleted: !now };
  };
  return (file) => {
    const source = files.get(file) ?? load(file);
    files.set(file, source);
    return source;
  };
}
