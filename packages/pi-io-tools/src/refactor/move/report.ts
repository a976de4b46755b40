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
import { followLine } from "../../text/splice.ts";
import type { MovePlan } from "./plan.ts";

const MAX_LINES_PER_REASON = 30;
const MAX_LINES_PER_FILE = 5;
const MAX_COUNTED_FILES = 30;

/** Lists each reason with its lines, as they are on disk now. */
export function showRemarks(
  listing: Listing,
  remarks: readonly Remark[],
  { moves, edits }: MovePlan,
  { isApplied, ledger, cwd }: { isApplied: boolean; ledger: Ledger; cwd: string },
): void {
  const base = realpathSync.native(cwd);
  for (const [reason, ofReason] of Map.groupBy(remarks, (remark) => remark.reason)) {
    listing.note(`[${reason}]`);
    const rest: string[] = [];
    let room = MAX_LINES_PER_REASON;
    for (const [path, inFile] of Map.groupBy(ofReason, (remark) => remark.path)) {
      const real = isApplied ? pathAfter(moves, path) : path;
      const shown = displayPath(base, real);
      const now = new TextDocument(textOnDisk(real) ?? "");
      const edit = isApplied ? edits.find(({ file }) => file.real === path) : undefined;
      const then = edit?.before.document ?? now;
      const follow = (line: number): number =>
        followLine(edit?.hunks ?? [], line) ??
        edit?.hunks.findLast(({ oldStart }) => oldStart <= line)?.newStart ??
        line;
      const columns = new Map(
        inFile.map(({ offset }) => [follow(then.lineAt(offset)), offset - then.start(then.lineAt(offset))]),
      );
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
}
