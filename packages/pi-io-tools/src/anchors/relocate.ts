import { diffArrays } from "diff";
import type { TextDocument } from "../text/document.ts";
import { Places } from "./places.ts";

// Past these a line is not followed. That costs one more read, where a guess could cost a wrong edit.
const MAX_CONTEXT = 50;
const MAX_EDIT_DISTANCE = 1500;
const MAX_COMPARISONS = 30_000_000;

const drifts = new WeakMap<TextDocument, WeakMap<TextDocument, Drift>>();

/** How the lines of a file moved when something other than our tools changed it. */
export class Drift {
  readonly #before: TextDocument;
  readonly #after: TextDocument;
  readonly #placesBefore: Places;
  readonly #placesAfter: Places;
  /** A file of repeated lines could otherwise take the square of its length. */
  #comparisonsLeft = MAX_COMPARISONS;
  #shortest: { old: number[]; fresh: number[]; distance: number | undefined } | undefined;

  private constructor(before: TextDocument, after: TextDocument) {
    this.#before = before;
    this.#after = after;
    this.#placesBefore = new Places(before);
    this.#placesAfter = new Places(after);
  }

  static between(before: TextDocument, after: TextDocument): Drift {
    const known = drifts.get(before) ?? new WeakMap<TextDocument, Drift>();
    const drift = known.get(after) ?? new Drift(before, after);
    drifts.set(before, known.set(after, drift));
    return drift;
  }

  /** Where a line is now, if that is certain enough to edit it. */
  follow(line: number): number | undefined {
    const text = this.#before.line(line);
    const twins = this.#placesBefore.of(text);
    const candidates = this.#placesAfter.of(text);
    if (twins.length === 1 && candidates.length === 1) return candidates[0];
    try {
      const place = this.#placeByContext(line, twins, candidates);
      return place !== undefined && this.#everyMinimalDiffPairs(line, place) ? place : undefined;
    } catch (error) {
      if (this.#comparisonsLeft < 0) return undefined;
      throw error;
    }
  }

  /** The one candidate that has the line's smallest unique context. */
  #placeByContext(line: number, twins: number[], candidates: number[]): number | undefined {
    let radius = 1;
    for (const twin of twins) {
      if (twin !== line) radius = Math.max(radius, this.#sharedRadius(line, this.#before, twin, MAX_CONTEXT) + 1);
      if (radius > MAX_CONTEXT) return undefined;
    }
    const places = candidates.filter((place) => this.#sharedRadius(line, this.#after, place, radius) === radius);
    return places.length === 1 ? places[0] : undefined;
  }

  /** For how many lines on each side, up to `limit`, two places look alike. An end of the file matches only an end. */
  #sharedRadius(line: number, other: TextDocument, otherLine: number, limit: number): number {
    const matches = (distance: number): boolean => this.#isEqual(line + distance, other, otherLine + distance);
    let radius = 0;
    while (radius < limit && matches(radius + 1) && matches(-radius - 1)) radius++;
    return radius;
  }

  // If forbidding this one pair makes the shortest diff longer, then every shortest diff uses it.
  #everyMinimalDiffPairs(line: number, place: number): boolean {
    const isEqual = (a: number, b: number): boolean => this.#isEqual(a, this.#after, b);
    if (!this.#shortest) {
      // A line that only one side has is in no pair, and leaving those out keeps the search short.
      const old = sharedLines(this.#before, this.#placesAfter);
      const fresh = sharedLines(this.#after, this.#placesBefore);
      const parts = diffArrays(old, fresh, { comparator: isEqual, maxEditLength: MAX_EDIT_DISTANCE });
      const distance = parts?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
      this.#shortest = { old, fresh, distance };
    }
    const { old, fresh, distance } = this.#shortest;
    if (distance === undefined) return false;
    const comparator = (a: number, b: number): boolean => isEqual(a, b) && !(a === line && b === place);
    return diffArrays(old, fresh, { comparator, maxEditLength: distance }) === undefined;
  }

  #isEqual(line: number, other: TextDocument, otherLine: number): boolean {
    if (--this.#comparisonsLeft < 0) throw new RangeError("The two states take too long to compare.");
    return this.#before.lines[line - 1] === other.lines[otherLine - 1];
  }
}

function sharedLines(document: TextDocument, other: Places): number[] {
  return document.lines.flatMap((text, index) => (other.of(text).length > 0 ? index + 1 : []));
}
