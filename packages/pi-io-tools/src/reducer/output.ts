import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { PiResult } from "./pi-result.ts";

/** A command's output, wherever it is held. */
export interface Output {
  bytes: number;
  /** Pi's temporary file. */
  path?: string;
  /** Pi cut the start off and kept no copy. */
  startIsLost?: boolean;
  /** From byte `start` up to, but without, byte `end`. */
  read(start?: number, end?: number): AsyncIterable<Buffer>;
}

// Pi shows at most 50 KB, and any invalid byte in that came from one byte of the file.
const SHOWN_BYTES = 64 * 1024;

export function textOutput(content: string): Output {
  const bytes = Buffer.from(content);
  return { bytes: bytes.length, read: (start, end) => Readable.from([bytes.subarray(start, end)]) };
}

/** The whole output. Undefined when Pi's file is not what the result shows, as when another extension has redacted it. */
export async function openOutput({ shown, cut }: PiResult): Promise<Output | undefined> {
  if (!cut) return textOutput(shown);
  const path = cut.fullOutputPath;
  // The path may have come from text that the command printed itself.
  if (path && !/^pi-.*\.log$/.test(basename(path))) return undefined;
  const stats = path ? await stat(path).catch(() => undefined) : undefined;
  if (!path || !stats?.isFile()) return { ...textOutput(shown), startIsLost: true };

  const read: Output["read"] = (start = 0, end = stats.size) =>
    createReadStream(path, { start, end: Math.min(end, stats.size) - 1 });
  const tail = await text(read(Math.max(0, stats.size - SHOWN_BYTES)));
  return tail.includes(shown) ? { bytes: stats.size, path, read } : undefined;
}
