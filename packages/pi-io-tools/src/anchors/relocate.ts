import { diffArrays } from "diff";
import type { TextDocument } from "../text/document.ts";
import { Places } from "./places.ts";

// Past these a line is not followed. That costs one more read, where a guess could cost a wrong edit.
const MAX_CONTEXT = 50;
const MAX_EDIT_DISTANCE = 1500;

/** How the lines of a file moved when something other than our tools changed it. */
export class Drift {
  readonly #before: TextDocument;
  readonly #after: TextDocument;
  readonly #placesBefore: Places;
  readonly #placesAfter: Places;

  constructor(before: TextDocument, after: TextDocument) {
    this.#before = before;
    this.#after = after;
    this.#placesBefore = new Places(before);
    this.#placesAfter = new Places(after);
  }

  /** Where a line is now, if that is certain enough to edit it. */
  follow(line: number): number | undefined {
    const place = this.recognise(line);
    if (place === undefined) return undefined;
    return this.#isUnique(this.#before.line(line)) || this.#everyMinimalDiffPairs(line, place) ? place : undefined;
  }

  /** The one line that has this line's text and, if that text repeats, its smallest unique context. */
  recognise(line: number): number | undefined {
    const text = this.#before.line(line);
    const candidates = this.#placesAfter.of(text);
    if (this.#isUnique(text)) return candidates[0];
    let radius = 1;
    for (const twin of this.#placesBefore.of(text)) {
      if (twin !== line)
        radius = Math.max(radius, sharedRadius(this.#before, line, this.#before, twin, MAX_CONTEXT) + 1);
      if (radius > MAX_CONTEXT) return undefined;
    }
    const places = candidates.filter(
      (place) => sharedRadius(this.#before, line, this.#after, place, radius) === radius,
    );
    return places.length === 1 ? places[0] : undefined;
  }

  #isUnique(text: string): boolean {
    return this.#placesBefore.of(text).length === 1 && this.#placesAfter.of(text).length === 1;
  }

  // If forbidding this one pair makes the shortest diff longer, then every shortest diff uses it.
  #everyMinimalDiffPairs(line: number, place: number): boolean {
    // A line that only one side has is in no pair, and leaving those out keeps the search short.
    const shared = (document: TextDocument, other: Places): number[] =>
      document.lines.flatMap((text, index) => (other.of(text).length > 0 ? index + 1 : []));
    const [old, fresh] = [shared(this.#before, this.#placesAfter), shared(this.#after, this.#placesBefore)];
    const isEqual = (a: number, b: number): boolean => this.#before.line(a) === this.#after.line(b);
    const shortest = diffArrays(old, fresh, { comparator: isEqual, maxEditLength: MAX_EDIT_DISTANCE });
    if (!shortest) return false;
    const distance = shortest.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
    const comparator = (a: number, b: number): boolean => isEqual(a, b) && !(a === line && b === place);
    return diffArrays(old, fresh, { comparator, maxEditLength: distance }) === undefined;
  }
}

/** For how many lines on each side, up to `limit`, two places look alike. An end of the file matches only an end. */
function sharedRadius(a: TextDocument, lineA: number, b: TextDocument, lineB: number, limit: number): number {
  const matches = (distance: number): boolean => a.lines[lineA - 1 + distance] === b.lines[lineB - 1 + distance];
  let radius = 0;
  while (radius < limit && matches(radius + 1) && matches(-radius - 1)) radius++;
  return radius;
}
