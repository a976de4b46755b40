import type { TextDocument } from "./document.ts";

/** Replaces the text from one offset up to another. */
export interface Splice {
  from: number;
  to: number;
  text: string;
}

/** Lines that a change replaced, and those that took their place. Ends are exclusive, so either side may be empty. */
export interface Hunk {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** `splices` must be in order, and must not overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let done = 0;
  let result = "";
  for (const splice of splices) {
    result += text.slice(done, splice.from) + splice.text;
    done = splice.to;
  }
  return result + text.slice(done);
}

/** The exact line map of the splices that turned `before` into `after`. */
export function hunksOf(before: TextDocument, after: TextDocument, splices: readonly Splice[]): Hunk[] {
  const hunks: Hunk[] = [];
  let shift = 0;
  for (const { from, to, text } of splices) {
    const [oldStart, newStart] = [before.lineAt(from), after.lineAt(from + shift)];
    shift += text.length - (to - from);
    const reachesIntoLine = Number(!before.isLineStart(to) || !after.isLineStart(to + shift));
    const oldEnd = Math.min(before.lineAt(to) + reachesIntoLine, before.lineCount + 1);
    const newEnd = Math.min(after.lineAt(to + shift) + reachesIntoLine, after.lineCount + 1);
    const previous = hunks.at(-1);
    if (previous && oldStart < previous.oldEnd) Object.assign(previous, { oldEnd, newEnd });
    else hunks.push({ oldStart, oldEnd, newStart, newEnd });
  }
  return hunks.map((hunk) => withoutRetypedEdges(hunk, before, after));
}

/** Where a line is after the change, or undefined if the change replaced it. */
export function followLine(hunks: readonly Hunk[], line: number): number | undefined {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= line);
  if (!hunk) return line;
  return line < hunk.oldEnd ? undefined : line + hunk.newEnd - hunk.oldEnd;
}

// A line retyped at the edge of a change is still the same line, provided that it cannot be taken for another.
function withoutRetypedEdges(hunk: Hunk, before: TextDocument, after: TextDocument): Hunk {
  let { oldStart, oldEnd, newStart, newEnd } = hunk;
  const counts = new Map<string, number>();
  const both = [
    before.slice({ first: oldStart, last: oldEnd - 1 }),
    after.slice({ first: newStart, last: newEnd - 1 }),
  ];
  for (const text of both.flat()) counts.set(text, (counts.get(text) ?? 0) + 1);
  const isRetyped = (old: number, fresh: number): boolean =>
    oldStart < oldEnd &&
    newStart < newEnd &&
    before.line(old) === after.line(fresh) &&
    counts.get(before.line(old)) === 2;
  while (isRetyped(oldStart, newStart)) [oldStart, newStart] = [oldStart + 1, newStart + 1];
  while (isRetyped(oldEnd - 1, newEnd - 1)) [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  return { oldStart, oldEnd, newStart, newEnd };
}
