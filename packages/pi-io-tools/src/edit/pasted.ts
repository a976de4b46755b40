import { lineHash } from "pi-workbench-core/anchors/anchor";
import type { FileHistory } from "../anchors/history.ts";
import type { Ledger } from "../anchors/ledger.ts";
import type { TextDocument } from "../text/document.ts";
import { ANCHORED_LINE, OMISSION } from "../text/marks.ts";

/** Throws if new text was copied from one of our results together with its marks. Lines that the file holds already are fine. */
export function refusePastedMarks(text: string, ledger: Ledger, history: FileHistory, existing?: TextDocument): void {
  text.split(/\r?\n/).forEach((line, index) => {
    const [, anchor, content = ""] = ANCHORED_LINE.exec(line.trimStart()) ?? [];
    // Among many files some anchor matches by chance, so one from another file must match its text too.
    const isOurs =
      anchor && (history.wasIssued(anchor) || (anchor.endsWith(lineHash(content)) && ledger.wasIssuedAnywhere(anchor)));
    if ((!isOurs && !OMISSION.test(line.trim())) || existing?.lines.includes(line)) return;
    throw new Error(
      isOurs
        ? `Line ${index + 1} of the new text starts with "${anchor}|", an anchor prefix from a result and not part of the file. Send the text without prefixes.`
        : `Line ${index + 1} of the new text holds a result's notice of omitted text. Send the real text in its place.`,
    );
  });
}
