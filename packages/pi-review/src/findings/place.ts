// Follows a cited line from one version of its file to another.
import { type CitedPlace, citedText, excerptLine } from "./finding.ts";

const EXCERPT_RADIUS = 5;
const CLOSE_NEIGHBOURS = [-2, -1, 1, 2];

/** The parts of a place that come from the file's text. */
export function placeIn(lines: string[], line: number): Pick<CitedPlace, "line" | "excerpt" | "copy"> {
  const firstLine = Math.max(1, line - EXCERPT_RADIUS);
  const excerpt = { firstLine, lines: lines.slice(firstLine - 1, line + EXCERPT_RADIUS).map(excerptLine) };
  const copies = linesReading(lines, citedText({ line, excerpt }));
  const copy = copies.length > 1 ? { index: copies.indexOf(line), of: copies.length } : undefined;
  return { line, excerpt, copy };
}

/** Whether two places in versions of one file cite the same code, wherever it has moved and however it is indented. */
export function citesSameCode(first: CitedPlace, second: CitedPlace): boolean {
  if (citedText(first).trim() !== citedText(second).trim()) return false;
  if (first.copy?.of === second.copy?.of) return first.copy?.index === second.copy?.index;
  return CLOSE_NEIGHBOURS.every((offset) => neighbour(first, offset) === neighbour(second, offset));
}

/** Where the cited line now is. If it has been rewritten, the line that best fits between its old neighbours. */
export function followPlace(place: CitedPlace, lines: string[]): CitedPlace {
  const at = (line: number): CitedPlace => ({ ...place, ...placeIn(lines, line) });
  const copies = linesReading(lines, citedText(place));
  if (copies.length === (place.copy?.of ?? 1)) return at(copies[place.copy?.index ?? 0] ?? 1);

  const { firstLine, lines: old } = place.excerpt;
  const known = old.map((text) => text.trim());
  const now = lines.map((text) => excerptLine(text).trim());
  const fit = (line: number): number => {
    const start = line - (place.line - firstLine) - 1;
    const agreeing = known.filter((text, offset) => text !== "" && text === now[start + offset]);
    // Distance only settles a tie.
    return agreeing.length - Math.abs(line - place.line) / (lines.length + place.line);
  };
  let best = { line: 1, fit: fit(1) };
  for (let line = 2; line <= lines.length; line++) {
    const candidate = { line, fit: fit(line) };
    if (candidate.fit > best.fit) best = candidate;
  }
  return at(best.line);
}

function linesReading(lines: string[], text: string): number[] {
  const wanted = text.trim();
  return lines.flatMap((line, index) => (excerptLine(line).trim() === wanted ? index + 1 : []));
}

function neighbour({ line, excerpt }: CitedPlace, offset: number): string | undefined {
  return excerpt.lines[line + offset - excerpt.firstLine]?.trim();
}
