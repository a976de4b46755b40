import { countOf } from "pi-workbench-core/host";
import { sightOf, withAdvice } from "./advice.ts";
import { readAnalysis, readAudit, readHealth, readListing } from "./analyses.ts";
import { readBrief } from "./brief.ts";
import { distinct, findDegradations, partsOf } from "./degradations.ts";
import { readFixes } from "./fixes.ts";
import { foldByArea, foldInherited } from "./folds.ts";
import { type JsonObject, number, text } from "./json.ts";
import type { Degradation, Entry, Reading, Report, RunRecord } from "./model.ts";
import { readExplanation, readGuard, readInventory } from "./queries.ts";
import { rank } from "./rank.ts";
import { readSimilarCode, readSimilarStatus, similarCodeGaps } from "./similar-code.ts";
import { readImpact, readInspection, readTrace } from "./traces.ts";

const READERS: Readonly<Record<string, (document: JsonObject, run: RunRecord) => Reading>> = {
  audit: readAudit,
  "audit-brief": readBrief,
  health: readHealth,
  trace: readTrace,
  impact: readImpact,
  inspect_target: readInspection,
  explain: readExplanation,
  guard: readGuard,
  fix: readFixes,
  list: readInventory,
  schema: readInventory,
  "list-workspaces": readListing("workspaces", "workspace"),
  "feature-flags": readListing("feature_flags", "feature flag use"),
  "decision-surface": readListing("decisions", "decision"),
  "similar-code": readSimilarCode,
  "similar-code-inspect": readSimilarCode,
  "similar-code-review": readSimilarCode,
  "similar-code-status": readSimilarStatus,
};

const ASKS_FOR_RECORDS =
  /^--(?:file-scores|hotspots|targets|ownership|type-coupling|shallow-directories|css|surface|blast-radius|importance)$/;

/** Turns one of Fallow's documents into typed values. */
export function readReport(document: JsonObject, run: RunRecord): Report {
  const kind = kindOf(document, run);
  const reading = (READERS[kind] ?? readAnalysis)(document, run);
  const parts = partsOf(document);
  const records =
    kind === "issues" ? reading.records.filter(({ category }) => category === "security") : reading.records;
  const answersAnother = reading.headline !== undefined && kind !== "audit";
  const sight = sightOf(parts, run.configFile);
  const advised = reading.findings.map((entry) => withAdvice(entry, sight));
  return {
    ...reading,
    findings: rank(folded(advised, kind, run)),
    records,
    run: withIssueGate(parts, reading, run),
    kind,
    fallowVersion: parts.map((part) => text(part.version)).find(Boolean) ?? "",
    schemaVersion: parts
      .map((part) => text(part.schema_version))
      .filter(Boolean)
      .join("/"),
    degradations: [...findDegradations(document, run), ...similarCodeGaps(document), ...unlisted(parts, reading, run)],
    showRecords: answersAnother || run.args.some((word) => ASKS_FOR_RECORDS.test(word)),
    isUnfolded: run.args.includes("--unfold"),
  };
}

function folded(findings: Entry[], kind: string, run: RunRecord): Entry[] {
  if (kind.startsWith("audit")) return foldInherited(findings);
  // A gate lists only what a change brought, and an inspection only the file that was asked about.
  const isAskedFor = kind === "inspect_target" || run.args.some((word) => /^--gate(?:=|$)/.test(word));
  return isAskedFor ? findings : foldByArea(findings, run);
}

export function withGaps(report: Report, gaps: readonly Degradation[]): Report {
  return { ...report, degradations: distinct([...report.degradations, ...gaps]) };
}

// Fallow 3.21 takes --fail-on-issues for these commands, and exits 0 all the same when its output is JSON.
function withIssueGate(parts: JsonObject[], { findings }: Reading, run: RunRecord): RunRecord {
  if (parts.some((part) => part.gate_outcomes)) return run;
  const isGated =
    ["issues", "all", "check-changed", "dupes"].includes(run.command) && run.args.includes("--fail-on-issues");
  return isGated && run.exitCode === 0 && findings.length > 0 ? { ...run, exitCode: 1 } : run;
}

function kindOf(document: JsonObject, { command }: RunRecord): string {
  if (command === "list" || command === "schema") return command;
  return text(document.kind) || ("fixes" in document ? "fix" : "unknown");
}

// Fallow's own total guards against a list that it cut short, or that we failed to read.
function unlisted(parts: JsonObject[], { findings }: Reading, run: RunRecord): Degradation[] {
  const total = Math.max(0, ...parts.map((part) => number(part.total_issues) ?? 0));
  if (total > findings.length) {
    return [{ kind: "partial", message: `Fallow counted ${countOf(total, "issue")} but listed ${findings.length}.` }];
  }
  const isCapped = run.args.some((word) => /^--top(?:=|$)/.test(word));
  return isCapped ? [{ kind: "partial", message: "--top limits these lists, so there may be more." }] : [];
}
