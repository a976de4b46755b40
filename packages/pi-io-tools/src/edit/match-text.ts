import { TextDocument } from "../text/document.ts";
import type { Splice } from "../text/splice.ts";

export type TextMatch = { splice: Splice; isLoose: boolean } | { lines: number[] };

const MAX_COUNTED = 100;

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
    // What the two texts share at their ends is context, and keeps the bytes that it has in the file.
    const replacement = withLf(newText);
    const { head, tail } = sharedEnds(wanted, replacement);
    const [from, to] = [realOffset(0), realOffset(wanted.length)];
    const ending = document.endingNear(view.lineAt(place + head));
    const text =
      document.text.slice(from, realOffset(head)) +
      replacement.slice(head, replacement.length - tail).replaceAll("\n", ending) +
      document.text.slice(realOffset(wanted.length - tail), to);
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

function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}
