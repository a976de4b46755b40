import { type CitedPlace, type Finding, hasLostVotes, type Unnumbered } from "./finding.ts";
import { describesSameDefect, type Wording } from "./fingerprint.ts";
import { citesSameCode } from "./place.ts";

/** The saved format of the user's word that a finding is not wanted. */
export interface Dismissal extends CitedPlace, Wording {
  version: 1;
  reason: string;
  /** The findings that the user had before them, and let stand. */
  besides: string[];
}

/** `others` are the rest of its review, which are different defects however alike they read. */
export function dismissalOf(finding: Finding, reason: string, others: Finding[]): Dismissal {
  const { file, line, deleted, excerpt, copy, title, scenario, fix } = finding;
  const onItsLine = others.filter((other) => other.file === file && other.line === line && other.title !== title);
  const besides = onItsLine.map((other) => other.title);
  return { version: 1, reason, besides, file, line, deleted, excerpt, copy, title, scenario, fix };
}

export function dismisses(dismissal: Dismissal, finding: Unnumbered): boolean {
  if (!mayConcern(dismissal, finding)) return false;
  if (dismissal.title === finding.title) return true;
  if (finding.repeats !== undefined) return finding.repeats === dismissal.title;
  // Shared words alone must not hide a finding that no verifier has seen.
  const isUnheard = finding.isPastCeiling || hasLostVotes(finding);
  return !isUnheard && describesSameDefect(dismissal, finding);
}

/** The dismissals that a finding may or may not restate, which shared words cannot settle as well as a verifier. */
export function disputedDismissals(finding: Unnumbered, dismissals: Dismissal[]): Dismissal[] {
  const onItsLine = dismissals.filter((dismissal) => mayConcern(dismissal, finding));
  return onItsLine.some(({ title }) => title === finding.title) ? [] : onItsLine;
}

function mayConcern(dismissal: Dismissal, finding: Unnumbered): boolean {
  if (dismissal.file !== finding.file && dismissal.file !== finding.renamedFrom) return false;
  return citesSameCode(dismissal, finding) && !dismissal.besides.includes(finding.title);
}

/** Marks the findings that are dismissed, and no others. */
export function withDismissals<T extends Unnumbered>(findings: T[], dismissals: Dismissal[]): T[] {
  return findings.map((finding) => {
    const dismissal = finding.verdict === "refuted" ? undefined : dismissals.find((each) => dismisses(each, finding));
    return { ...finding, dismissed: dismissal && { reason: dismissal.reason } };
  });
}
