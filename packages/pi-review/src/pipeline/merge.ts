import type { Unnumbered } from "../report/report.ts";
import { SEVERITIES } from "../tools/schemas.ts";

const NEARBY_LINES = 3;
const FILLER = new Set("a an and are as at be by for if in is it of on or the to when with".split(" "));
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/**
 * Merges findings that describe one defect, under the gravest of them. Place alone is not enough, since one line can
 * hold two bugs; a duplicate that slips through costs less than a finding that is lost.
 */
export function mergeDuplicates(findings: Unnumbered[]): Unnumbered[] {
  const rank = ({ preExisting, severity }: Unnumbered): number => (preExisting ? 10 : 0) + SEVERITIES.indexOf(severity);
  const merged: Unnumbered[] = [];
  for (const finding of findings.toSorted((a, b) => rank(a) - rank(b))) {
    const twin = merged.find((other) => isSameDefect(other, finding));
    if (!twin) {
      merged.push({ ...finding });
      continue;
    }
    twin.blocking ||= finding.blocking;
    twin.finders = [...new Set([...(twin.finders ?? []), ...(finding.finders ?? [])])];
    if (finding.title !== twin.title) twin.duplicates = [...new Set([...(twin.duplicates ?? []), finding.title])];
  }
  return merged;
}

function isSameDefect(a: Unnumbered, b: Unnumbered): boolean {
  const distance = Math.abs(a.line - b.line);
  if (a.file !== b.file || distance > NEARBY_LINES) return false;
  // A finder that cites two lines means two places, even when it is the same mistake in both.
  if (distance > 0) return !a.finders?.some((name) => b.finders?.includes(name)) && overlap(a.title, b.title) >= 0.6;
  const told = ({ title, scenario, fix }: Unnumbered): string => `${title} ${scenario} ${fix}`;
  return overlap(a.title, b.title) >= 0.6 || (overlap(a.title, b.title) >= 0.2 && overlap(told(a), told(b)) >= 0.4);
}

/** The share of two texts' words that both use. */
function overlap(first: string, second: string): number {
  const [a, b] = [wordsOf(first), wordsOf(second)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return first === second ? 1 : shared / Math.max(1, a.size + b.size - shared);
}

function wordsOf(text: string): Set<string> {
  const words = [...segmenter.segment(text.toLowerCase())].filter(
    ({ isWordLike, segment }) => isWordLike && !FILLER.has(segment),
  );
  return new Set(words.map(({ segment }) => segment));
}
