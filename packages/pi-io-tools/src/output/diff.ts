import { formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import type { TextDocument } from "../text/document.ts";
import type { Hunk } from "../text/splice.ts";

const CONTEXT = 3;
const MAX_EDIT_LENGTH = 400;
const MAX_LINE_CHARS = 1000;

/** The `details` of Pi's own `edit`, which its screen and other extensions read. Only the changed parts are compared. */
export function describeChange(
  path: string,
  before: TextDocument,
  after: TextDocument,
  hunks: readonly Hunk[],
): { diff: string; patch: string; firstChangedLine: number } {
  const parts = windowsOf(hunks).flatMap((window) => compare(before, after, window));
  const names = { oldFileName: path, newFileName: path, oldHeader: undefined, newHeader: undefined };
  const width = String(Math.max(before.lineCount, after.lineCount)).length;
  return {
    diff: parts.map((part) => numbered(part, width)).join(`\n ${" ".repeat(width)} ...\n`),
    patch: formatPatch({ ...names, hunks: parts }),
    firstChangedLine: hunks[0]?.newStart ?? 1,
  };
}

function windowsOf(hunks: readonly Hunk[]): Hunk[] {
  const windows: Hunk[] = [];
  for (const { oldStart, oldEnd, newStart, newEnd } of hunks) {
    const lead = Math.min(CONTEXT, oldStart - 1, newStart - 1);
    const ends = { oldEnd: oldEnd + CONTEXT, newEnd: newEnd + CONTEXT };
    const previous = windows.at(-1);
    if (previous && oldStart - lead <= previous.oldEnd) Object.assign(previous, ends);
    else windows.push({ oldStart: oldStart - lead, newStart: newStart - lead, ...ends });
  }
  return windows;
}

function compare(before: TextDocument, after: TextDocument, window: Hunk): StructuredPatchHunk[] {
  const part = (document: TextDocument, start: number, end: number): string =>
    document.text.slice(start === 1 ? 0 : document.start(start), document.start(end));
  const [old, fresh] = [part(before, window.oldStart, window.oldEnd), part(after, window.newStart, window.newEnd)];
  const patch = structuredPatch("", "", old, fresh, "", "", { context: CONTEXT, maxEditLength: MAX_EDIT_LENGTH });
  return (patch?.hunks ?? [wholesale(old, fresh)]).map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + window.oldStart - 1,
    newStart: hunk.newStart + window.newStart - 1,
  }));
}

function wholesale(old: string, fresh: string): StructuredPatchHunk {
  const signed = (sign: string, text: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => sign + line);
  const [removed, added] = [signed("-", old), signed("+", fresh)];
  const lines = [...removed, ...added].flatMap((line) =>
    line.endsWith("\n") ? line.slice(0, -1) : [line, "\\ No newline at end of file"],
  );
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}

function numbered({ oldStart, newStart, lines }: StructuredPatchHunk, width: number): string {
  let [old, fresh] = [oldStart, newStart];
  return lines
    .filter((line) => !line.startsWith("\\"))
    .map((line) => {
      const sign = line.charAt(0);
      const number = sign === "+" ? fresh : old;
      if (sign !== "+") old++;
      if (sign !== "-") fresh++;
      const text = line.length > MAX_LINE_CHARS ? `${line.slice(1, MAX_LINE_CHARS)}…` : line.slice(1);
      return `${sign}${String(number).padStart(width)} ${text.replace(/\r$/, "")}`;
    })
    .join("\n");
}
