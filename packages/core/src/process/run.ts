import { closeSync, openSync } from "node:fs";
import type { Readable } from "node:stream";
import type { ProcessOutcome } from "./outcome.ts";
import { type StartOptions, startProcess } from "./start.ts";

export interface RunOptions extends Omit<StartOptions, "stdio"> {
  input?: string | Uint8Array;
  /** The most that is kept of each stream: 16 MiB by default. The rest is read, counted and dropped. */
  maxBytes?: number;
  /** Which end of an over-long stream to keep: the head by default. */
  keep?: "head" | "tail";
  /** Sends standard output to this file, created for its owner only, instead of memory. */
  stdoutFile?: string;
  /** Also returns standard output as it came, for a caller that would otherwise encode a large text again. */
  keepBytes?: boolean;
  /** Given all of both streams, as it arrives. */
  onData?(chunk: Buffer): void;
}

export interface ProcessResult {
  outcome: ProcessOutcome;
  stdout: string;
  stderr: string;
  /** With `keepBytes`. */
  stdoutBytes?: Buffer;
  /** Bytes dropped from each stream because of `maxBytes`. */
  omitted: { stdout: number; stderr: number };
}

const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;

/** Runs a program to its end. A program that fails is a result, not an exception: look at `outcome`. */
export async function runProcess(
  command: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<ProcessResult> {
  const {
    input,
    maxBytes = DEFAULT_MAX_BYTES,
    keep = "head",
    stdoutFile,
    keepBytes,
    onData,
    ...startOptions
  } = options;
  const file = stdoutFile === undefined ? undefined : openSync(stdoutFile, "w", 0o600);
  const { child, done } = startProcess(command, args, {
    ...startOptions,
    stdio: [input === undefined ? "ignore" : "pipe", file ?? "pipe", "pipe"],
  });
  if (file !== undefined) closeSync(file);
  child?.stdin?.end(input);
  if (onData) for (const stream of [child?.stdout, child?.stderr]) stream?.on("data", onData);
  const readStdout = collect(child?.stdout, maxBytes, keep);
  const readStderr = collect(child?.stderr, maxBytes, keep);
  const outcome = await done;
  const [stdout, stderr] = [readStdout(), readStderr()];
  return {
    outcome,
    stdout: stdout.bytes.toString("utf8"),
    stderr: stderr.bytes.toString("utf8"),
    ...(keepBytes && { stdoutBytes: stdout.bytes }),
    omitted: { stdout: stdout.omitted, stderr: stderr.omitted },
  };
}

function collect(
  stream: Readable | null | undefined,
  maxBytes: number,
  keep: "head" | "tail",
): () => { bytes: Buffer; omitted: number } {
  const chunks: Buffer[] = [];
  let held = 0;
  let total = 0;
  stream?.on("data", (chunk: Buffer) => {
    total += chunk.length;
    if (keep === "head" && held >= maxBytes) return;
    chunks.push(chunk);
    held += chunk.length;
    while (keep === "tail" && chunks[0] && held - chunks[0].length >= maxBytes) held -= chunks.shift()?.length ?? 0;
  });
  return () => {
    const all = Buffer.concat(chunks);
    const kept = keep === "head" ? all.subarray(0, maxBytes) : all.subarray(Math.max(0, all.length - maxBytes));
    return { bytes: kept, omitted: total - kept.length };
  };
}
