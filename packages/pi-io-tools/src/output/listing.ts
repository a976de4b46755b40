import type { OpenFile } from "../anchors/ledger.ts";
import { type LineRange, linesOf } from "../text/document.ts";
import { FILE_HEADING } from "../text/marks.ts";
import { clip, omissionNotice } from "./format.ts";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

type ListedLine = { path: string; line: number; anchor: string; text: string };

/** What a tool produces: `text` for the model, and the rest for scripts and for the screen. */
export interface ToolOutput {
  text: string;
  lines: ListedLine[];
  data: Record<string, Json>;
  /** Stored with the result. A compaction lists `modifiedFiles`, as it does the paths of `edit` and `write`. */
  details?: Record<string, Json> & { modifiedFiles?: string[] };
}

export interface Budget {
  maxLines: number;
  maxBytes: number;
}

/** A line that is about to be shown. Its anchor is issued only once it is. */
export interface Row {
  path: string;
  line: number;
  text: string;
  anchor(): string;
}

const UNLIMITED: Budget = { maxLines: Number.POSITIVE_INFINITY, maxBytes: Number.POSITIVE_INFINITY };

/** Builds a result out of notes and anchored lines, and counts the lines against a budget. */
export class Listing {
  readonly maxLineChars: number;
  readonly #parts: string[] = [];
  readonly #lines: ListedLine[] = [];
  #left: Budget;

  constructor(maxLineChars: number, budget: Budget = UNLIMITED) {
    this.maxLineChars = maxLineChars;
    this.#left = { ...budget };
  }

  get lineCount(): number {
    return this.#lines.length;
  }

  /** Starts a section that has a budget of its own. */
  allow(budget: Budget): void {
    this.#left = { ...budget };
  }

  note(...texts: string[]): void {
    for (const text of texts) this.#parts.push(text);
  }

  heading(path: string): void {
    this.note(FILE_HEADING + path);
  }

  row({ shown, snapshot, history }: OpenFile, line: number, focus = 0): Row {
    const text = snapshot.document.line(line);
    return { path: shown, line, text: clip(text, this.maxLineChars, focus), anchor: () => history.issue(line, text) };
  }

  rows(file: OpenFile, range: LineRange): Row[] {
    return linesOf(range).map((line) => this.row(file, line));
  }

  fits(rows: readonly Row[]): boolean {
    return rows.length <= this.#left.maxLines && rows.reduce((sum, row) => sum + sizeOf(row), 0) <= this.#left.maxBytes;
  }

  /** Adds rows whether or not they fit. */
  add(rows: readonly Row[]): void {
    for (const row of rows) {
      const { path, line, text } = row;
      const anchor = row.anchor();
      this.#parts.push(`${anchor}|${text}`);
      this.#lines.push({ path, line, anchor, text });
      this.#left.maxLines--;
      this.#left.maxBytes -= sizeOf(row);
    }
  }

  /** Adds the row if it fits. A result's first row always does, so that every call makes progress. */
  offer(row: Row): boolean {
    const isTaken = this.lineCount === 0 || this.fits([row]);
    if (isTaken) this.add([row]);
    return isTaken;
  }

  /** Adds as much of a range as fits, and returns the first line that did not. */
  offerRange(file: OpenFile, { first, last }: LineRange): number {
    let line = first;
    while (line <= last && this.offer(this.row(file, line))) line++;
    return line;
  }

  /** The same, with a notice of what did not fit. */
  show(file: OpenFile, range: LineRange): void {
    const first = this.offerRange(file, range);
    if (first <= range.last) this.note(omissionNotice(file.shown, { first, last: range.last }));
  }

  toString(): string {
    return this.#parts.join("\n");
  }

  output(data: ToolOutput["data"] = {}): ToolOutput {
    return { text: this.toString(), lines: this.#lines, data };
  }
}

// Budgets count the file's own bytes, so that they can be compared with its size.
function sizeOf(row: Row): number {
  return Buffer.byteLength(row.text) + 1;
}
