import type { LineRange, TextDocument } from "../text/document.ts";
import { followLine } from "../text/splice.ts";
import { placeByLandmarks, placeOfLandmark } from "./landmarks.ts";
import { Drift } from "./relocate.ts";
import { haveSameContent, printsOf, returnOf, type Version, wasSeen } from "./version.ts";

export interface Place {
  version: Version;
  line: number;
}

/** Where a line was in each version that it could be followed to. `replaced` is the doing of our own edits. */
export interface Trace {
  status: "found" | "replaced" | "lost";
  places: Place[];
}

/** Where a line went in a change that was not ours. */
export type Crossing = (from: Version, line: number, now: TextDocument) => number | undefined;

/** All the proof that there is, at the price of a diff. */
export const forEditing: Crossing = (from, line, now) =>
  from.snapshot ? Drift.between(from.snapshot.document, now).follow(line) : placeByLandmarks(from, line, now);

/** Cheap enough for every line of a result. A line that it misses only gets a second anchor. */
export const forShowing: Crossing = (from, line, now) =>
  (from.snapshot && placeOfLandmark(from, line, now)) ?? placeByLandmarks(from, line, now);

export function trace(start: Place, cross: Crossing): Trace {
  const places = [start];
  for (let place = start; place.version.next; ) {
    const next = step(place, cross);
    if (!next) return { status: place.version.hunks ? "replaced" : "lost", places };
    places.push(next);
    place = next;
  }
  return { status: "found", places };
}

function step({ version, line }: Place, cross: Crossing): Place | undefined {
  const at = (to: Version | undefined, place: number | undefined): Place | undefined =>
    to && place ? { version: to, line: place } : undefined;
  if (version.hunks) return at(version.next, followLine(version.hunks, line));
  const same = returnOf(version);
  if (same) return at(same, line);
  let held = version.next;
  while (held && !held.snapshot) held = held.next;
  if (!held?.snapshot) return undefined;
  return at(held, haveSameContent(version, held) ? line : cross(version, line, held.snapshot.document));
}

/** Whether the lines that `rangeAt` gives beside a traced line have stayed as they were seen. */
export function staysIntact({ status, places }: Trace, rangeAt: (line: number) => LineRange): boolean {
  const printsAt = ({ version, line }: Place): number[] => {
    const { first, last } = rangeAt(line);
    return printsOf(version).slice(Math.max(0, first - 1), last);
  };
  let isIntact = status === "found";
  for (const [index, to] of (isIntact ? places : []).entries()) {
    const from = places[index - 1];
    if (!from) continue;
    const { first, last } = rangeAt(from.line);
    if (from.version.hunks) {
      isIntact &&= !from.version.hunks.some(({ oldStart, oldEnd }) => oldStart <= last && oldEnd > first);
    } else if (wasSeen(to.version, rangeAt(to.line))) {
      isIntact = true;
    } else if (isIntact && !haveSameContent(from.version, to.version)) {
      const then = printsAt(from);
      const now = printsAt(to);
      isIntact = then.length === last - first + 1 && then.every((print, offset) => print === now[offset]);
    }
  }
  return isIntact;
}
