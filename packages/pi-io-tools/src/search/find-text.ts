import { lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { lazy } from "pi-workbench-core/entry";
import { gitOutput } from "pi-workbench-core/git/run";
import { messageOf } from "pi-workbench-core/host/text";
import { repositoryAround } from "../files/find-up.ts";
import type { FoundFile } from "../files/locate.ts";
import { BadPattern, runRipgrep, walkFlags } from "../files/ripgrep.ts";
import { Collector, type FileMatches } from "./collector.ts";
import { looksBinary, SKIP_MEDIA } from "./file-kinds.ts";

export interface TextQuery {
  pattern: string;
  glob?: string | undefined;
  literal?: boolean | undefined;
  ignoreCase?: boolean | undefined;
  multiline?: boolean | undefined;
  ignored?: boolean | undefined;
  /** Decides in place of `.ignore` and `.rgignore`, which git does not read. Takes an absolute path. */
  accepts?(path: string): boolean;
}

export interface TextSearch {
  /** In order of path, which is absolute. */
  files: FileMatches[];
  /** Binary files that hold a match. */
  binaries: string[];
  /** What could not be searched, and why. */
  complaints: string[];
  /** Counts the files that were searched. */
  countFiles(): Promise<number>;
}

/** The files of a search: those that ripgrep finds from `cwd`, and those that it must be told of. */
interface Scope {
  cwd: string;
  walk: string[];
  accepts(path: string): boolean;
  unwalked: Promise<{ paths: string[]; complaints: string[] }>;
}

const globs = lazy(() => import("./glob.ts"));

// ripgrep holds each file's output in memory, so it stops here, and such files are counted in a second run.
const MIN_MATCH_CAP = 5000;
const MAX_PATHS_PER_RUN = 200;
const LINE_BREAK = /\\.|\[(?:\\.|[^\]])*\]|\n/gs;

/** Counts every match, and keeps the places of the first `keep`. The lines themselves are read from the files later. */
export async function findText(
  query: TextQuery,
  target: FoundFile,
  keep: number,
  signal?: AbortSignal,
): Promise<TextSearch> {
  const scope = await scopeOf(query, target, signal);
  const flags = patternFlags(query);
  try {
    return await searchScope(scope, flags, query, keep, signal);
  } catch (error) {
    if (!(error instanceof BadPattern)) throw error;
    // Look-around and back-references need PCRE2. It takes a line break too, and then never matches.
    if (!query.multiline && query.pattern.match(LINE_BREAK)?.some(isLineBreak))
      throw new Error("The pattern holds a line break; pass multiline: true.");
    return searchScope(scope, [...flags, "--pcre2"], query, keep, signal).catch((second) => {
      throw error.needsPcre2 || signal?.aborted ? second : error;
    });
  }
}

async function searchScope(
  scope: Scope,
  patternArgs: string[],
  { multiline }: TextQuery,
  keep: number,
  signal: AbortSignal | undefined,
): Promise<TextSearch> {
  const { cwd } = scope;
  const found = new Collector(keep, scope.accepts);
  const complaints: string[] = [];
  const run = async (args: string[], take: (records: string) => void): Promise<void> => {
    const common = [...patternArgs, "--with-filename", "--null", "--color=never"];
    complaints.push(...(await runRipgrep(cwd, [...common, ...args], signal, take)));
  };
  const cap = Math.max(keep, MIN_MATCH_CAP);
  const collect = async (args: string[]): Promise<void> => {
    if (multiline) return run(["--json", ...args], (records) => found.takeJson(records));
    const format = ["--no-heading", "--column", "--max-columns=1", `--max-count=${cap}`];
    await run([...format, ...args], (records) => found.takeLines(records));
    found.endRun();
  };

  await collect(["--binary", ...scope.walk]);
  const unwalked = await scope.unwalked;
  complaints.push(...unwalked.complaints);
  const unseen = unwalked.paths.filter((path) => !found.has(path));
  for (const paths of batches(unseen)) await collect(["--binary", "--", ...paths]);

  const binaries: string[] = [];
  const texts: string[] = [];
  for (const path of found.takeOutFilesWithNul()) {
    const isBinary = await looksBinary(join(cwd, path)).catch(() => true);
    (isBinary ? binaries : texts).push(path);
  }
  for (const paths of batches(texts)) await collect(["--text", "--", ...paths]);

  const capped = multiline ? [] : found.files().filter(({ count }) => count >= cap);
  for (const paths of batches(capped.map(({ path }) => path)))
    await run(["--count", "--text", "--", ...paths], (records) => found.takeCounts(records));
  return {
    files: found.files().map((file) => ({ ...file, path: join(cwd, file.path) })),
    binaries: binaries.sort().map((path) => join(cwd, path)),
    complaints,
    countFiles: () => countFiles(scope, signal),
  };
}

async function countFiles({ cwd, walk, accepts, unwalked }: Scope, signal: AbortSignal | undefined): Promise<number> {
  const paths = new Set((await unwalked).paths);
  const take = (records: string): void => {
    for (const path of records.split("\0")) if (path && accepts(path)) paths.add(path);
  };
  await runRipgrep(cwd, ["--files", "--null", ...walk], signal, take, "\0");
  return paths.size;
}

async function scopeOf(query: TextQuery, target: FoundFile, signal: AbortSignal | undefined): Promise<Scope> {
  if (!target.stats.isDirectory()) {
    const unwalked = Promise.resolve({ paths: [], complaints: [] });
    return { cwd: dirname(target.real), walk: ["--", `./${basename(target.real)}`], accepts: () => true, unwalked };
  }
  const cwd = target.real;
  const glob = query.glob ? (await globs()).globFilter(query.glob, target) : undefined;
  const accepts = (path: string): boolean =>
    (glob?.accepts(path.slice("./".length)) ?? true) && (query.accepts?.(join(cwd, path)) ?? true);
  const narrowing = [...SKIP_MEDIA, ...(glob?.flags ?? [])];
  const ignoring = query.accepts ? "--no-ignore-dot" : "--ignore";
  const walk = [...walkFlags(cwd), ...narrowing, query.ignored ? "--no-ignore" : ignoring, "--", "./"];
  return { cwd, walk, accepts, unwalked: trackedButIgnored(cwd, accepts, signal) };
}

/** Git does not ignore a file that it tracks. ripgrep does, since it never reads the index. */
async function trackedButIgnored(
  cwd: string,
  accepts: Scope["accepts"],
  signal: AbortSignal | undefined,
): Scope["unwalked"] {
  if (!repositoryAround(cwd)) return { paths: [], complaints: [] };
  try {
    const args = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard", "--recurse-submodules"];
    const names = new Set((await gitOutput(cwd, args, { signal })).split("\0").filter(Boolean));
    const isFile = (path: string): boolean => lstatSync(join(cwd, path), { throwIfNoEntry: false })?.isFile() ?? false;
    return {
      paths: [...names].map((name) => `./${name}`).filter((path) => accepts(path) && isFile(path)),
      complaints: [],
    };
  } catch (error) {
    return { paths: [], complaints: [`any tracked files that .gitignore matches: ${messageOf(error)}`] };
  }
}

function* batches(paths: readonly string[]): Iterable<string[]> {
  for (let start = 0; start < paths.length; start += MAX_PATHS_PER_RUN) {
    yield paths.slice(start, start + MAX_PATHS_PER_RUN);
  }
}

function patternFlags({ pattern, literal, ignoreCase, multiline }: TextQuery): string[] {
  const flags = ["--crlf", ignoreCase ? "--ignore-case" : "--case-sensitive"];
  if (!multiline) return [...flags, literal ? "--fixed-strings" : "--no-fixed-strings", `--regexp=${pattern}`];
  const expression = literal ? escapeRegex(pattern) : pattern;
  // A line break in the pattern stands for either kind of ending.
  const either = expression.replace(LINE_BREAK, (part) => (isLineBreak(part) ? "(?:\\r?\\n)" : part));
  return [...flags, "--multiline", "--multiline-dotall", `--regexp=${either}`];
}

function isLineBreak(part: string): boolean {
  return part === "\n" || part === "\\n";
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
