import { open } from "node:fs/promises";
import type { LineRange } from "../text/document.ts";
import { type FileName, MEGABYTE, reasonOf } from "./locate.ts";

export interface StreamedLine {
  line: number;
  /** Without the ending. Of a line longer than `MAX_LINE_BYTES`, only its start. */
  bytes: Buffer;
  /** Of the whole line, in bytes. */
  length: number;
}

const MAX_LINE_BYTES = 4 * MEGABYTE;
const NEWLINE = 10;
const CARRIAGE_RETURN = 13;

/**
 * Passes the lines in `ranges` (in order, and apart) to `take` until it returns false, in bounded memory.
 * With `countAll` it reads on to the end. Returns the number of lines that it passed over.
 */
// fallow-ignore-next-line complexity -- One pass over gigabytes, whose few counters are shared by every step.
export async function streamLines(
  file: FileName,
  ranges: readonly LineRange[],
  take: (line: StreamedLine) => boolean,
  { countAll = false, signal }: { countAll?: boolean; signal?: AbortSignal | undefined },
): Promise<number> {
  const handle = await open(file.real).catch((error) => {
    throw new Error(`Cannot read ${file.shown}: ${reasonOf(error)}.`, { cause: error });
  });
  // fallow-ignore-next-line security-sink -- Only the bytes that a read has filled are used.
  const buffer = Buffer.allocUnsafe(MEGABYTE);
  let [line, rangeIndex, length] = [1, 0, 0];
  let lastByte: number | undefined;
  let pieces: Buffer[] = [];
  const isWanted = (): boolean => line >= (ranges[rangeIndex]?.first ?? Number.POSITIVE_INFINITY);
  const endLine = (hasNewline: boolean): void => {
    if (isWanted()) {
      if (!take(trimmed(line, Buffer.concat(pieces), length, hasNewline && lastByte === CARRIAGE_RETURN)))
        rangeIndex = ranges.length;
      else if (line === ranges[rangeIndex]?.last) rangeIndex++;
      pieces = [];
    }
    line++;
    length = 0;
    lastByte = undefined;
  };
  try {
    while (countAll || rangeIndex < ranges.length) {
      signal?.throwIfAborted();
      const chunk = buffer.subarray(0, (await handle.read(buffer)).bytesRead);
      if (chunk.length === 0) {
        if (length > 0) endLine(false);
        break;
      }
      for (let start = 0; start < chunk.length; ) {
        const newline = chunk.indexOf(NEWLINE, start);
        const end = newline < 0 ? chunk.length : newline;
        if (isWanted() && length < MAX_LINE_BYTES) pieces.push(Buffer.from(chunk.subarray(start, end)));
        length += end - start;
        if (end > start) lastByte = chunk[end - 1];
        if (newline >= 0) endLine(true);
        start = end + 1;
      }
    }
    return line - 1;
  } finally {
    await handle.close();
  }
}

function trimmed(line: number, bytes: Buffer, length: number, endsInCrlf: boolean): StreamedLine {
  const start = line === 1 && bytes.toString("hex", 0, 3) === "efbbbf" ? 3 : 0;
  const end = length - Number(endsInCrlf);
  return { line, bytes: bytes.subarray(start, end), length: end - start };
}
