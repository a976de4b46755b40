import { join, relative } from "node:path";
import { countOf, displayPath, messageOf, resolveUserPath } from "pi-workbench-core/host";
import type { Call } from "../call.ts";
import { type FileName, findPath } from "../files/locate.ts";
import { omissionNotice } from "../output/format.ts";
import type { Json, ToolOutput } from "../output/listing.ts";
import { listFiles } from "../search/file-set.ts";
import { type SearchedFile, searchFile } from "../search/find-shapes.ts";
import { countMatches, MatchList, noticeOf, rowsAround, type Tally } from "../search/match-list.ts";
import { compileShape, requiredWords, type Shape } from "../search/pattern.ts";
import { type CodeLanguage, codeLanguageOf, parseLanguage } from "../syntax/languages.ts";
import { describeSymbol, enclosingSymbol, qualifiedName } from "../syntax/outline.ts";
import { widen } from "../text/document.ts";
import type { SearchInput } from "./definitions.ts";

type Candidate = FileName & { language: CodeLanguage };

const MAX_MATCH_LINES = 12;
const PARSED_AHEAD = 3;
const SYNTAX_HELP =
  "A pattern is one piece of valid code, with $_ for one node and $$$ for any number. Brackets are syntax, not regular expression groups; use grep for text.";

export async function search(input: SearchInput, call: Call): Promise<ToolOutput> {
  const pattern = input.pattern.trim();
  if (pattern === "") throw new Error(`pattern is empty. ${SYNTAX_HELP}`);
  const list = new MatchList(call.settings, input.limit);
  const candidates = await candidatesFor(input, call);
  const { shapes, faults } = compileAll(pattern, new Set(candidates.map(({ language }) => language)));
  const searchable = candidates.filter(({ language }) => shapes.has(language));

  const total: Tally = { files: 0, matches: 0, lines: 0 };
  const [skipped, broken, spans]: [string[], string[], Json[]] = [[], [], []];
  const nearMisses = new Map<string, number>();
  const words = requiredWords(pattern);
  const start = (file: Candidate | undefined): ReturnType<typeof searchFile> | undefined =>
    file &&
    searchFile(file, file.language, shapes.get(file.language) as Shape, words).catch((error) => ({
      skipped: messageOf(error),
    }));
  const pending = searchable.slice(0, PARSED_AHEAD).map(start);
  for (const [index, { shown }] of searchable.entries()) {
    call.signal?.throwIfAborted();
    pending.push(start(searchable[index + PARSED_AHEAD]));
    const file = await pending.shift();
    if (file && "skipped" in file) skipped.push(`${shown} ${file.skipped}`);
    if (!file || "skipped" in file) continue;
    if (file.errors[0]) broken.push(`${shown}:${file.errors[0].line}`);
    for (const { pattern, reason } of file.nearMisses) {
      const key = `with ${reason}: ${pattern}`;
      nearMisses.set(key, (nearMisses.get(key) ?? 0) + 1);
    }
    if (file.matches.length === 0) continue;
    total.files++;
    total.matches += file.matches.length;
    for (const { first, last } of widen(file.matches, 0, file.snapshot.document.lineCount))
      total.lines += last - first + 1;
    if (!list.isFull) spans.push(...showMatches(list, file, call));
  }

  const isUnderstood = [...shapes.values()].some(({ fault }) => !fault);
  if (total.matches === 0 && !isUnderstood)
    throw new Error(`The pattern does not parse as ${faults.join(" or ")}. ${SYNTAX_HELP}`);
  const omitted = list.finish(total);
  list.listing.note(
    ...[...nearMisses].map(([key, count]) => `[${count} more would match ${key}]`),
    ...faults.map((fault) => `[The pattern does not parse as ${fault}, so matches in such files may be missing.]`),
    ...noticeOf("Syntax errors may hide matches in", broken),
    ...noticeOf("Skipped", skipped),
  );
  const kinds = [...new Set([...shapes.values()].flatMap(({ kind, fault }) => (fault ? [] : kind)))].join(" or ");
  const headline =
    total.matches > 0
      ? `${countMatches(total.matches)} in ${countOf(total.files, "file")}`
      : `No matches in ${countOf(searchable.length, "file")}. The pattern was read as one ${kinds}, and all of it must match. ${SYNTAX_HELP}`;
  const output = list.listing.output({ total, omitted, matches: spans });
  return { ...output, text: [headline, output.text].filter(Boolean).join("\n") };
}

async function candidatesFor(input: SearchInput, { cwd, signal }: Call): Promise<Candidate[]> {
  const wanted = input.language ? parseLanguage(input.language) : undefined;
  const target = findPath(cwd, input.path || ".");
  if (target.stats.isFile()) {
    const language = wanted ?? codeLanguageOf(target.shown);
    if (language) return [{ ...target, language }];
    throw new Error(`${target.shown} is not JavaScript, TypeScript or Python by its name. Give language, or use grep.`);
  }
  const typedRoot = resolveUserPath(cwd, input.path || ".");
  const candidates = (await listFiles(target.real, input, signal)).flatMap((real) => {
    const language = codeLanguageOf(real);
    if (!language || (wanted && wanted !== language && !(wanted === "typescript" && language === "tsx"))) return [];
    return { real, language, shown: displayPath(cwd, join(typedRoot, relative(target.real, real))) };
  });
  if (candidates.length > 0) return candidates;
  const hint = input.ignored ? "" : " Ignored files need ignored: true.";
  throw new Error(
    `The file set under ${target.shown} holds no ${wanted ?? "JavaScript, TypeScript or Python"} files.${hint}`,
  );
}

function compileAll(
  pattern: string,
  languages: Set<CodeLanguage>,
): { shapes: Map<CodeLanguage, Shape>; faults: string[] } {
  const shapes = new Map<CodeLanguage, Shape>();
  const faults: string[] = [];
  for (const language of languages) {
    try {
      const shape = compileShape(language, pattern);
      shapes.set(language, shape);
      if (shape.fault) faults.push(`${language} (${shape.fault})`);
    } catch (error) {
      faults.push(`${language} (${messageOf(error)})`);
    }
  }
  return { shapes, faults };
}

function showMatches(list: MatchList, file: SearchedFile, { ledger }: Call): Json[] {
  const open = ledger.open(file, file.snapshot);
  const outline = file.outline();
  const spans: Json[] = [];
  let coveredTo = 0;
  for (const match of file.matches) {
    const { first, last, column, endColumn } = match;
    const symbol = enclosingSymbol(outline, match);
    const label = `-- span ${first}.${column}-${last}.${endColumn} in ${describeSymbol(symbol)}`;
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
