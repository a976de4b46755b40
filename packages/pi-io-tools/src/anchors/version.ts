import { type LineRange, linesOf } from "../text/document.ts";
import type { Snapshot } from "../text/snapshot.ts";
import { followLine, type Hunk } from "../text/splice.ts";
import { PrintIndex } from "./prints.ts";

/** What is remembered of a line that the model was shown, or wrote. */
export interface SeenLine {
  print: number;
  /** False only where no other line of the file had the same text. */
  mayHaveTwin: boolean;
}

/** One state of a file. Those of a file form a chain. */
export interface Version {
  digest?: string | undefined;
  /** Stands in for the digest of a file that is too large to hold. */
  stamp?: string | undefined;
  lineCount?: number | undefined;
  /** Missing after a restart, for a very large file, and once memory is short. */
  snapshot?: Snapshot | undefined;
  seen: Map<number, SeenLine>;
  /** The model wrote all of it, or has been shown all that changed. */
  isKnownWhole?: boolean | undefined;
  /** Our own change, which led to `next`. Without it, something else changed the file. */
  hunks?: readonly Hunk[] | undefined;
  previous?: Version | undefined;
  next?: Version;
}

export function haveSameContent(a: Pick<Version, "digest" | "stamp">, b: Pick<Version, "digest" | "stamp">): boolean {
  return a.digest && b.digest ? a.digest === b.digest : a.stamp !== undefined && a.stamp === b.stamp;
}

/** Where a file that something else changed came back as it was, as after `git stash` and `git stash pop`. */
export function returnOf(version: Version): Version | undefined {
  for (let later = version; later.next && !later.hunks; later = later.next) {
    if (haveSameContent(version, later.next)) return later.next;
  }
  return undefined;
}

export function wasSeen({ seen }: Version, range: LineRange): boolean {
  return range.last - range.first < seen.size && linesOf(range).every((line) => seen.has(line));
}

const recalled = new WeakMap<Version, ReadonlyMap<number, SeenLine>>();

/** The lines of a past version that were seen, in it or before the edits of ours that led to it. */
export function recall(version: Version): ReadonlyMap<number, SeenLine> {
  const known = recalled.get(version);
  if (known) return known;
  const lines = new Map(version.seen);
  const edits: (readonly Hunk[])[] = [];
  for (let earlier = version.previous; earlier?.hunks; earlier = earlier.previous) {
    edits.unshift(earlier.hunks);
    for (const [line, seen] of earlier.seen) {
      const place = edits.reduce<number | undefined>((at, hunks) => at && followLine(hunks, at), line);
      if (place && !lines.has(place)) lines.set(place, seen);
    }
  }
  // One of those edits may have given a line its first twin.
  const byPrint = Map.groupBy(lines, ([, { print }]) => print);
  for (const twins of [...byPrint.values()].filter((group) => group.length > 1)) {
    for (const [line, { print }] of twins) lines.set(line, { print, mayHaveTwin: true });
  }
  recalled.set(version, lines);
  return lines;
}

/** The print of each line in order, with NaN, which equals nothing, for one that is not remembered. */
export function printsOf(version: Version): readonly number[] {
  if (version.snapshot) return PrintIndex.of(version.snapshot.document).prints;
  const lines = recall(version);
  const length = version.lineCount ?? [...lines.keys()].reduce((last, line) => Math.max(last, line), 0);
  return Array.from({ length }, (_, index) => lines.get(index + 1)?.print ?? Number.NaN);
}
