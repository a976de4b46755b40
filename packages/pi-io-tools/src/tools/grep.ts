import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { join, relative } from "node:path";
import { countOf, displayPath, messageOf, resolveUserPath } from "pi-workbench-core/host";
import type { Call } from "../call.ts";
import { type FoundFile, findPath, MAX_SNAPSHOT_BYTES, readBytes } from "../files/locate.ts";
import { streamLines } from "../files/stream-lines.ts";
import type { Row, ToolOutput } from "../output/listing.ts";
import { streamedRows } from "../output/streamed-rows.ts";
import type { FileMatches, TextMatch } from "../search/collector.ts";
import { countFiles, findText } from "../search/find-text.ts";
import { countMatches, MatchList, noticeOf } from "../search/match-list.ts";
import { analyse } from "../syntax/analyse.ts";
import { codeLanguageOf, MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/languages.ts";
import { describeSymbol, enclosingSymbol, type Outline } from "../syntax/outline.ts";
import { linesOf, widen } from "../text/document.ts";
import { textProblem } from "../text/encoding.ts";
import { Snapshot } from "../text/snapshot.ts";
import type { GrepInput } from "./definitions.ts";

const MAX_CONTEXT = 200;
const MAX_STREAMED_ROWS = 10_001;

/** A file's lines by number, which end where it gives undefined. */
interface Source {
  rowAt(line: number): Row | undefined;
  outline?: Outline | undefined;
}

export async function grep(input: GrepInput, call: Call): Promise<ToolOutput> {
  if (input.pattern === "") throw new Error("pattern is empty. Give the text or expression to look for.");
  const context = input.context ?? 0;
  if (context < 0 || context > MAX_CONTEXT)
    throw new Error(`context must be from 0 to ${MAX_CONTEXT}; use read for more.`);
  const target = findPath(call.cwd, input.path || ".");
  const typedRoot = resolveUserPath(call.cwd, input.path || ".");
  const shownPath = ({ path }: FileMatches): string =>
    displayPath(call.cwd, join(typedRoot, relative(target.real, path)));
  const list = new MatchList(call.settings, input.limit);
  const { files, complaints } = await findText(
    input,
    target,
    input.mode === "count" ? 0 : list.maxMatches,
    call.signal,
  );
  const total = { files: files.length, matches: sum(files, "count"), lines: sum(files, "lineCount") };
  const { listing } = list;
  listing.note(
    total.matches > 0
      ? `${countMatches(total.matches)} in ${countOf(total.files, "file")}`
      : await explainNothing(input, target, call),
  );

  if (input.mode === "count") {
    const counts = files.slice(0, list.maxMatches).map((file) => ({ path: shownPath(file), count: file.count }));
    listing.note(...counts.map(({ path, count }) => `${path}: ${count}`));
    const rest = files.slice(counts.length);
    if (rest.length > 0)
      listing.note(
        `[Omitted: ${countOf(rest.length, "file")}, ${countMatches(sum(rest, "count"))}. Rerun with limit: ${files.length}.]`,
      );
    listing.note(...noticeOf("Not searched", complaints));
    return listing.output({ total, counts });
  }

  const [unshown, unparsed]: [string[], string[]] = [[], []];
  const showable = { ...total };
  for (const found of files) {
    if (list.isFull) break;
    try {
      const file = { real: found.path, shown: shownPath(found), stats: statSync(found.path) };
      const wantsSymbols = input.mode === "symbols";
      if (wantsSymbols && file.stats.size > MAX_PARSE_BYTES && codeLanguageOf(file.shown)) unparsed.push(file.shown);
      // Places were kept only as far as they were needed if every earlier file could be shown.
      const matches =
        found.matches.length > 0
          ? found.matches
          : ((await findText(input, file, list.maxMatches, call.signal)).files[0]?.matches ?? []);
      const source = await (file.stats.size > MAX_SNAPSHOT_BYTES
        ? streamedSource(file, matches, context, list, call)
        : wholeSource(file, matches, wantsSymbols, list, call));
      showMatches(list, file.shown, source(), matches, context);
    } catch (error) {
      call.signal?.throwIfAborted();
      unshown.push(`${countMatches(found.count)}, but ${messageOf(error)}`);
      Object.assign(showable, {
        files: showable.files - 1,
        matches: showable.matches - found.count,
        lines: showable.lines - found.lineCount,
      });
    }
  }
  const omitted = list.finish(showable);
  listing.note(
    ...noticeOf("Not shown", unshown),
    ...noticeOf(`No symbols, as the file ${TOO_LARGE}`, unparsed),
    ...noticeOf("Not searched", complaints),
  );
  return listing.output({ total, omitted });
}

function sum(files: readonly FileMatches[], field: "count" | "lineCount"): number {
  return files.reduce((total, file) => total + file[field], 0);
}

async function explainNothing(input: GrepInput, target: FoundFile, call: Call): Promise<string> {
  if (target.stats.isFile()) {
    await assertText(target, call);
    return "No matches.";
  }
  const count = await countFiles(input, target, call.signal);
  const headline =
    count === 0 && input.glob
      ? `No matches: the glob ${input.glob} selects no file under ${target.shown}.`
      : `No matches in ${countOf(count, "file")}.`;
  return `${headline} Ignored and binary files are skipped; to search an ignored one, give it or its folder as path.`;
}

// "No matches" in a file that is not text would be a false answer.
async function assertText(file: FoundFile, { signal }: Call): Promise<void> {
  await streamLines(
    file,
    [{ first: 1, last: 100 }],
    ({ bytes, line }) => {
      if (bytes.includes(0)) throw new Error(`${file.shown} ${textProblem(bytes, line)}.`);
      return true;
    },
    { signal },
  );
}

async function wholeSource(
  file: FoundFile,
  matches: TextMatch[],
  wantsSymbols: boolean,
  { listing }: MatchList,
  call: Call,
): Promise<() => Source> {
  const bytes = readBytes(file);
  const problem = textProblem(bytes);
  if (problem) throw new Error(`${file.shown} ${problem}`);
  const snapshot = new Snapshot(bytes);
  const { document } = snapshot;
  const analysis = wantsSymbols ? await analyse(file.shown, document) : undefined;
  const outline = analysis && ("skipped" in analysis ? undefined : analysis.outline());
  const columns = new Map(matches.toReversed().map(({ first, column }) => [first, column]));
  const focus = (line: number): number =>
    document.line(line).length > listing.maxLineChars
      ? Buffer.from(document.line(line)).toString("utf8", 0, columns.get(line) ?? 0).length
      : 0;
  return () => {
    const open = call.ledger.open(file, snapshot);
    return {
      outline,
      rowAt: (line) => (line <= document.lineCount ? listing.row(open, line, focus(line)) : undefined),
    };
  };
}

async function streamedSource(
  file: FoundFile,
  matches: TextMatch[],
  context: number,
  list: MatchList,
  call: Call,
): Promise<() => Source> {
  const toRow = streamedRows(file, call.ledger.history(file), list.listing.maxLineChars);
  const columns = new Map(matches.toReversed().map(({ first, column }) => [first, column]));
  const rows = new Map<number, Row>();
  const ranges = widen(matches.slice(0, list.maxMatches - list.shown.matches), context, Number.POSITIVE_INFINITY);
  await streamLines(
    file,
    ranges,
    (line) => {
      if (line.bytes.length === line.length && !isUtf8(line.bytes))
        throw new Error(`${file.shown} ${textProblem(line.bytes, line.line)}`);
      return rows.set(line.line, toRow(line, columns.get(line.line))).size < MAX_STREAMED_ROWS;
    },
    { signal: call.signal },
  );
  return () => ({ rowAt: (line) => rows.get(line) });
}

function showMatches(
  list: MatchList,
  path: string,
  { rowAt, outline }: Source,
  matches: TextMatch[],
  context: number,
): void {
  let [shownTo, matchedTo, symbol] = [0, 0, ""];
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
    [shownTo, matchedTo, symbol] = [Math.max(shownTo, last), match.last, enclosing];
  }
}
