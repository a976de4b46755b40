import type { CompileError } from "../lsp/client.ts";
import { diffHunks } from "../text/diff-hunks.ts";
import { TextDocument } from "../text/document.ts";
import { followLine, type Hunk } from "../text/splice.ts";

/** The errors on one side of a change, and the texts in which they were found. */
export interface Side {
  errors: readonly CompileError[];
  textOf(path: string): string;
}

/** An old error, with the lines on which the same error may stand now. */
interface Followed extends CompileError {
  first: number;
  last: number;
  wasEdited: boolean;
  source: string;
}

/**
 * The errors of `now` that `then` lacks. Each old error excuses one new one, the likeliest first.
 * `respells` is for a change of names or paths: those show in messages, and leave an edited line the same line.
 */
export function withoutOldErrors(now: Side, then: Side, respells: boolean): CompileError[] {
  const newLines = lineReader(now);
  const old = new Set(follow(then, lineReader(then), newLines));
  const sourceOf = ({ path, line }: CompileError): string => newLines(path)[line]?.trim() ?? "";
  const isInPlace = (known: Followed, { path, line }: CompileError): boolean =>
    known.path === path && known.first <= line && line <= known.last;
  const tests: ((known: Followed, error: CompileError) => boolean)[] = [
    (known, error) => isInPlace(known, error) && known.message === error.message,
    // A type that changed elsewhere is printed differently.
    (known, error) => isInPlace(known, error) && (respells || !known.wasEdited),
    // The code was cut and pasted, perhaps into another file.
    (known, error) => known.wasEdited && known.message === error.message && known.source === sourceOf(error),
  ];
  const byCode = Map.groupBy(old, ({ code }) => code);
  return tests.reduce<CompileError[]>(
    (errors, isSame) =>
      errors.filter((error) => {
        const match = byCode.get(error.code)?.find((known) => isSame(known, error) && old.has(known));
        return !(match && old.delete(match));
      }),
    [...now.errors],
  );
}

type LineReader = (path: string) => string[];

function lineReader({ textOf }: Side): LineReader {
  const known = new Map<string, string[]>();
  return (path) => {
    const lines = known.get(path) ?? new TextDocument(textOf(path)).lines;
    known.set(path, lines);
    return lines;
  };
}

function follow({ errors }: Side, oldLines: LineReader, newLines: LineReader): Followed[] {
  return [...Map.groupBy(errors, ({ path }) => path)].flatMap(([path, inFile]) => {
    const hunks = diffHunks(oldLines(path), newLines(path));
    return inFile.map((error) => ({
      ...error,
      ...placeAfter(hunks, error.line),
      source: oldLines(path)[error.line]?.trim() ?? "",
    }));
  });
}

// Hunks count from 1, and errors from 0.
function placeAfter(hunks: readonly Hunk[], line: number): Pick<Followed, "first" | "last" | "wasEdited"> {
  const followed = followLine(hunks, line + 1);
  if (followed !== undefined) return { first: followed - 1, last: followed - 1, wasEdited: false };
  const { oldStart, oldEnd, newStart, newEnd } = hunks.findLast((hunk) => hunk.oldStart <= line + 1) as Hunk;
  if (oldEnd - oldStart !== newEnd - newStart) return { first: newStart - 1, last: newEnd - 2, wasEdited: true };
  const counterpart = line + newStart - oldStart;
  return { first: counterpart, last: counterpart, wasEdited: true };
}
