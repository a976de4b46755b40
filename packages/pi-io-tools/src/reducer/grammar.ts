import type { ShellReducerSettings } from "../settings/index.ts";
import type { Digest } from "./digest.ts";

/** What the output itself says of the run. `mismatch`: it is cut, or not in this grammar after all. */
export type RunOutcome = "passed" | "failed" | "mismatch";

export interface Reader {
  /** Gives the line to the digest. One that the grammar does not know goes to `other`, never to `noise`. */
  read(line: string): void;
  finish(exitCode: number): RunOutcome;
}

/** How one tool's output is read. */
export interface Grammar {
  name: string;
  /** The setting that switches it. */
  family: Exclude<keyof ShellReducerSettings["reducers"], "generic">;
  /** Looked for in the start and the end of the output. */
  signature: RegExp;
  start(digest: Digest): Reader;
}

/** The number before `word` in a summary, as in `3 failed`, or 0. */
export function countBefore(word: string, summary: string): number {
  return Number(new RegExp(`(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
}

/**
 * The verdict of a run whose summary claims `claimed` failures, of which `seen` were found in the text.
 * `dropped` more were left out as copies of those. Any beyond `seen` had no original, as when an earlier run was cut.
 */
export function outcomeOf(claimed: number | undefined, seen: number, dropped = 0): RunOutcome {
  if (claimed === undefined || seen < Math.max(claimed, dropped) || (claimed === 0 && seen > 0)) return "mismatch";
  return claimed > 0 ? "failed" : "passed";
}

/** A stack frame in a dependency or in the runtime. */
export const FOREIGN_FRAME = /^\s*(?:at|❯) .*(?:node_modules[\\/]|\bnode:|<anonymous>\)?$)/;

/** Lines that are safe to drop, each with the label under which it is counted. */
export type Noise = readonly (readonly [pattern: RegExp, label: string])[];

/** Drops a line that is known noise, and keeps any other. */
export function sift(digest: Digest, noise: Noise, line: string): void {
  const known = noise.find(([pattern]) => pattern.test(line));
  if (known) digest.noise(known[1]);
  else digest.other(line);
}
