import { verdictOf } from "../render/summary.ts";
import type { Report } from "../reports/model.ts";

/** What does not change while a report is open, worked out once. */
export interface Heading {
  title: string;
  verdict: string;
  warnings: string[];
  statements: string[];
  records: number;
  /** The rows that the whole list would take. */
  listRows: number;
  reportPath: string;
}

export function headingOf(report: Report, title: string): Heading {
  const entries = [...report.findings, ...report.records];
  return {
    title,
    verdict: verdictOf(report),
    warnings: report.degradations.map(({ message }) => message),
    statements: report.answer,
    records: report.records.length,
    listRows: entries.length + new Set(entries.map(({ status, section }) => `${status}${section}`)).size,
    reportPath: report.path,
  };
}
