import type { Unnumbered } from "../report/report.ts";
import { SEVERITIES } from "../tools/schemas.ts";
import { overlap, wordsOf } from "./wording.ts";

const NEARBY_LINES = 3;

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
  if (distance > 0) return !a.finders?.some((name) => b.finders?.includes(name)) && likeness(a.title, b.title) >= 0.6;
  const told = ({ title, scenario, fix }: Unnumbered): string => `${title} ${scenario} ${fix}`;
  return likeness(a.title, b.title) >= 0.6 || (likeness(a.title, b.title) >= 0.2 && likeness(told(a), told(b)) >= 0.4);
}

function likeness(first: string, second: string): number {
  return overlap(wordsOf(first), wordsOf(second));
}
