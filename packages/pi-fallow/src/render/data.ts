import { isComplete } from "../reports/degradations.ts";
import type { Entry, Report } from "../reports/model.ts";
import type { Locator } from "./locator.ts";
import { type Paging, selectEntries, sliceOf } from "./paging.ts";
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

/** For a project in which there was nothing to analyse. */
export function detailsOfNothing(command: string, exitCode = 0): ReportDetails {
  return { version: 1, command, kind: "no-sources", exitCode, complete: false, findings: 0 };
}

/** A result for programs, in JSON and RPC modes. Nothing in it is folded away. */
export async function dataOf(report: Report, paging: Paging, locator: Locator): Promise<object> {
  const entries = sliceOf(selectEntries(report, { ...paging, unfold: true }), paging);
  await locator.load(entries.flatMap((entry) => entry.places));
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
  const { type, category, severity, standing, fold, subject, note, evidence, action, autoFixable } = entry;
  // Programs have always had a function that grew among the inherited findings.
  const worsened = entry.status === "worsened" || undefined;
  const status = worsened ? "inherited" : entry.status;
  const places = entry.places.map((place) => ({
    path: locator.path(place),
    line: place.line,
    endLine: place.endLine,
    anchor: locator.anchor(place),
  }));
  return {
    type,
    category,
    severity,
    status,
    worsened,
    fold,
    subject,
    note,
    evidence,
    standing,
    action,
    autoFixable,
    places,
  };
}
