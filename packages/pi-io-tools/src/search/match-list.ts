import { countOf } from "pi-workbench-core/host/text";
import type { OpenFile } from "../anchors/ledger.ts";
import { Listing, type Row } from "../output/listing.ts";
import type { FileToolsSettings } from "../settings/schema.ts";
import type { LineRange } from "../text/document.ts";

/** The most that any `limit` can ask for. */
const CEILING = { maxMatches: 5000, maxLines: 10_000, maxBytes: 512 * 1024 };

export type Tally = { files: number; matches: number; lines: number };

/** The budgeted list of matches that `grep`, `search` and `refs` return. It stops at the first that does not fit. */
export class MatchList {
  readonly listing: Listing;
  readonly maxMatches: number;
  readonly shown: Tally = { files: 0, matches: 0, lines: 0 };
  readonly #usualMatches: number;
  readonly #paths = new Set<string>();
  #path: string | undefined;
  #isOutOfRoom = false;

  constructor({ searchResultBudget: budget, read }: FileToolsSettings, limit: number | undefined) {
    if (limit !== undefined && limit < 1) throw new Error(`limit must be at least 1, not ${limit}.`);
    this.#usualMatches = budget.maxMatches;
    this.maxMatches = Math.min(limit ?? budget.maxMatches, Math.max(CEILING.maxMatches, budget.maxMatches));
    // A higher limit lifts the other budgets too, or the rerun that we advise would stop at the same place.
    const lift = Number(this.maxMatches > budget.maxMatches);
    this.listing = new Listing(read.maxLineChars, {
      maxLines: Math.max(budget.maxVisibleLines, lift * CEILING.maxLines),
      maxBytes: Math.max(budget.maxBytes, lift * CEILING.maxBytes),
    });
  }

  get isFull(): boolean {
    return this.#isOutOfRoom || this.shown.matches >= this.maxMatches;
  }

  /** Adds one match, whose `rows` may be none if earlier matches showed them. `lines` counts its matching lines that are new. */
  add(path: string, rows: readonly Row[], lines: number, ...labels: string[]): boolean {
    if (this.isFull) return false;
    this.#isOutOfRoom = !this.listing.fits(rows);
    if (this.#isOutOfRoom && this.shown.matches > 0) return false;
    if (this.#path !== path) this.listing.heading(path);
    this.#path = path;
    this.shown.files = this.#paths.add(path).size;
    this.listing.note(...labels);
    // A first match that is too large is shown in part, so that the result is never empty.
    const cut = rows.findIndex((row) => !this.listing.offer(row));
    if (cut >= 0)
      this.listing.note(`[Lines ${rows[cut]?.line}-${rows.at(-1)?.line} omitted: over the budget; use read.]`);
    this.shown.matches++;
    this.shown.lines += lines;
    return true;
  }

  /** Starts a part of the list in which files are named afresh. */
  section(title: string): void {
    this.#path = undefined;
    this.listing.note(title);
  }

  /** Says what the budget left out, and how to get it. */
  finish(total: Tally): Tally {
    const omitted = {
      files: total.files - this.shown.files,
      matches: total.matches - this.shown.matches,
      lines: total.lines - this.shown.lines,
    };
    if (omitted.matches === 0) return omitted;
    const limit = this.#isOutOfRoom ? Math.max(total.matches, this.#usualMatches + 1) : total.matches;
    const isAtCeiling =
      this.maxMatches >= CEILING.maxMatches || (this.#isOutOfRoom && this.maxMatches > this.#usualMatches);
    const advice = isAtCeiling
      ? "No result can hold more: narrow the search."
      : limit > CEILING.maxMatches
        ? `Narrow the search, or rerun with limit: ${CEILING.maxMatches}, the most allowed.`
        : `Rerun with limit: ${limit}, or narrow the search.`;
    this.listing.note(
      `[Omitted: ${countOf(omitted.files, "file")}, ${countMatches(omitted.matches)}, ${countOf(omitted.lines, "matching line")}. ${advice}]`,
    );
    return omitted;
  }
}

export function countMatches(count: number): string {
  return countOf(count, "match", "matches");
}

/** The rows of a range, clipped around `focus` on the line where a match starts. */
export function rowsAround(
  listing: Listing,
  file: OpenFile,
  range: LineRange,
  focus: ReadonlyMap<number, number>,
): Row[] {
  return listing
    .rows(file, range)
    .map((row) => (focus.has(row.line) ? listing.row(file, row.line, focus.get(row.line)) : row));
}

/** `Label (3): a, b, c`, cut after a few. Nothing for an empty list. */
export function noticeOf(label: string, items: readonly string[]): string[] {
  const more = items.length > 10 ? `; and ${items.length - 10} more` : "";
  return items.length > 0 ? [`[${label} (${items.length}): ${items.slice(0, 10).join("; ")}${more}]`] : [];
}
