import type { Usage } from "@earendil-works/pi-ai";
import type { StaticFindingsAnswer } from "pi-workbench-core/protocol";
import type { Location } from "../scope/code.ts";
import type { SkippedFile } from "../scope/skipped.ts";
import { type Claim, type ReportInput, SEVERITIES, type Vote } from "../tools/schemas.ts";

export type Verdict = Vote["verdict"] | "unverified";

/** `edited`: its file was changed and kept, but the agent never said that this finding was dealt with. */
export type Outcome = ReportInput["findings"][number]["outcome"] | "edited";

export interface Ballot {
  verdict: Vote["verdict"] | "failed";
  reason: string;
}

export interface Finding extends Claim, Location {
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
  outcome: Outcome;
  /** Why it has that outcome. */
  note?: string;
}

export type Unnumbered = Omit<Finding, "id">;

export interface IrreversibleEdit {
  path: string;
  reason: "changed-by-user" | "too-large" | "unwatched" | "name-not-utf8";
  /** The file as it was before the edit. */
  copy?: string;
}

/** What the safety net did with the agent's edits. */
export interface Edits {
  result: "unchanged" | "unchecked" | "passed" | "partly-restored" | "restored" | "failed-beforehand" | "interrupted";
  command?: string;
  /** How many times the command ran. */
  runs: number;
  kept: string[];
  /** Every file whose edit was undone. */
  restored: string[];
  /** Those of `kept` and `restored` that are now gone. */
  deleted?: string[];
  /** Edits that are in place whatever the check said. */
  irreversible?: IrreversibleEdit[];
  /** How the command first failed, with the end of its output. */
  failure?: { summary: string; output: string };
  /** A patch of the edits that were undone. */
  patch?: string;
  /** A patch that takes back the edits that were kept. */
  undo?: string;
  /** Copies of files that something else rewrote while the guilty ones were sought. */
  rescued?: { path: string; copy: string }[];
}

export interface Cost {
  /** Absent when it is not known. */
  agents?: number;
  tokens: number;
  dollars: number;
}

/** A report before it is anchored and saved. */
export interface Draft {
  level: ReportInput["level"];
  root: string;
  scope: string;
  findings: Finding[];
  /** Each one makes the report incomplete. */
  problems: string[];
  /** What the reader should know about the scope. */
  warning?: string;
  /** Claims that cite a file or line that does not exist. */
  unlocated?: (Claim & { reason: string })[];
  staticEvidence?: StaticFindingsAnswer;
  edits?: Edits;
  coverage: {
    files: string[];
    skipped: SkippedFile[];
    finders: { name: string; angles: string[]; files: string[]; status: "done" | "failed" }[];
  };
  cost: Cost;
}

/** The saved format. */
export interface Report extends Draft {
  version: 1;
  createdAt: string;
  /** `clean` only when every finder finished and no finding stands. */
  status: "clean" | "findings" | "incomplete";
}

export function costOf({ totalTokens, cost }: Usage, agents?: number): Cost {
  return { agents, tokens: totalTokens, dollars: cost.total };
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

export function standing({ findings }: Pick<Draft, "findings">): Finding[] {
  return findings.filter(({ verdict }) => verdict !== "refuted");
}

export function blocks({ blocking, preExisting, verdict, outcome }: Unnumbered): boolean {
  return blocking && !preExisting && verdict !== "refuted" && outcome !== "fixed";
}

export function statusOf(draft: Draft): Report["status"] {
  const hasFailedFinder = draft.coverage.finders.some(({ status }) => status !== "done");
  if (hasFailedFinder || draft.problems.length > 0) return "incomplete";
  return standing(draft).length > 0 ? "findings" : "clean";
}

export const EXIT_UNFINISHED = 2;

export function exitStatus(report: Report): number {
  if (report.status === "incomplete") return EXIT_UNFINISHED;
  return report.findings.some(blocks) ? 1 : 0;
}
