import { stat } from "node:fs/promises";
import { messageOf } from "pi-workbench-core/host";
import { fromVersioned, openReport, saveReport } from "pi-workbench-core/reports";
import { type JsonObject, text } from "./json.ts";
import { findJson } from "./json-scan.ts";
import type { Report, RunRecord, Saved } from "./model.ts";
import { readReport, withGaps } from "./read.ts";

const OWNER = "pi-fallow";

/** A report with the JSON that it was read from, in pieces. */
export interface LoadedReport {
  report: Report;
  json: Buffer[];
}

/** Saves Fallow's JSON as it was printed, with the record of the run as one more key. A failure must not cost the result. */
export function saveDocument(json: Buffer[], run: RunRecord): Promise<Saved> {
  // Fallow reads a similar-code report back for `inspect` and `review`, so that one stays untouched.
  const record = Buffer.from(`,"pi_fallow":${JSON.stringify(run)}}`);
  const unclosed = json.map((piece, index) => (index === json.length - 1 ? piece.subarray(0, -1) : piece));
  const content = Buffer.concat(run.command === "similar-code" ? json : [...unclosed, record]);
  return saveReport(OWNER, content).then(
    ({ path, digest }) => ({ path, digest }),
    (error) => ({ saveFailure: messageOf(error) }),
  );
}

/** Saves output that is not a report, and returns the line that says where it is. */
export function saveLog(content: string): Promise<string> {
  return saveReport(OWNER, content, "log").then(
    ({ path }) => `Complete output: ${path}`,
    (error) => `The complete output was not saved. ${messageOf(error)}`,
  );
}

/** Throws when the file has gone or changed. `root` serves a report that holds no record of its run. */
export async function loadReport({ path, digest }: Saved, root: string): Promise<LoadedReport> {
  if (!path) throw new Error("The report of that run could not be saved. Run the analysis again.");
  const opened = await openReport({ path, digest });
  if (opened.status !== "ok") throw new Error(`${opened.reason} Run the analysis again.`);
  const document = findJson(opened.text)?.value ?? {};
  const run = await runOf(document, path, root);
  return { report: { ...withGaps(readReport(document, run), run.gaps ?? []), path }, json: [Buffer.from(opened.text)] };
}

async function runOf(document: JsonObject, path: string, root: string): Promise<RunRecord> {
  const stored = fromVersioned(document.pi_fallow, { 1: (run: RunRecord) => run });
  if (stored.status === "ok") return stored.value;
  if (stored.status === "unknown-version")
    throw new Error(`${path} was saved by a newer pi-fallow. Update this one to open it.`);
  if (!text(document.kind).startsWith("similar-code")) throw new Error(`${path} is not a Fallow report.`);
  const startedAt = (await stat(path)).mtimeMs - Number(document.elapsed_ms ?? 0);
  return { version: 1, command: "similar-code", args: [], root, startedAt, exitCode: 0, stderr: "", failures: [] };
}
