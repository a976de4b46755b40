import { diffLines } from "diff";
import { TextDocument } from "../text/document.ts";
import { applySplices, type Splice } from "../text/splice.ts";

export type TextMatch = { splice: Splice; isLoose: boolean } | { lines: number[] };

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
export function matchText(document: TextDocument, oldText: string, newText: string): TextMatch {
  const withLf = (text: string): string => text.replaceAll("\r\n", "\n");
  for (const isLoose of [false, true]) {
    const fold = (text: string): string => (isLoose ? loosen(withLf(text)) : withLf(text));
    const [folded, wanted] = [fold(document.text), fold(oldText)];
    const places = placesOf(wanted, folded, document.start(1));
    if (places.length === 0) continue;
    const view = folded === document.text ? document : new TextDocument(folded);
    const [place] = places;
    if (place === undefined || places.length > 1) return { lines: places.map((offset) => view.lineAt(offset)) };

    const realOffset = (offset: number): number => {
      const line = view.lineAt(place + offset);
      return document.start(line) + place + offset - view.start(line);
    };
    // What the two texts share is context, and keeps the bytes that it has in the file.
    const [from, to] = [realOffset(0), realOffset(wanted.length)];
    const changes = differences(wanted, withLf(newText)).map((change) => ({
      from: realOffset(change.from) - from,
      to: realOffset(change.to) - from,
      text: change.text.replaceAll("\n", document.endingNear(view.lineAt(place + change.from))),
    }));
    const text = applySplices(document.text.slice(from, to), changes);
    return { splice: { from, to, text }, isLoose };
  }
  return { lines: [] };
}

function placesOf(wanted: string, text: string, from: number): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(wanted, from); at >= 0 && places.length < MAX_COUNTED; at = text.indexOf(wanted, at + 1)) {
    places.push(at);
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
