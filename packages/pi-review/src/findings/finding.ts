import { type Claim, type ReportInput, SEVERITIES, type Vote } from "./schemas.ts";

/** A place that exists. */
export interface CitedPlace {
  /** From the top of the working tree. */
  file: string;
  line: number;
  /** The change deleted the file, so the line is one of its old text. */
  deleted: boolean;
  /** The line with its neighbours, as they were reviewed. */
  excerpt: { firstLine: number; lines: string[] };
}

export type Verdict = Vote["verdict"] | "unverified";

/** `edited`: its file was changed and kept, but the agent never said that this finding was dealt with. */
export type FindingOutcome = ReportInput["findings"][number]["outcome"] | "edited";

export interface Ballot {
  verdict: Vote["verdict"] | "failed";
  reason: string;
}

export interface Finding extends Claim, CitedPlace {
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
  outcome: FindingOutcome;
  /** Why it has that outcome. */
  note?: string;
}

export type Unnumbered = Omit<Finding, "id">;

const EXCERPT_WIDTH = 400;

/** The cited line, as far as the excerpt holds it. */
export function citedText({ line, excerpt }: CitedPlace): string {
  return excerpt.lines[line - excerpt.firstLine] ?? "";
}

export function excerptLine(text: string): string {
  return text.length > EXCERPT_WIDTH ? `${text.slice(0, EXCERPT_WIDTH).toWellFormed()}…` : text;
}

/** Puts findings in the order in which they deserve attention, and gives them their ids. */
export function numbered(findings: Unnumbered[]): Finding[] {
  const rank = (finding: Unnumbered): number =>
    (finding.verdict === "refuted" ? 100 : 0) +
    (finding.preExisting ? 20 : blocks(finding) ? 0 : 10) +
    SEVERITIES.indexOf(finding.severity);
  return findings
    .toSorted((a, b) => rank(a) - rank(b) || a.file.localeCompare(b.file, "en") || a.line - b.line)
    .map((finding, index) => ({ ...finding, id: `F${index + 1}` }));
}

export function standing({ findings }: { findings: Finding[] }): Finding[] {
  return findings.filter(({ verdict }) => verdict !== "refuted");
}

export function blocks({ blocking, preExisting, verdict, outcome }: Unnumbered): boolean {
  return blocking && !preExisting && verdict !== "refuted" && outcome !== "fixed";
}
