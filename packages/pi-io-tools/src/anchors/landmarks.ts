// Places a line after an outside change, from nothing but the lines that were seen.
// A landmark is a line whose text was unique in the file then, and is unique now.
import type { TextDocument } from "../text/document.ts";
import { PrintIndex } from "./prints.ts";
import { recall, type Version } from "./version.ts";

const MAX_DISTANCE = 50;

/** The nearest landmark on one side of a line, or that end of the file. */
interface Fence {
  /** From the line; negative above it. */
  offset: number;
  /** Where it is now. */
  line: number;
  isLandmark: boolean;
}

/** Where a line is now if it is a landmark itself. */
export function placeOfLandmark(from: Version, line: number, now: TextDocument): number | undefined {
  const seen = recall(from).get(line);
  return seen && !seen.mayHaveTwin ? PrintIndex.of(now).onlyLineWith(seen.print) : undefined;
}

export function placeByLandmarks(from: Version, line: number, now: TextDocument): number | undefined {
  const seen = recall(from);
  const matches = (place: number, offset: number): boolean =>
    seen.get(line + offset)?.print === PrintIndex.of(now).prints[place + offset - 1];
  const holds = (place: number, fence: Fence | undefined): boolean => {
    if (!fence || fence.line !== place + fence.offset) return false;
    for (let offset = 0; offset !== fence.offset; offset += Math.sign(fence.offset)) {
      if (!matches(place, offset)) return false;
    }
    return true;
  };
  if (!seen.has(line)) return undefined;
  const above = findFence(from, line, -1, now);
  const below = findFence(from, line, 1, now);

  const own = placeOfLandmark(from, line, now);
  if (own) {
    // The same text may have been written anew elsewhere, so it moves only together with another landmark.
    const keepsNeighbours = [-1, 1].every((offset) => !seen.has(line + offset) || matches(own, offset));
    const hasCompany = [above, below].some((fence) => fence?.isLandmark && holds(own, fence));
    return keepsNeighbours && (own === line || hasCompany) ? own : undefined;
  }
  // From a side that is open, a twin could have slid into its place.
  const place = above && above.line - above.offset;
  return place && holds(place, above) && holds(place, below) ? place : undefined;
}

function findFence(from: Version, line: number, direction: 1 | -1, now: TextDocument): Fence | undefined {
  for (let offset: number = direction; Math.abs(offset) <= MAX_DISTANCE; offset += direction) {
    if (line + offset === 0) return { offset, line: 0, isLandmark: false };
    if (line + offset - 1 === from.lineCount) return { offset, line: now.lineCount + 1, isLandmark: false };
    if (!recall(from).has(line + offset)) return undefined;
    const place = placeOfLandmark(from, line + offset, now);
    if (place) return { offset, line: place, isLandmark: true };
  }
  return undefined;
}
