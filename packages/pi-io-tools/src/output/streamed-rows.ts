import type { FileHistory } from "../anchors/history.ts";
import { type FoundFile, stampOf } from "../files/locate.ts";
import type { StreamedLine } from "../files/stream-lines.ts";
import { clip } from "./format.ts";
import type { Row } from "./listing.ts";

/** Makes rows from the lines of a file that is too large to hold. `focus` is an offset in bytes. */
export function streamedRows(
  file: FoundFile,
  history: FileHistory,
  maxLineChars: number,
): (line: StreamedLine, focus?: number) => Row {
  const stamp = stampOf(file.stats);
  return ({ line, bytes, length }, focus = 0) => {
    const whole = bytes.toString();
    const size = bytes.length < length ? `${length} bytes` : undefined;
    // Copied, because a slice would keep the whole long line in memory.
    const text = Buffer.from(clip(whole, maxLineChars, bytes.toString("utf8", 0, focus).length, size)).toString();
    const anchor = (): string => {
      history.timeline.observe(undefined, stamp);
      return history.issue(line, whole);
    };
    return { path: file.shown, line, text, anchor };
  };
}
