import { formatRange, type LineRange, TextDocument } from "../text/document.ts";
import { applySplices, type Hunk, hunksOf, type Splice } from "../text/splice.ts";
import type { Replacement } from "./slips.ts";

/** An operation whose place in the file is known. */
export type Change =
  | { kind: "replace"; range: LineRange; text: string }
  | { kind: "delete"; range: LineRange }
  | { kind: "insert_before" | "insert_after"; line: number; text: string }
  | { kind: "splice"; splice: Splice };

export interface EditPlan {
  after: TextDocument;
  hunks: Hunk[];
}

interface Placed extends Splice {
  index: number;
  change: Change;
}

// At one offset: what follows the line above, what precedes the line below, then the change to that line itself.
const ORDER = { insert_after: 0, insert_before: 1, replace: 2, delete: 2, splice: 2 };

/** Applies the changes of every edit to one snapshot. Throws if two overlap. */
export function planEdit(original: TextDocument, edits: readonly Change[][]): EditPlan {
  // A last line without an ending borrows one, so that every line can be treated alike.
  const borrowed = original.text.endsWith("\n") ? "" : borrowedEnding(original);
  const before = borrowed ? new TextDocument(original.text + borrowed) : original;
  const splices = edits
    .flatMap((changes, index) => changes.map((change): Placed => ({ ...spliceOf(before, change), index, change })))
    .sort((a, b) => a.from - b.from || ORDER[a.change.kind] - ORDER[b.change.kind] || a.index - b.index);
  splices.forEach((splice, position) => {
    const previous = splices[position - 1];
    if (previous && splice.from < previous.to) throw overlapError(before, previous, splice);
  });

  const padded = new TextDocument(applySplices(before.text, splices));
  const hunks = hunksOf(before, padded, splices);
  const last = splices.at(-1);
  if (!borrowed || (last?.change.kind === "delete" && last.to === before.text.length)) return { after: padded, hunks };
  const after = new TextDocument(padded.text.slice(0, -borrowed.length));
  const limit = after.lineCount + 1;
  return { after, hunks: hunks.map((hunk) => ({ ...hunk, newEnd: Math.min(hunk.newEnd, limit) })) };
}

// After a bare CR, an LF would turn that CR into part of the ending.
function borrowedEnding(document: TextDocument): string {
  return document.text.endsWith("\r") ? "\r\n" : document.endingNear(document.lineCount);
}

function spliceOf(document: TextDocument, change: Change): Splice {
  if (change.kind === "splice") return change.splice;
  if (change.kind === "delete" || change.kind === "replace") {
    const { first, last } = change.range;
    const text = change.kind === "delete" ? "" : asLines(change.text, document.ending(first)) + document.ending(last);
    return { from: document.start(first), to: document.start(last + 1), text };
  }
  const at = document.start(change.line + Number(change.kind === "insert_after"));
  const ending = document.ending(change.line);
  return { from: at, to: at, text: asLines(change.text, ending) + ending };
}

/** A change as whole lines. */
export function replacementOf(document: TextDocument, change: Change): Replacement {
  if (change.kind === "delete") return { range: change.range, lines: [] };
  if (change.kind !== "splice") {
    const lines = asLines(change.text, "\n").split("\n");
    if (change.kind === "replace") return { range: change.range, lines };
    const first = change.line + Number(change.kind === "insert_after");
    return { range: { first, last: first - 1 }, lines };
  }
  const { from, to, text } = change.splice;
  const range = { first: document.lineAt(from), last: document.lineAt(Math.max(from, to - 1)) };
  const lead = document.text.slice(document.start(range.first), from);
  const trail = document.text.slice(to, document.start(range.last + 1));
  return { range, lines: new TextDocument(lead + text + trail).lines };
}

/** One final newline ends the last line, and does not start another. */
function asLines(text: string, ending: string): string {
  return text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .join(ending);
}

function overlapError(document: TextDocument, a: Placed, b: Placed): Error {
  const range = formatRange({ first: document.lineAt(a.from), last: document.lineAt(a.to - 1) });
  return new Error(`edits[${a.index}] (line ${range}) and edits[${b.index}] overlap. Merge them into one.`);
}
