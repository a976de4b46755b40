import { isComplete } from "../reports/degradations.ts";
import type { Entry, Report } from "../reports/model.ts";
import type { Locator } from "./locator.ts";
import { verdictOf } from "./summary.ts";

/** What is kept of a result in the Pi session: enough to find the report, and nothing of its content. */
export interface ReportDetails {
  version: 1;
  command: string;
  kind: string;
  exitCode: number;
  complete: boolean;
  findings: number;
  reportPath?: string;
}

export function detailsOf(report: Report): ReportDetails {
  return {
    version: 1,
    command: report.run.command,
    kind: report.kind,
    exitCode: report.run.exitCode,
    complete: isComplete(report.degradations),
    findings: report.findings.length,
    reportPath: report.path,
  };
}

/** A result for programs, in JSON and RPC modes. `entries` are the ones that the text lists. */
export function dataOf(report: Report, entries: readonly Entry[], locator: Locator): object {
  const findings = new Set(report.findings);
  const describe = (entry: Entry): object => describeForPrograms(entry, locator);
  return {
    ...detailsOf(report),
    fallowVersion: report.fallowVersion,
    verdict: verdictOf(report),
    answer: report.answer,
    warnings: report.degradations.map(({ message }) => message),
    findings: entries.filter((entry) => findings.has(entry)).map(describe),
    records: entries.filter((entry) => !findings.has(entry)).map(describe),
  };
}

export function describeForPrograms(entry: Entry, locator: Locator): object {
  const { type, category, severity, status, subject, note, evidence, action, autoFixable } = entry;
  const places = entry.places.map((place) => ({
    path: locator.path(place),
    line: place.line,
    endLine: place.endLine,
    anchor: locator.anchor(place),
  }));
  return { type, category, severity, status, subject, note, evidence, action, autoFixable, places };
}
