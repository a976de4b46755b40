// What a result stores in `details.anchors`, so that a later Pi knows which state of which file showed each anchor.
import type { Hunk } from "../text/splice.ts";
import type { SeenLine } from "./version.ts";

export interface AnchorRecord {
  version: 1;
  files: { path: string; states: StoredState[] }[];
}

/** A version of a file, or more of one. `hunks` lead to the state after it. */
export interface StoredState {
  digest?: string | undefined;
  stamp?: string | undefined;
  lineCount?: number | undefined;
  isKnownWhole?: boolean | undefined;
  hunks?: readonly Hunk[] | undefined;
  /** Consecutive lines, as the number of the first and twelve characters for each. */
  runs: [first: number, lines: string][];
  /** Anchors that have come to mean two lines. */
  ambiguous?: string[] | undefined;
}

export interface StoredLine extends SeenLine {
  line: number;
  /** Missing for a line that the model wrote and was not shown. */
  hash: string | undefined;
}

const NO_HASH = "---";
/** The anchor's hash, the print, and `+` where the line may have a twin. */
const PACKED_LINE = /(.{3})(.{8})(.)/g;

export function packLines(lines: readonly StoredLine[]): StoredState["runs"] {
  const runs: StoredState["runs"] = [];
  for (const [index, { line, hash = NO_HASH, print, mayHaveTwin }] of lines.entries()) {
    const packed = hash + (print >>> 0).toString(16).padStart(8, "0") + (mayHaveTwin ? "+" : ".");
    const run = runs.at(-1);
    if (run && lines[index - 1]?.line === line - 1) run[1] += packed;
    else runs.push([line, packed]);
  }
  return runs;
}

export function unpackLines(runs: StoredState["runs"]): StoredLine[] {
  return runs.flatMap(([first, lines]) =>
    [...lines.matchAll(PACKED_LINE)].map(([, hash, print = "", twin], index) => ({
      line: first + index,
      hash: hash === NO_HASH ? undefined : hash,
      print: Number.parseInt(print, 16) | 0,
      mayHaveTwin: twin === "+",
    })),
  );
}

export function shownLines({ files }: AnchorRecord): { path: string; line: number }[] {
  return files.flatMap(({ path, states }) =>
    states.flatMap(({ runs }) => unpackLines(runs)).flatMap(({ line, hash }) => (hash ? { path, line } : [])),
  );
}
