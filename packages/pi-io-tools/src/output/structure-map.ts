import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { OpenFile } from "../anchors/ledger.ts";
import { depthOf, type Outline, type OutlineEntry, qualifiedName, type SyntaxProblem } from "../syntax/outline.ts";
import { type LineRange, widen } from "../text/document.ts";
import { callText } from "./format.ts";
import type { Budget, ToolOutput } from "./listing.ts";
import { searchReadsOf } from "./search-reads.ts";

const ANCHOR_BYTES = 16;
const MAX_NAME_CHARS = 200;
const FEW_ENTRIES = 3;

/** Lists the entries that start in `range`. Over budget it keeps the outer levels whole, and as much of the rest as fits. */
export function structureMap(
  file: OpenFile,
  outline: Outline,
  errors: SyntaxProblem[],
  range: LineRange,
  budget: Budget,
): ToolOutput {
  const { document } = file.snapshot;
  const wanted = outline.filter(({ first }) => range.first <= first && first <= range.last);
  const shown = chooseEntries(wanted, budget);
  const symbols = shown.map((entry) => {
    const anchor = file.history.issue(entry.first, document.line(entry.first));
    return { name: qualifiedName(entry), kind: entry.kind, anchor, first: entry.first, last: entry.last };
  });

  const lines = [
    `Structure Map of ${file.shown} (${countOf(document.lineCount, "line")}; ANCHOR-LAST LINE, kind, name)`,
  ];
  const [error] = errors;
  if (error)
    lines.push(
      `[May be incomplete: ${countOf(errors.length, "syntax error")}, the first at line ${error.line}: ${error.message}]`,
    );
  shown.forEach((entry, index) => {
    lines.push(`${symbols[index]?.anchor}${entry.last > entry.first ? `-${entry.last}` : ""} ${label(entry)}`);
  });
  if (wanted.length === 0) lines.push("[Nothing is declared here.]");
  lines.push(...omissions(file.shown, wanted, shown, range));
  lines.push("[For source, read with symbol, or with offset and limit.]");
  const named = symbols.map(({ first }) => ({ path: file.real, line: first }));
  return { text: lines.join("\n"), lines: [], data: { symbols }, details: { searchReads: searchReadsOf(named, "/") } };
}

/** Whether a map would mostly lead to lines that no `symbol` of at most `maxLines` lines can fetch. */
export function saysLittle(outline: Outline, whole: LineRange, maxLines: number): boolean {
  const small = outline.filter(({ first, last }) => last - first < maxLines);
  const ranges = small.map(({ commentFirst, last }) => ({ first: commentFirst, last }));
  // A line on each side takes in the blank ones between entries.
  const covered = widen(ranges, 1, whole.last).reduce((sum, { first, last }) => sum + last - first + 1, 0);
  return outline.length < FEW_ENTRIES || covered < (whole.last - whole.first + 1) / 2;
}

function chooseEntries(wanted: Outline, budget: Budget): Outline {
  const depths = [...new Set(wanted.map(depthOf))].sort((a, b) => b - a);
  const upTo = (depth: number): Outline => wanted.filter((entry) => depthOf(entry) <= depth);
  const wholeDepth = depths.find((depth) => countFitting(upTo(depth), budget) === upTo(depth).length);
  const ranked =
    wholeDepth === undefined
      ? upTo(depths.at(-1) ?? 0)
      : [...upTo(wholeDepth), ...wanted.filter((entry) => depthOf(entry) > wholeDepth)];
  const chosen = new Set(ranked.slice(0, Math.max(1, countFitting(ranked, budget))));
  return wanted.filter((entry) => chosen.has(entry));
}

function omissions(path: string, wanted: Outline, shown: Outline, range: LineRange): string[] {
  const isShown = new Set(shown);
  const omitted = wanted.filter((entry) => !isShown.has(entry));
  const outermost = Math.min(...new Set(wanted.map(depthOf)));
  const nested = omitted.filter((entry) => depthOf(entry) > outermost);
  const outer = omitted.filter((entry) => depthOf(entry) === outermost);
  const callFrom = ({ first }: OutlineEntry, floor: number): string => {
    const offset = Math.max(first, floor + 1);
    const limit = Number.isFinite(range.last) ? Math.max(1, range.last - offset + 1) : undefined;
    return callText("read", { path, map: true, offset, limit });
  };
  const lines: string[] = [];
  if (nested[0]) lines.push(`[${nested.length} nested entries omitted: ${callFrom(nested[0], shown[0]?.first ?? 0)}]`);
  if (outer[0]) lines.push(`[${outer.length} more entries omitted: ${callFrom(outer[0], shown.at(-1)?.first ?? 0)}]`);
  return lines;
}

function label(entry: OutlineEntry): string {
  const { kind, path, detail } = entry;
  // The tables around a TOML table need not be written anywhere.
  if (kind === "table") return `table ${oneLine(qualifiedName(entry), MAX_NAME_CHARS)}${detail}`;
  const indent = kind.startsWith("#") ? "" : " ".repeat(depthOf(entry) - 1);
  const name = path.slice(-(entry.ownNames ?? 1)).join(".");
  return `${indent}${kind === "value" ? "" : `${kind} `}${oneLine(name, MAX_NAME_CHARS)}${detail}`;
}

function countFitting(entries: Outline, { maxLines, maxBytes }: Budget): number {
  let bytes = 0;
  const first = entries.findIndex((entry, index) => {
    bytes += Buffer.byteLength(label(entry)) + ANCHOR_BYTES;
    return index >= maxLines || bytes > maxBytes;
  });
  return first < 0 ? entries.length : first;
}
