import type { FileHistory } from "../anchors/history.ts";
import { type FoundFile, stampOf } from "../files/locate.ts";
import type { StreamedLine } from "../files/stream-lines.ts";
import { clip } from "./format.ts";
import type { Row } from "./listing.ts";

/** Makes rows, in order, from the lines of a file that is too large to hold. `focus` is an offset in bytes. */
export function streamedRows(
  file: FoundFile,
  history: FileHistory,
  maxLineChars: number,
): (line: StreamedLine, focus?: number) => Row {
  const stamp = stampOf(file.stats);
  let run: string[] = [];
  let previous = 0;
  return ({ line, bytes, length }, focus = 0) => {
    const whole = bytes.toString();
    const size = bytes.length < length ? `${length} bytes` : undefined;
    // Copied, because a slice would keep the whole long line in memory.
    const text = Buffer.from(clip(whole, maxLineChars, bytes.toString("utf8", 0, focus).length, size)).toString();
    const anchor = (): string => {
      if (line !== previous + 1) run = [];
      previous = line;
      return history.issueSighted({ run, index: run.push(text) - 1, line, stamp }, whole);
    };
    return { path: file.shown, line, text, anchor };
  };
}
