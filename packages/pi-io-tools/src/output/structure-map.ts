import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { OpenFile } from "../anchors/ledger.ts";
import { type Outline, type OutlineEntry, qualifiedName, type SyntaxProblem } from "../syntax/outline.ts";
import type { LineRange } from "../text/document.ts";
import { callText } from "./format.ts";
import type { Budget, ToolOutput } from "./listing.ts";
import { searchReadsOf } from "./search-reads.ts";

const ANCHOR_BYTES = 16;

/** Lists the entries that start in `range`. Over budget it leaves out the deepest levels, and only then the end. */
export function structureMap(
  file: OpenFile,
  outline: Outline,
  errors: SyntaxProblem[],
  range: LineRange,
  budget: Budget,
): ToolOutput {
  const { document } = file.snapshot;
  const wanted = outline.filter(({ first }) => range.first <= first && first <= range.last);
  const depths = [...new Set(wanted.map(({ path }) => path.length))].sort((a, b) => b - a);
  const upTo = (depth: number): Outline => wanted.filter(({ path }) => path.length <= depth);
  const level = upTo(
    depths.find((depth) => countFitting(upTo(depth), budget) === upTo(depth).length) ?? depths.at(-1) ?? 0,
  );
  const shown = level.slice(0, Math.max(1, countFitting(level, budget)));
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
  if (level.length < wanted.length) {
    lines.push(
      `[${wanted.length - level.length} nested entries omitted: give map: true with an entry's offset and limit.]`,
    );
  }
  const next = level[shown.length];
  if (next) {
    const rest = callText("read", {
      path: file.shown,
      map: true,
      offset: Math.max(next.first, (shown.at(-1)?.first ?? 0) + 1),
    });
    lines.push(`[${level.length - shown.length} more entries omitted: ${rest}]`);
  }
  lines.push("[For source, read with symbol, or with offset and limit.]");
  const named = symbols.map(({ first }) => ({ path: file.real, line: first }));
  return { text: lines.join("\n"), lines: [], data: { symbols }, details: { searchReads: searchReadsOf(named, "/") } };
}

function label(entry: OutlineEntry): string {
  const { kind, path, detail } = entry;
  // The tables around a TOML table need not be written anywhere.
  if (kind === "table") return `table ${oneLine(qualifiedName(entry), 120)}${detail}`;
  const indent = kind.startsWith("#") ? "" : " ".repeat(path.length - 1);
  return `${indent}${kind === "value" ? "" : `${kind} `}${oneLine(path.at(-1) ?? "", 120)}${detail}`;
}

function countFitting(entries: Outline, { maxLines, maxBytes }: Budget): number {
  let bytes = 0;
  const first = entries.findIndex((entry, index) => {
    bytes += Buffer.byteLength(label(entry)) + ANCHOR_BYTES;
    return index >= maxLines || bytes > maxBytes;
  });
  return first < 0 ? entries.length : first;
}
