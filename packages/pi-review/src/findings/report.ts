import type { Usage } from "@earendil-works/pi-ai";
import type { StaticFindingsAnswer } from "pi-workbench-core/protocol";
import { blocks, type Finding, standing } from "./finding.ts";
import type { Claim, ReportInput } from "./schemas.ts";

export interface SkippedFile {
  path: string;
  reason: "lockfile" | "generated" | "binary" | "submodule" | "line endings only" | "ignored" | "too large";
}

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
  /** Kept files that no check covers, although the check passed. */
  uncovered?: string[];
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
  /** Why `/findings` cannot apply those two. */
  notRemembered?: string;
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
  /** What was taken over from an earlier review, or why nothing was. */
  memory?: string;
  /** How many earlier findings lie in files that a new base has taken out of the change. */
  leftBehind?: number;
  /** The repository's name, and the commit that was checked out or reviewed. */
  source?: { repository: string; branch?: string; commit?: string; hasUncommittedWork: boolean };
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
export interface ReviewReport extends Draft {
  version: 1;
  createdAt: string;
  /** `clean` only when every finder finished and no finding stands. */
  status: "clean" | "findings" | "incomplete";
}

export interface Published {
  report: ReviewReport;
  path: string;
  pagePath?: string;
  sarifPath?: string;
}

export function costOf({ totalTokens, cost }: Usage, agents?: number): Cost {
  return { agents, tokens: totalTokens, dollars: cost.total };
}

export function costText({ tokens, dollars }: Cost): string {
  const used = `${tokens.toLocaleString("en")} tokens`;
  // Pi knows no price for some models.
  return dollars > 0 ? `${used}, $${dollars.toFixed(4)}` : used;
}

export function statusOf(draft: Draft): ReviewReport["status"] {
  const hasFailedFinder = draft.coverage.finders.some(({ status }) => status !== "done");
  if (hasFailedFinder || draft.problems.length > 0) return "incomplete";
  return standing(draft).length > 0 ? "findings" : "clean";
}

/** A draft that was once a report keeps its date. */
export function reportOf(draft: Draft): ReviewReport {
  const status = statusOf(draft);
  return Object.assign({ version: 1 as const, createdAt: new Date().toISOString(), status }, draft, { status });
}

/** Whether edits are in place that no check has passed. */
export function isUnverified({ edits, findings }: Pick<Draft, "edits" | "findings">): boolean {
  if (edits?.result === "unchecked" || edits?.uncovered?.length) return true;
  return findings.some(({ outcome, isUnchecked }) => outcome === "fixed" && isUnchecked);
}

export const EXIT_UNFINISHED = 2;

export function exitStatus(report: ReviewReport): number {
  if (report.status === "incomplete") return EXIT_UNFINISHED;
  return report.findings.some(blocks) ? 1 : 0;
}

/** Whether the files were left in a state in which the check was seen to fail, or was not let finish. */
export function endsFailing({ result }: Edits): boolean {
  return result === "failed-beforehand" || result === "interrupted";
}
