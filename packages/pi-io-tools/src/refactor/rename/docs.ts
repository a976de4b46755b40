import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { wordOffsets } from "../../bindings/scan.ts";
import { type Token, textSource } from "../../bindings/sources.ts";
import type { FileName } from "../../files/locate.ts";
import { textProblem } from "../../text/encoding.ts";
import { Snapshot } from "../../text/snapshot.ts";

const DOC = /\.(?:md|markdown|rst|adoc)$|^README(?:\.txt)?$/i;
const HISTORY = /^(?:change|history|news|release)/i;
/** What stands around a word that is part of a path or of a longer, hyphenated name. */
const JOINED_BEFORE = /[/\\]$|\w-$/;
const JOINED_AFTER = /^(?:\/|-\w|\.(?:md|rst|html|[cm]?[jt]sx?|py)\b)/;

export function isDoc(path: string): boolean {
  return DOC.test(basename(path));
}

/** A changelog tells of the name as it was, so `docs` leaves it. */
export function isHistory({ source }: Token): boolean {
  return HISTORY.test(basename(source.real));
}

/** Where a name stands in documents. */
export function mentionsInDocs(files: readonly FileName[], name: string): Token[] {
  return files.flatMap((file) => {
    const snapshot = new Snapshot(readFileSync(file.real));
    if (textProblem(snapshot.bytes)) return [];
    const { text } = snapshot.document;
    const standsAlone = (from: number, to = from + name.length): boolean =>
      !JOINED_BEFORE.test(text.slice(Math.max(0, from - 2), from)) && !JOINED_AFTER.test(text.slice(to, to + 6));
    const offsets = wordOffsets(text, name).filter((offset) => standsAlone(offset));
    return textSource({ ...file, snapshot }, offsets).tokens;
  });
}
