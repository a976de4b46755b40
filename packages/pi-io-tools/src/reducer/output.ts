import { open, stat } from "node:fs/promises";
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
  /** From byte `start` up to, but without, byte `end`. A chunk is valid only until the next is asked for. */
  read(start?: number, end?: number): AsyncIterable<Buffer>;
}

// Pi shows at most 50 KB, and any invalid byte in that came from one byte of the file.
const SHOWN_BYTES = 64 * 1024;
const CHUNK_BYTES = 1024 * 1024;

function textOutput(content: string): Output {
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

  const read: Output["read"] = (start = 0, end = stats.size) => readRange(path, start, end);
  const tail = await text(read(Math.max(0, stats.size - SHOWN_BYTES)));
  return tail.includes(shown) ? { bytes: stats.size, path, read } : undefined;
}

// One buffer throughout: a stream's discarded chunks add up to tens of megabytes before they are collected.
async function* readRange(path: string, start: number, end: number): AsyncIterable<Buffer> {
  // fallow-ignore-next-line security-sink -- Only the bytes that a read has filled are used.
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const file = await open(path);
  try {
    for (let position = start; position < end; ) {
      const { bytesRead } = await file.read(buffer, 0, Math.min(buffer.length, end - position), position);
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}
