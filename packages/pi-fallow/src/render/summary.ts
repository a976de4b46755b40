import { countOf, oneLine } from "pi-workbench-core/host";
import { describeCall } from "../commands/request.ts";
import { isComplete } from "../reports/degradations.ts";
import { joinParts, nonEmpty } from "../reports/json.ts";
import type { Entry, Report } from "../reports/model.ts";
import { foldsOf } from "./overview.ts";
import { warningsOf } from "./warnings.ts";

const MAX_WARNINGS = 8;
const MAX_STATEMENTS = 20;
const MAX_STATEMENT_LENGTH = 800;

/** What the report found, in one line. */
export function verdictOf(report: Report): string {
  const detail = report.headline ? report.headlineDetail : describeFolded(report);
  return joinParts([shortVerdictOf(report), detail && `(${detail})`], " ");
}

export function shortVerdictOf({ headline, findings, records, showRecords, degradations }: Report): string {
  // Findings hold whatever else was skipped. A lack of them does not, nor a headline such as "pass" or "NOT used".
  const onlyCounts = findings.length > 0 && !headline;
  const isInDoubt = onlyCounts ? degradations.some(({ kind }) => kind === "partial") : !isComplete(degradations);
  const prefix = isInDoubt ? "INCOMPLETE, " : "";
  if (headline) return prefix + headline;
  if (findings.length === 0 && showRecords && records.length > 0)
    return prefix + countOf(records.length, "informational record");
  const areCandidates = findings.length > 0 && findings.every(({ category }) => category === "security");
  return prefix + countOf(findings.length, areCandidates ? "security candidate" : "finding");
}

function describeFolded(report: Report): string | undefined {
  const folds = foldsOf(report);
  const count = [...folds.values()].flat().length;
  return count > 0 ? `${count} in ${[...folds.keys()].join(", ")}` : undefined;
}

export function titleOf({ fallowVersion, run }: Report): string {
  return joinParts(["Fallow", fallowVersion, oneLine(describeCall(run), 120)], " ");
}

export function whereSaved({ path, saveFailure }: Report): string {
  return path ? `Complete report: ${path}` : `The complete report was not saved. ${saveFailure}`;
}

/** The lines that open every rendering: the verdict, any overview, what degraded, and the report's own statements. */
export function summaryLines(report: Report, bounded: boolean, overview: readonly string[] = []): string[] {
  const { run, answer } = report;
  const cap = (lines: string[], limit: number, noun: string): string[] => {
    if (!bounded) return lines.map((line) => oneLine(line));
    const rest = lines.length > limit && `… and ${countOf(lines.length - limit, noun)} in the complete report`;
    return nonEmpty([...lines.slice(0, limit).map((line) => oneLine(line, MAX_STATEMENT_LENGTH)), rest]);
  };
  return nonEmpty([
    oneLine(`${titleOf(report)}: ${verdictOf(report)}`, MAX_STATEMENT_LENGTH),
    run.exitCode !== 0 && run.failures.length === 0 && `Gate failed (exit code ${run.exitCode}).`,
    ...overview,
    ...cap(
      warningsOf(report).map((message) => `Warning: ${message.replaceAll("\n", " ")}`),
      MAX_WARNINGS,
      "more warning",
    ),
    ...cap(answer, MAX_STATEMENTS, "more line"),
  ]);
}

/** `unused-export 2, code-duplication 1`: the names are those that `--type` takes. */
export function countsByType(entries: readonly Entry[]): string {
  const counts = [...Map.groupBy(entries, (entry) => entry.type)].map(([type, { length }]) => `${type} ${length}`);
  return oneLine(counts.join(", "), 2500);
}
