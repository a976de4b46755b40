import { countOf, messageOf } from "pi-workbench-core/host/text";
import { describeNarrowing } from "../files/file-set.ts";
import type { Language } from "../languages/language.ts";
import { omissionNotice } from "../output/format.ts";
import type { Json, ToolOutput } from "../output/listing.ts";
import { type SearchedFile, searchFile } from "../search/find-shapes.ts";
import { countMatches, MatchList, noticeOf, rowsAround, type Tally } from "../search/match-list.ts";
import { type Candidate, shapeScope } from "../search/shape-scope.ts";
import { describeUnanalysed, type UnanalysedLines } from "../search/unanalysed.ts";
import { describeSymbol, enclosingSymbol, qualifiedName } from "../syntax/outline.ts";
import { compileShape, requiredWords, type Shape } from "../syntax/pattern.ts";
import type { Syntax } from "../syntax/syntax.ts";
import { widen } from "../text/document.ts";
import type { ToolContext } from "./context.ts";
import type { SearchInput } from "./definitions.ts";

type Compiled = Shape & { syntax: Syntax };

interface Found {
  total: Tally;
  /** How many files. */
  searched: number;
  skipped: string[];
  /** The places of syntax errors, and of macros that the pattern cannot see into. */
  broken: string[];
  unparsed: string[];
  nearMisses: Map<string, number>;
  spans: Json[];
}

const MAX_MATCH_LINES = 12;
const PARSED_AHEAD = 3;
const SYNTAX_HELP =
  "A pattern is one piece of valid code, with $_ for one node and $$$ for any number. Brackets are syntax, not regular expression groups; use grep for text.";

export async function search(input: SearchInput, ctx: ToolContext): Promise<ToolOutput> {
  const pattern = input.pattern.trim();
  if (pattern === "") throw new Error(`pattern is empty. ${SYNTAX_HELP}`);
  const list = new MatchList(ctx.settings, input.limit);
  const { candidates, skipped, unanalysed, refusal } = await shapeScope(input, pattern, list.maxMatches, ctx);
  if (refusal && !unanalysed) throw new Error([refusal, ...noticeOf("Skipped", skipped)].join("\n"));
  const { shapes, faults } = await compileAll(pattern, new Set(candidates.map(({ language }) => language)));
  const found = await searchAll(candidates, shapes, requiredWords(pattern), list, ctx);
  const { total, searched, nearMisses, broken, unparsed, spans } = found;

  const isUnderstood = [...shapes.values()].some(({ fault }) => !fault);
  if (total.matches === 0 && !isUnderstood && !unanalysed)
    throw new Error(`The pattern does not parse as ${faults.join(" or ")}. ${SYNTAX_HELP}`);
  const showsUnanalysed = unanalysed && total.matches === 0;
  if (showsUnanalysed) showUnanalysed(list, unanalysed, ctx);
  const omitted = list.finish(showsUnanalysed ? unanalysed.total : total);
  if (unanalysed && !showsUnanalysed)
    list.listing.note(`[Not analysed, and holding the pattern's words: ${describeUnanalysed(unanalysed)}; use grep.]`);
  list.listing.note(
    ...[...nearMisses].map(([key, count]) => `[${count} more would match ${key}]`),
    ...faults.map((fault) => `[The pattern does not parse as ${fault}, so matches in such files may be missing.]`),
    ...noticeOf("Syntax errors may hide matches in", broken),
    ...noticeOf("Not searched, in macros that hold the pattern's words", unparsed),
    ...noticeOf("Skipped", [...skipped, ...found.skipped]),
  );
  const nothing = isUnderstood ? explainNothing(shapes, searched) : (refusal ?? "No file was searched by syntax.");
  const headline = total.matches > 0 ? `${countMatches(total.matches)} in ${countOf(total.files, "file")}` : nothing;
  const output = list.listing.output({ total, omitted, matches: spans });
  return { ...output, text: [headline, ...describeNarrowing(input), output.text].filter(Boolean).join("\n") };
}

/** Adds the matches to `list` while it has room, and counts all. */
async function searchAll(
  candidates: readonly Candidate[],
  shapes: ReadonlyMap<Language, Compiled>,
  words: readonly string[],
  list: MatchList,
  ctx: ToolContext,
): Promise<Found> {
  const searchable = candidates.filter(({ language }) => shapes.has(language));
  const total = { files: 0, matches: 0, lines: 0 };
  const found: Found = { total, searched: 0, skipped: [], broken: [], unparsed: [], nearMisses: new Map(), spans: [] };
  const start = (file: Candidate | undefined): ReturnType<typeof searchFile> | undefined => {
    const shape = file && shapes.get(file.language);
    return shape && searchFile(file, shape.syntax, shape, words).catch((error) => ({ skipped: messageOf(error) }));
  };
  const pending = searchable.slice(0, PARSED_AHEAD).map(start);
  for (const [index, { shown }] of searchable.entries()) {
    ctx.signal?.throwIfAborted();
    pending.push(start(searchable[index + PARSED_AHEAD]));
    const file = await pending.shift();
    if (file && "skipped" in file) {
      found.skipped.push(`${shown} ${file.skipped}`);
      continue;
    }
    found.searched++;
    if (file) countIn(file, found);
    if (file?.matches.length && !list.isFull) found.spans.push(...showMatches(list, file, ctx));
  }
  return found;
}

function countIn(file: SearchedFile, { total, broken, unparsed, nearMisses }: Found): void {
  if (file.errors[0]) broken.push(`${file.shown}:${file.errors[0].line}`);
  for (const line of file.unparsed) unparsed.push(`${file.shown}:${line}`);
  for (const { pattern, reason } of file.nearMisses) {
    const key = `with ${reason}: ${pattern}`;
    nearMisses.set(key, (nearMisses.get(key) ?? 0) + 1);
  }
  if (file.matches.length === 0) return;
  total.files++;
  total.matches += file.matches.length;
  for (const { first, last } of widen(file.matches, 0, file.snapshot.document.lineCount))
    total.lines += last - first + 1;
}

function explainNothing(shapes: ReadonlyMap<Language, Compiled>, searched: number): string {
  const kinds = [...new Set([...shapes.values()].flatMap(({ kind, fault }) => (fault ? [] : kind)))].join(" or ");
  return `No matches in ${countOf(searched, "file")}. The pattern was read as one ${kinds}, and all of it must match. ${SYNTAX_HELP}`;
}

function showUnanalysed(list: MatchList, { lines }: UnanalysedLines, { ledger }: ToolContext): void {
  list.section("[Not analysed: these lines hold the pattern's words, in a language that has no parser here]");
  for (const { file, line, column } of lines) {
    if (!list.add(file.shown, [list.listing.row(ledger.open(file, file.snapshot), line, column - 1)], 1)) return;
  }
}

async function compileAll(
  pattern: string,
  languages: Set<Language>,
): Promise<{ shapes: Map<Language, Compiled>; faults: string[] }> {
  const shapes = new Map<Language, Compiled>();
  const faults: string[] = [];
  for (const language of languages) {
    const syntax = await language.syntax();
    try {
      const shape = compileShape(syntax, pattern);
      shapes.set(language, { ...shape, syntax });
      if (shape.fault) faults.push(`${language.id} (${shape.fault})`);
    } catch (error) {
      faults.push(`${language.id} (${messageOf(error)})`);
    }
  }
  return { shapes, faults };
}

function showMatches(list: MatchList, file: SearchedFile, { ledger }: ToolContext): Json[] {
  const open = ledger.open(file, file.snapshot);
  const outline = file.outline();
  const spans: Json[] = [];
  let coveredTo = 0;
  for (const match of file.matches) {
    const { first, last, column, endColumn } = match;
    const symbol = outline && enclosingSymbol(outline, match);
    const span = `-- span ${first}.${column}-${last}.${endColumn}`;
    const label = outline ? `${span} in ${describeSymbol(symbol)}` : span;
    const shownTo = last - first < MAX_MATCH_LINES ? last : first + MAX_MATCH_LINES - 3;
    const rows = rowsAround(list.listing, open, { first, last: shownTo }, new Map([[first, column - 1]]));
    if (!list.add(file.shown, rows, Math.max(0, last - Math.max(first - 1, coveredTo)), label)) break;
    coveredTo = Math.max(coveredTo, last);
    if (shownTo < last) {
      list.listing.note(omissionNotice(file.shown, { first: shownTo + 1, last: last - 1 }));
      list.listing.offer(list.listing.row(open, last));
    }
    spans.push({ path: file.shown, ...match, symbol: symbol ? qualifiedName(symbol) : null });
  }
  return spans;
}
