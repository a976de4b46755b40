import { isReproduced, type Proof } from "./proof.ts";
import { type FoundClaim, type ReportInput, SEVERITIES, type Vote } from "./schemas.ts";

/** A place that exists. */
export interface CitedPlace {
  /** From the top of the working tree. */
  file: string;
  line: number;
  /** The change deleted the file, so the line is one of its old text. */
  deleted: boolean;
  /** The line with its neighbours, as they were reviewed. */
  excerpt: { firstLine: number; lines: string[] };
  /** Where several lines of the file read alike, which of them it is, from 0. */
  copy?: { index: number; of: number };
}

/** A line of the diff. A removed one has no number, unless its whole file was deleted. */
export interface ShownLine {
  kind: "context" | "added" | "removed";
  line?: number;
  text: string;
}

export const SIGNS = { context: " ", added: "+", removed: "-" };

export type Verdict = Vote["verdict"] | "unverified";

/** `edited`: its file was changed and kept, but neither the agent nor its reproduction says that it is fixed. */
export type FindingOutcome = ReportInput["findings"][number]["outcome"] | "edited";

export interface Ballot {
  verdict: Vote["verdict"] | "failed";
  reason: string;
  repeats?: string;
}

export interface Finding extends FoundClaim, CitedPlace {
  /** `F1`, `F2`: its place in the report. */
  id: string;
  /** Present when the working tree holds the line as it was reviewed. */
  anchor?: string;
  /** Outside the changed lines. Such a finding never blocks. */
  preExisting?: boolean;
  /** The finders that reported it. */
  finders?: string[];
  /** The titles of the duplicates that were merged into it. */
  duplicates?: string[];
  verdict: Verdict;
  votes?: Ballot[];
  /** It has no votes because the ceiling on agents was reached. */
  isPastCeiling?: boolean;
  proof?: Proof;
  /** The diff around its line. */
  diff?: ShownLine[];
  /** Its file's earlier name. */
  renamedFrom?: string;
  /** How it stands to the review before. A resolved finding's verdict is `refuted`. */
  history?: "new" | "still-open" | "resolved";
  /** By a verifier's word, the title of the dismissed finding that it restates, or false for none. */
  repeats?: string | false;
  /** The user does not want it. It never blocks. */
  dismissed?: { reason: string };
  outcome: FindingOutcome;
  /** No check has passed the edit that fixed it. */
  isUnchecked?: boolean;
  /** Why it has that outcome. */
  note?: string;
}

export type Unnumbered = Omit<Finding, "id">;

const EXCERPT_WIDTH = 400;

/** The cited line, as far as the excerpt holds it. */
export function citedText({ line, excerpt }: Pick<CitedPlace, "line" | "excerpt">): string {
  return excerpt.lines[line - excerpt.firstLine] ?? "";
}

export function excerptLine(text: string): string {
  return text.length > EXCERPT_WIDTH ? `${text.slice(0, EXCERPT_WIDTH).toWellFormed()}…` : text;
}

/** The diff around a finding's line, or else the code there. */
export function shownLines({ diff, excerpt }: Finding): ShownLine[] {
  return diff ?? excerpt.lines.map((text, index) => ({ kind: "context", line: excerpt.firstLine + index, text }));
}

/** Orders findings by how much attention they deserve. */
export function byAttention(first: Unnumbered, second: Unnumbered): number {
  return rankOf(first) - rankOf(second) || first.file.localeCompare(second.file, "en") || first.line - second.line;
}

function rankOf(finding: Unnumbered): number {
  const severity = SEVERITIES.indexOf(finding.severity);
  if (finding.verdict === "refuted") return 300 + severity;
  if (finding.dismissed) return 200 + severity;
  const weight = finding.preExisting ? 20 : blocks(finding) ? 0 : 10;
  return (isReproduced(finding) ? 0 : 100) + weight + severity;
}

export function numbered(findings: Unnumbered[]): Finding[] {
  return findings.toSorted(byAttention).map((finding, index) => ({ ...finding, id: `F${index + 1}` }));
}

export function isStanding({ verdict, dismissed }: Unnumbered): boolean {
  return verdict !== "refuted" && !dismissed;
}

/** It was put to the vote, but its verifiers failed. */
export function hasLostVotes({ verdict, votes }: Unnumbered): boolean {
  return verdict === "unverified" && votes !== undefined;
}

export function standing({ findings }: { findings: Finding[] }): Finding[] {
  return findings.filter(isStanding);
}

export function blocks(finding: Unnumbered): boolean {
  return finding.blocking && !finding.preExisting && isStanding(finding) && finding.outcome !== "fixed";
}
