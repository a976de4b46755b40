import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { countOf, displayPath, messageOf, resolveUserPath } from "pi-workbench-core/host";
import { type FoundFile, findPath, MAX_SNAPSHOT_BYTES, readBytes } from "../files/locate.ts";
import { streamLines } from "../files/stream-lines.ts";
import { analyse } from "../languages/analyse.ts";
import { languageOf } from "../languages/index.ts";
import type { Json, Row, ToolOutput } from "../output/listing.ts";
import { streamedRows } from "../output/streamed-rows.ts";
import type { FileMatches, TextMatch } from "../search/collector.ts";
import { looksBinary } from "../search/file-kinds.ts";
import { findText, type TextSearch } from "../search/find-text.ts";
import { countMatches, MatchList, noticeOf, type Tally } from "../search/match-list.ts";
import { snapshotToShow } from "../search/unanalysed.ts";
import { MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/limits.ts";
import { describeSymbol, enclosingSymbol, type Outline } from "../syntax/outline.ts";
import { linesOf, widen } from "../text/document.ts";
import { textProblem } from "../text/encoding.ts";
import type { ToolContext } from "./context.ts";
import type { GrepInput } from "./definitions.ts";

const MAX_CONTEXT = 200;
const MAX_STREAMED_ROWS = 10_001;

type Namer = (file: { path: string }) => string;

/** A file's lines by number, which end where it gives undefined. */
interface Source {
  rowAt(line: number): Row | undefined;
  outline?: Outline | undefined;
  /** Whether the lines shown are the file's own bytes, as clean UTF-8. */
  isExact: boolean;
}

export async function grep(input: GrepInput, ctx: ToolContext): Promise<ToolOutput> {
  if (input.pattern === "") throw new Error("pattern is empty. Give the text or expression to look for.");
  const context = input.context ?? 0;
  if (context < 0 || context > MAX_CONTEXT)
    throw new Error(`context must be from 0 to ${MAX_CONTEXT}; use read for more.`);
  const target = findPath(ctx.cwd, input.path || ".");
  const typedRoot = resolveUserPath(ctx.cwd, input.path || ".");
  const shownPath: Namer = ({ path }) => displayPath(ctx.cwd, join(typedRoot, relative(target.real, path)));
  const list = new MatchList(ctx.settings, input.limit);
  const search = await findText(input, target, input.mode === "count" ? 0 : list.maxMatches, ctx.signal);
  const { files } = search;
  const skipped = [
    ...noticeOf(
      "Binary files that match",
      search.binaries.map((path) => shownPath({ path })),
    ),
    ...noticeOf("Not searched", search.complaints),
  ];
  const total = tallyOf(files);
  const { listing } = list;
  listing.note(
    total.matches > 0
      ? `${countMatches(total.matches)} in ${countOf(total.files, "file")}`
      : await explainNothing(input, target, search),
  );

  if (input.mode === "count") {
    const counts = showCounts(list, files, shownPath);
    listing.note(...skipped);
    return listing.output({ total, counts });
  }
  const omitted = await showFiles(list, files, input, shownPath, ctx);
  listing.note(...skipped);
  return listing.output({ total, omitted });
}

function showCounts({ listing, maxMatches }: MatchList, files: FileMatches[], shownPath: Namer): Json[] {
  const counts = files.slice(0, maxMatches).map((file) => ({ path: shownPath(file), count: file.count }));
  listing.note(...counts.map(({ path, count }) => `${path}: ${count}`));
  const rest = files.slice(counts.length);
  if (rest.length > 0)
    listing.note(
      `[Omitted: ${countOf(rest.length, "file")}, ${countMatches(sum(rest, "count"))}. Rerun with limit: ${files.length}.]`,
    );
  return counts;
}

/** Returns what did not fit. */
async function showFiles(
  list: MatchList,
  files: FileMatches[],
  input: GrepInput,
  shownPath: Namer,
  ctx: ToolContext,
): Promise<Tally> {
  const unshown = new Map<FileMatches, string>();
  const unparsed: string[] = [];
  const inexact: string[] = [];
  for (const found of files) {
    if (list.isFull) break;
    try {
      const file = foundFile(found.path, shownPath(found));
      const isTooLarge = file.stats.size > MAX_PARSE_BYTES;
      if (input.mode === "symbols" && isTooLarge && languageOf(file.shown)) unparsed.push(file.shown);
      const { isExact } = await showFile(list, file, found.matches, input, ctx);
      if (!isExact) inexact.push(file.shown);
    } catch (error) {
      ctx.signal?.throwIfAborted();
      unshown.set(found, `${countMatches(found.count)}, but ${messageOf(error)}`);
    }
  }
  const omitted = list.finish(tallyOf(files.filter((file) => !unshown.has(file))));
  list.listing.note(
    ...noticeOf("Not shown", [...unshown.values()]),
    ...noticeOf(`No symbols, as the file ${TOO_LARGE}`, unparsed),
    ...noticeOf("Not UTF-8 text, so edit refuses them", inexact),
  );
  return omitted;
}

function foundFile(real: string, shown: string): FoundFile {
  if (real.includes("\uFFFD") && !existsSync(real))
    throw new Error(`the name of ${shown} is not UTF-8; use bash for it`);
  return { real, shown, stats: statSync(real) };
}

async function showFile(
  list: MatchList,
  file: FoundFile,
  kept: TextMatch[],
  input: GrepInput,
  ctx: ToolContext,
): Promise<Source> {
  const { context = 0 } = input;
  // Places were kept only as far as they were needed if every earlier file could be shown.
  const matches =
    kept.length > 0 ? kept : ((await findText(input, file, list.maxMatches, ctx.signal)).files[0]?.matches ?? []);
  const open = await (file.stats.size > MAX_SNAPSHOT_BYTES
    ? streamedSource(file, matches, context, list, ctx)
    : wholeSource(file, matches, input.mode === "symbols", list, ctx));
  const source = open();
  showMatches(list, file.shown, source, matches, context);
  return source;
}

function tallyOf(files: readonly FileMatches[]): Tally {
  return { files: files.length, matches: sum(files, "count"), lines: sum(files, "lineCount") };
}

function sum(files: readonly FileMatches[], field: "count" | "lineCount"): number {
  return files.reduce((total, file) => total + file[field], 0);
}

async function explainNothing({ glob }: GrepInput, target: FoundFile, search: TextSearch): Promise<string> {
  if (search.binaries.length > 0) return "No matches in text files.";
  if (target.stats.isFile()) {
    if (search.complaints.length > 0) readBytes(target);
    // ripgrep reads UTF-16 only behind its mark, so "No matches" could be a false answer here.
    const isBinary = await looksBinary(target.real);
    return isBinary ? `No matches, but ${target.shown} is binary data or UTF-16; inspect it with bash.` : "No matches.";
  }
  const count = await search.countFiles();
  const headline =
    count === 0 && glob
      ? `No matches: the glob ${glob} selects no file${target.shown === "." ? "" : ` under ${target.shown}`}.`
      : `No matches in ${countOf(count, "file")}.`;
  return `${headline} Ignored and binary files are skipped, and so are symbolic links; to search one, give it or its folder as path.`;
}

async function wholeSource(
  file: FoundFile,
  matches: TextMatch[],
  wantsSymbols: boolean,
  { listing }: MatchList,
  ctx: ToolContext,
): Promise<() => Source> {
  const bytes = readBytes(file);
  const snapshot = snapshotToShow(bytes);
  const { document } = snapshot;
  const analysis = wantsSymbols ? await analyse(file.shown, document) : undefined;
  const outline = analysis && ("skipped" in analysis ? undefined : analysis.outline());
  const columns = new Map(matches.toReversed().map(({ first, column }) => [first, column]));
  const focus = (line: number): number =>
    document.line(line).length > listing.maxLineChars
      ? Buffer.from(document.line(line)).toString("utf8", 0, columns.get(line) ?? 0).length
      : 0;
  return () => {
    const open = ctx.ledger.open(file, snapshot);
    return {
      outline,
      isExact: !textProblem(bytes),
      rowAt: (line) => (line <= document.lineCount ? listing.row(open, line, focus(line)) : undefined),
    };
  };
}

async function streamedSource(
  file: FoundFile,
  matches: TextMatch[],
  context: number,
  list: MatchList,
  ctx: ToolContext,
): Promise<() => Source> {
  const toRow = streamedRows(file, ctx.ledger.history(file), list.listing.maxLineChars);
  const columns = new Map(matches.toReversed().map(({ first, column }) => [first, column]));
  const rows = new Map<number, Row>();
  let isExact = true;
  const ranges = widen(matches.slice(0, list.maxMatches - list.shown.matches), context, Number.POSITIVE_INFINITY);
  await streamLines(
    file,
    ranges,
    (line) => {
      if (line.bytes.length === line.length && textProblem(line.bytes, line.line)) isExact = false;
      return rows.set(line.line, toRow(line, columns.get(line.line))).size < MAX_STREAMED_ROWS;
    },
    { signal: ctx.signal },
  );
  return () => ({ isExact, rowAt: (line) => rows.get(line) });
}

function showMatches(
  list: MatchList,
  path: string,
  { rowAt, outline }: Source,
  matches: TextMatch[],
  context: number,
): void {
  let shownTo = 0;
  let matchedTo = 0;
  let symbol = "";
  for (const [index, match] of matches.entries()) {
    // Context stops short of the next match, which brings its own line and label.
    const last = Math.max(
      match.last,
      Math.min(match.last + context, (matches[index + 1]?.first ?? Number.POSITIVE_INFINITY) - 1),
    );
    const first = Math.max(shownTo + 1, match.first - context);
    const rows = linesOf({ first, last }).flatMap((line) => rowAt(line) ?? []);
    const enclosing = outline ? describeSymbol(enclosingSymbol(outline, match)) : "";
    const labels =
      enclosing !== symbol ? [`-- ${enclosing}`] : context > 0 && shownTo > 0 && first > shownTo + 1 ? ["--"] : [];
    if (!list.add(path, rows, match.last - Math.max(match.first - 1, matchedTo), ...labels)) return;
    shownTo = Math.max(shownTo, last);
    matchedTo = match.last;
    symbol = enclosing;
  }
}
