import type { Unnumbered } from "../findings/finding.ts";
import { type Fingerprint, fingerprintOf, isSameFinding } from "../findings/fingerprint.ts";
import { SEVERITIES } from "../findings/schemas.ts";

/** Merges findings that describe one defect, under the gravest of them. */
export function mergeDuplicates(findings: Unnumbered[]): Unnumbered[] {
  const rank = ({ preExisting, severity }: Unnumbered): number => (preExisting ? 10 : 0) + SEVERITIES.indexOf(severity);
  const merged = new Map<Unnumbered, Fingerprint>();
  for (const finding of findings.toSorted((a, b) => rank(a) - rank(b))) {
    const fingerprint = fingerprintOf(finding);
    const [twin] =
      [...merged].find(([other, known]) => !areTwoPlaces(other, finding) && isSameFinding(known, fingerprint)) ?? [];
    if (!twin) {
      merged.set({ ...finding }, fingerprint);
      continue;
    }
    twin.blocking ||= finding.blocking;
    twin.finders = [...new Set([...(twin.finders ?? []), ...(finding.finders ?? [])])];
    if (finding.title !== twin.title) twin.duplicates = [...new Set([...(twin.duplicates ?? []), finding.title])];
  }
  return [...merged.keys()];
}

// A finder that cites two lines means two places, even when it is the same mistake in both.
function areTwoPlaces(a: Unnumbered, b: Unnumbered): boolean {
  return a.line !== b.line && a.finders?.some((name) => b.finders?.includes(name)) === true;
}
