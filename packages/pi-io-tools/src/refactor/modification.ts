import { countOf } from "pi-workbench-core/host/text";
import type { Ledger, OpenFile } from "../anchors/ledger.ts";
import type { FileName } from "../files/locate.ts";
import { clip, someOf } from "../output/format.ts";
import type { Listing } from "../output/listing.ts";
import { diffHunks } from "../text/diff-hunks.ts";
import { TextDocument } from "../text/document.ts";
import { Snapshot } from "../text/snapshot.ts";
import { applySplices, type Hunk, hunksOf, type Splice } from "../text/splice.ts";

export interface Modification {
  kind: "modify";
  file: FileName;
  before: Snapshot;
  after: Snapshot;
  hunks: Hunk[];
}

/** How much of a change is listed. */
interface Sample {
  files: number;
  hunksPerFile: number;
}

const MAX_HUNK_LINES = 8;
const MAX_LINE_CHARS = 300;
const MAX_COUNTED_FILES = 50;

/** `splices` must be in order. */
export function modificationOf(file: FileName, before: Snapshot, splices: readonly Splice[]): Modification {
  const old = before.document;
  const after = new TextDocument(applySplices(old.text, splices));
  const hunks = hunksOf(old, after, splices).flatMap((hunk) => narrowed(hunk, old, after));
  return { kind: "modify", file, before, after: Snapshot.of(after), hunks };
}

/** Returns how many fitted. With the `planned` text, the file is as it was before the change. */
function showHunks(listing: Listing, file: OpenFile, hunks: readonly Hunk[], planned?: TextDocument): number {
  for (const [index, { oldStart, oldEnd, newStart, newEnd }] of hunks.entries()) {
    const [first, end] = planned ? [oldStart, oldEnd] : [newStart, newEnd];
    const rows = listing.rows(file, { first, last: Math.min(end, first + MAX_HUNK_LINES) - 1 });
    if (!listing.fits(rows)) return index;
    if (index === 0) listing.heading(file.shown);
    listing.add(rows);
    if (end - first > rows.length) listing.note(`  … ${countOf(end - first - rows.length, "more line")}`);
    if (planned) listing.note(...becoming(planned.slice({ first: newStart, last: newEnd - 1 })));
    else if (rows.length === 0) listing.note(`-- removed before line ${first}`);
  }
  return hunks.length;
}

/** Lists changed lines: as they are now if applied, and otherwise each above what it would become. */
export function showModifications(
  listing: Listing,
  modifications: readonly Modification[],
  { isApplied, ledger, sample }: { isApplied: boolean; ledger: Ledger; sample: Sample },
): void {
  const rest: string[] = [];
  for (const [index, { file, before, after, hunks }] of modifications.entries()) {
    const open = ledger.open(file, isApplied ? after : before);
    const wanted = index < sample.files ? hunks.slice(0, sample.hunksPerFile) : [];
    const shown = showHunks(listing, open, wanted, isApplied ? undefined : after.document);
    if (shown < hunks.length) rest.push(`${file.shown} ${hunks.length - shown}`);
  }
  if (rest.length > 0) listing.note(`[Changed places not shown: ${someOf(rest, MAX_COUNTED_FILES)}]`);
}

function becoming(lines: readonly string[]): string[] {
  if (lines.length === 0) return ["  -> (removed)"];
  const shown = lines.slice(0, MAX_HUNK_LINES).map((line) => `  -> ${clip(line, MAX_LINE_CHARS)}`);
  return lines.length > shown.length ? [...shown, `  … ${countOf(lines.length - shown.length, "more line")}`] : shown;
}

/** A long match may have changed in only a line or two, and the others keep their anchors. */
function narrowed({ oldStart, oldEnd, newStart, newEnd }: Hunk, before: TextDocument, after: TextDocument): Hunk[] {
  const old = before.slice({ first: oldStart, last: oldEnd - 1 });
  return diffHunks(old, after.slice({ first: newStart, last: newEnd - 1 })).map((hunk) => ({
    oldStart: oldStart + hunk.oldStart - 1,
    oldEnd: oldStart + hunk.oldEnd - 1,
    newStart: newStart + hunk.newStart - 1,
    newEnd: newStart + hunk.newEnd - 1,
  }));
}
