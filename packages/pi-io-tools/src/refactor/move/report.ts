import { realpathSync } from "node:fs";
import { displayPath } from "pi-workbench-core/host";
import { countOf } from "pi-workbench-core/host/text";
import type { Ledger } from "../../anchors/ledger.ts";
import type { Remark } from "../../bindings/moving.ts";
import { pathAfter, textOnDisk } from "../../files/layout.ts";
import { someOf } from "../../output/format.ts";
import type { Listing } from "../../output/listing.ts";
import { TextDocument } from "../../text/document.ts";
import { Snapshot } from "../../text/snapshot.ts";
import { followLine, type Hunk } from "../../text/splice.ts";
import type { MovePlan } from "./plan.ts";

const MAX_LINES_PER_REASON = 30;
const MAX_LINES_PER_FILE = 5;
const MAX_COUNTED_FILES = 30;

interface Occasion {
  isApplied: boolean;
  ledger: Ledger;
  cwd: string;
}

/** Lists each reason with its lines, as they are on disk now. */
export function showRemarks(listing: Listing, remarks: readonly Remark[], plan: MovePlan, occasion: Occasion): void {
  for (const [reason, ofReason] of Map.groupBy(remarks, (remark) => remark.reason)) {
    listing.note(`[${reason}]`);
    showPlaces(listing, ofReason, occasion.isApplied ? plan : { moves: [], edits: [] }, occasion);
  }
}

function showPlaces(
  listing: Listing,
  remarks: readonly Remark[],
  { moves, edits }: Pick<MovePlan, "moves" | "edits">,
  { ledger, cwd }: Occasion,
): void {
  const base = realpathSync.native(cwd);
  const rest: string[] = [];
  let room = MAX_LINES_PER_REASON;
  for (const [path, inFile] of Map.groupBy(remarks, (remark) => remark.path)) {
    const real = pathAfter(moves, path);
    const shown = displayPath(base, real);
    const now = new TextDocument(textOnDisk(real) ?? "");
    const edit = edits.find(({ file }) => file.real === path);
    const columns = columnsByLine(inFile, edit?.before.document ?? now, edit?.hunks ?? []);
    const lines = [...columns.keys()].sort((a, b) => a - b).slice(0, Math.min(room, MAX_LINES_PER_FILE));
    room -= lines.length;
    if (lines.length < columns.size) rest.push(`${shown} ${columns.size - lines.length}`);
    if (lines.length > 0) listing.heading(shown);
    if (lines.length === 0 || now.lineCount === 0) continue;
    const file = ledger.open({ real, shown }, Snapshot.of(now));
    listing.add(lines.map((line) => listing.row(file, line, columns.get(line))));
  }
  if (rest.length > 0)
    listing.note(`[More lines in ${countOf(rest.length, "file")}: ${someOf(rest, MAX_COUNTED_FILES)}]`);
}

/** Where remarks on the text `before` stand once `hunks` are applied. */
function columnsByLine(remarks: readonly Remark[], before: TextDocument, hunks: readonly Hunk[]): Map<number, number> {
  return new Map(
    remarks.map(({ offset }) => {
      const line = before.lineAt(offset);
      const followed = followLine(hunks, line) ?? hunks.findLast(({ oldStart }) => oldStart <= line)?.newStart ?? line;
      return [followed, offset - before.start(line)];
    }),
  );
}
