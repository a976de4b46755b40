import { type Anchor, lineHash } from "pi-workbench-core/anchors/anchor";
import type { OpenFile } from "../anchors/ledger.ts";
import { printOf } from "../anchors/prints.ts";
import { Listing } from "../output/listing.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import { linesOf, widen } from "../text/document.ts";
import { similarityTo } from "../text/similarity.ts";

/** Where the line of a refused anchor may be now, with fresh anchors. */
export function suggestLines(file: OpenFile, anchor: Anchor, settings: FileToolsSettings): string {
  const { document } = file.snapshot;
  const { maxNearestHashMatches, maxSimilarLineSuggestions } = settings.edit.anchorMismatch;
  const { text: shownText, print } = file.history.shownAs(anchor);
  const distance = (line: number): number => Math.abs(line - anchor.line);
  const isIdentical = (line: number): boolean =>
    print === undefined ? lineHash(document.line(line)) === anchor.hash : printOf(document.line(line)) === print;
  const identical = linesOf({ first: 1, last: document.lineCount })
    .filter(isIdentical)
    .sort((a, b) => distance(a) - distance(b));

  const score = similarityTo(shownText ?? "");
  const here = { first: anchor.line, last: anchor.line };
  const similar = (shownText === undefined ? [] : widen([here], settings.relocationWindowLines, document.lineCount))
    .flatMap(linesOf)
    .map((line) => ({ line, score: score(document.line(line)) }))
    .filter(({ line, score }) => score >= settings.relocationSimilarityThreshold && !isIdentical(line))
    .sort((a, b) => b.score - a.score || distance(a.line) - distance(b.line))
    .map(({ line }) => line);

  const sameLabel = print === undefined ? "Same hash" : "Same text";
  const groups = [
    showCandidates(file, sameLabel, identical, maxNearestHashMatches, settings),
    showCandidates(file, "Similar text", similar, maxSimilarLineSuggestions, settings),
  ].filter(Boolean);
  if (groups.length > 0 || document.lineCount === 0) return groups.join("\n");
  return showCandidates(file, "The file now", [Math.min(anchor.line, document.lineCount)], 1, settings);
}

/** The first `max` of `lines`, each with its context. Empty if that is none. */
export function showCandidates(
  file: OpenFile,
  label: string,
  lines: number[],
  max: number,
  settings: FileToolsSettings,
): string {
  const chosen = lines.slice(0, max).sort((a, b) => a - b);
  if (chosen.length === 0) return "";
  const listing = new Listing(settings.read.maxLineChars);
  const more = lines.length > chosen.length ? ` (and ${lines.length - chosen.length} more)` : "";
  listing.note(`${label} at line ${chosen.join(", ")}${more}:`);
  const ranges = chosen.map((line) => ({ first: line, last: line }));
  widen(ranges, settings.edit.anchorMismatch.contextLines, file.snapshot.document.lineCount).forEach((range, index) => {
    if (index > 0) listing.note("--");
    listing.show(file, range);
  });
  return listing.toString();
}
