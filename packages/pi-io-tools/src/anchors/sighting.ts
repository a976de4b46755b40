import type { TextDocument } from "../text/document.ts";

/** A line of which we know only what one result showed: after a restart, or in a file too large to remember. */
export interface Sighting {
  /** Consecutive lines that were shown together. */
  run: string[];
  /** Which of them this line is. */
  index: number;
  line: number;
  /** The file's stamp at the time, where it is known. */
  stamp?: string;
}

const NEIGHBOURS = 2;
const MAX_NEIGHBOURS = 50;

/** The one place where the line stands among the neighbours that it was shown with. */
export function locateSighting({ run, index }: Sighting, document: TextDocument): number | undefined {
  const alike = (lines: readonly string[], at: number, radius: number): boolean =>
    run
      .slice(Math.max(0, index - radius), index + radius + 1)
      .every((text, offset) => text === lines[at - Math.min(index, radius) + offset]);
  const placesIn = (lines: readonly string[], radius: number): number[] => {
    const places: number[] = [];
    const text = run[index] ?? "";
    for (let at = lines.indexOf(text); at >= 0 && places.length < 2; at = lines.indexOf(text, at + 1)) {
      if (alike(lines, at, radius)) places.push(at + 1);
    }
    return places;
  };
  for (let radius = NEIGHBOURS; radius <= MAX_NEIGHBOURS; radius++) {
    // Neighbours that did not tell it from its twins then prove nothing now.
    if (placesIn(run, radius).length > 1) continue;
    const places = placesIn(document.lines, radius);
    if (places.length < 2 || radius >= run.length) return places.length === 1 ? places[0] : undefined;
  }
  return undefined;
}
