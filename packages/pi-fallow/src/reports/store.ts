import { stat } from "node:fs/promises";
import { openReport, type SavedReport, saveReport } from "pi-workbench-core/reports";
import { object, text } from "./json.ts";
import { findJson } from "./json-scan.ts";
import type { Report, RunRecord } from "./model.ts";
import { readReport } from "./read.ts";

const OWNER = "pi-fallow";

/** A report with the text that it was read from. */
export interface LoadedReport {
  report: Report;
  json: string;
}

/** Saves Fallow's JSON as it was printed, with the record of the run as one more key. */
export function saveDocument(json: string, run: RunRecord): Promise<SavedReport> {
  // Fallow reads a similar-code report back for `inspect` and `review`, so that one stays untouched.
  if (run.command === "similar-code") return saveReport(OWNER, json);
  return saveReport(OWNER, `${json.slice(0, -1)},"pi_fallow":${JSON.stringify(run)}}`);
}

/** Saves output that is not a report, and returns its path. */
export async function saveLog(content: string): Promise<string> {
  return (await saveReport(OWNER, content, "log")).path;
}

/** Throws when the file has gone or changed. `root` serves a report that holds no record of its run. */
export async function loadReport(saved: { path: string; digest?: string }, root: string): Promise<LoadedReport> {
  const opened = await openReport(saved);
  if (opened.status !== "ok") throw new Error(`${opened.reason} Run the analysis again.`);
  const document = findJson(opened.text)?.value ?? {};
  const stored = object(document.pi_fallow);
  if (stored.version === 1) {
    return { report: readReport(document, stored as unknown as RunRecord, saved.path), json: opened.text };
  }
  if (document.pi_fallow) throw new Error(`${saved.path} was saved by a newer pi-fallow. Update this one to open it.`);
  if (!text(document.kind).startsWith("similar-code")) throw new Error(`${saved.path} is not a Fallow report.`);
  const startedAt = (await stat(saved.path)).mtimeMs - Number(document.elapsed_ms ?? 0);
  const run: RunRecord = {
    version: 1,
    command: "similar-code",
    args: [],
    root,
    startedAt,
    exitCode: 0,
    stderr: "",
    failures: [],
  };
  return { report: readReport(document, run, saved.path), json: opened.text };
}
