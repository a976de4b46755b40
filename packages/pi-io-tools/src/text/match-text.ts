import { diffLines } from "diff";
import { TextDocument } from "./document.ts";
import { applySplices, type Splice } from "./splice.ts";

export type TextMatch = { splices: Splice[]; isLoose: boolean } | { lines: number[] };

const MAX_COUNTED = 100;
const MAX_CHANGED_LINES = 1000;

/** Keeps every column where it was, apart from the white space that it drops from the end. */
function loosen(text: string): string {
  return text
    .replace(/[\u2018-\u201B]/g, "'")
    .replace(/[\u201C-\u201F]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u00A0\u2002-\u200A\u202F\u205F\u3000]/g, " ")
    .split("\n")
    .map((line, index, lines) => (index < lines.length - 1 ? line.trimEnd() : line))
    .join("\n");
}

/**
 * Finds the one place of `oldText`, whatever the line endings, or else gives the lines of all its places.
 * As in Pi's own `edit`, a second try ignores trailing white space and typographic quotes, dashes and spaces.
 */
export function matchText(document: TextDocument, oldText: string, newText: string, all = false): TextMatch {
  const exact = match(document, oldText, newText, { all, isLoose: false });
  return exact ?? match(document, oldText, newText, { all, isLoose: true }) ?? { lines: [] };
}

/** Replaces every exact occurrence, whatever the line endings. */
export function matchEvery(document: TextDocument, oldText: string, newText: string): Splice[] {
  const found = match(document, oldText, newText, { all: true, isLoose: false });
  return found && "splices" in found ? found.splices : [];
}

function match(
  document: TextDocument,
  oldText: string,
  newText: string,
  { all, isLoose }: { all: boolean; isLoose: boolean },
): TextMatch | undefined {
  const withLf = (text: string): string => text.replaceAll("\r\n", "\n");
  const fold = (text: string): string => (isLoose ? loosen(withLf(text)) : withLf(text));
  const folded = fold(document.text);
  const wanted = fold(oldText);
  const places = placesOf(wanted, folded, document.start(1), all);
  if (places.length === 0) return undefined;
  const view = folded === document.text ? document : new TextDocument(folded);
  if (places.length > 1 && !all) return { lines: places.map((offset) => view.lineAt(offset)) };

  // What the two texts share is context, and keeps the bytes that it has in the file.
  const changes = differences(wanted, withLf(newText));
  const spliceAt = (place: number): Splice => {
    const realOffset = (offset: number): number => {
      const line = view.lineAt(place + offset);
      return document.start(line) + place + offset - view.start(line);
    };
    const from = realOffset(0);
    const to = realOffset(wanted.length);
    const inner = changes.map((change) => ({
      from: realOffset(change.from) - from,
      to: realOffset(change.to) - from,
      text: change.text.replaceAll("\n", document.endingNear(view.lineAt(place + change.from))),
    }));
    return { from, to, text: applySplices(document.text.slice(from, to), inner) };
  };
  return { splices: places.map(spliceAt), isLoose };
}

/** Places that overlap make a text ambiguous, but only one of them can be replaced. */
function placesOf(wanted: string, text: string, from: number, all: boolean): number[] {
  const places: number[] = [];
  const step = all ? wanted.length : 1;
  for (let at = text.indexOf(wanted, from); at >= 0; at = text.indexOf(wanted, at + step)) {
    if (places.push(at) === MAX_COUNTED && !all) break;
  }
  return places;
}

/** The splices that turn `before` into `after`: one for each run of changed lines, less the ends that stay. */
function differences(before: string, after: string): Splice[] {
  const parts = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES });
  const runs: Splice[] = parts ? [] : [{ from: 0, to: before.length, text: after }];
  let at = 0;
  for (const { added, removed, value } of parts ?? []) {
    const from = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const open = runs.at(-1)?.to === from ? runs.pop() : undefined;
    runs.push({ from: open?.from ?? from, to: at, text: (open?.text ?? "") + (added ? value : "") });
  }
  return runs.map(({ from, to, text }) => {
    const { head, tail } = sharedEnds(before.slice(from, to), text);
    return { from: from + head, to: to - tail, text: text.slice(head, text.length - tail) };
  });
}

function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}
