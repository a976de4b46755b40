import { readFile, realpath, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { anchorFor, parseAnchor, splitLines } from "pi-workbench-core/anchors";
import { readTreeFile, repositoryRoot, type TreeSource } from "pi-workbench-core/git";
import { countOf, displayPath, isInside, oneLine } from "pi-workbench-core/host";
import type { CitedPlace } from "../findings/finding.ts";
import { placeIn } from "../findings/place.ts";
import type { ReviewScope } from "./scope.ts";

/** The text that findings are checked against. */
export interface CitableCode {
  root: string;
  /** Folders against which a cited path is tried, in order, each with the top of its tree. */
  bases: { folder: string; top: string }[];
  /** Undefined when there is no such file. */
  read(file: string): Promise<CitedFile | undefined>;
}

interface CitedFile {
  lines: string[];
  deleted: boolean;
}

interface Citation {
  title: string;
  file: string;
  line: number;
  anchor?: string;
}

type PlaceLookup = { place: CitedPlace; reason?: never } | { place?: never; reason: string };
type FileReader = (file: string) => Promise<Uint8Array>;

const MAX_FILE_BYTES = 50_000_000;

/** Reads from the two trees, so that a finding cannot quote an ignored file into a comment or a page. */
export function reviewedCode(
  { root, directory, from, to }: ReviewScope,
  cwd: string,
  since?: ReviewScope,
): CitableCode {
  const bases = [
    { folder: directory, top: directory },
    { folder: root, top: root },
    { folder: cwd, top: root },
  ];
  // A file that the change once added may have been deleted since the last review.
  const previous: FileReader = (file) => readTreeFile(from, file).catch(() => readTreeFile(since?.from ?? from, file));
  return { root, bases, read: cached(inTree(to), previous) };
}

/** The files as they are now. One that is gone is read from `before`, or else from the last commit. */
export async function workingCode(cwd: string, before?: TreeSource): Promise<CitableCode> {
  const folder = await realpath(cwd);
  const root = await repositoryRoot(folder).catch(() => folder);
  const onDisk: FileReader = async (file) => {
    const path = await realpath(join(root, file));
    const stats = await stat(path);
    if (!isInside(root, path) || !stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error("Not a source file.");
    return readFile(path);
  };
  const bases = [root, folder].map((base) => ({ folder: base, top: root }));
  return { root, bases, read: cached(onDisk, inTree(before ?? { root, tree: "HEAD" })) };
}

/** The place that a finding cites, or a sentence that says why there is none. */
export async function locate(code: CitableCode, citation: Citation): Promise<PlaceLookup> {
  const spellings = new Set([citation.file, citation.file.replace(/^(?:@|[ab]\/)/, "")]);
  for (const { folder, top } of code.bases) {
    for (const spelling of spellings) {
      const absolute = resolve(folder, spelling);
      const file = displayPath(top, absolute);
      const source = isInside(top, absolute) ? await code.read(file) : undefined;
      if (source) return locateLine(source, { ...citation, file });
    }
  }
  return { reason: `there is no file ${citation.file} in the repository` };
}

function locateLine({ lines, deleted }: CitedFile, { file, line, anchor }: Citation): PlaceLookup {
  // An emptied file has no line, and can still be cited.
  if (line > Math.max(lines.length, 1)) {
    return { reason: `${file} has ${countOf(lines.length, "line")}, so there is no line ${line}` };
  }
  if (anchor && parseAnchor(anchor)?.line !== line) {
    return { reason: `${anchor} is not an anchor of line ${line}, which is ${anchorFor(line, lines[line - 1] ?? "")}` };
  }
  return { place: { file, deleted, ...placeIn(lines, line) } };
}

/** Locates every finding, or throws an error that names each one that cites no real place. */
export async function locateAll<T extends Citation>(code: CitableCode, findings: T[]): Promise<(T & CitedPlace)[]> {
  const located: (T & CitedPlace)[] = [];
  const errors: string[] = [];
  for (const [index, finding] of findings.entries()) {
    const { place, reason } = await locate(code, finding);
    if (place) located.push({ ...finding, ...place });
    else errors.push(`Finding ${index + 1} (${oneLine(finding.title, 80)}): ${reason}.`);
  }
  if (errors.length > 0) throw new Error([...errors, "Nothing was recorded. Correct these and call again."].join("\n"));
  return located;
}

export function linesOf(bytes: Uint8Array): string[] {
  return splitLines(new TextDecoder().decode(bytes));
}

function inTree(tree: TreeSource): FileReader {
  return (file) => readTreeFile(tree, file);
}

function cached(current: FileReader, previous: FileReader): CitableCode["read"] {
  const files = new Map<string, ReturnType<CitableCode["read"]>>();
  const load: CitableCode["read"] = async (file) => {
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
