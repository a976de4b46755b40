import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { oneLine } from "pi-workbench-core/host";
import { type CheckedCall, describeCall } from "../commands/request.ts";
import { detailsOf, type ReportDetails } from "../render/data.ts";
import { verdictOf } from "../render/summary.ts";
import type { Report } from "../reports/model.ts";

const MAX_ENTRIES = 20;

/** Metadata only: the findings stay in the saved report. */
export interface HistoryEntry extends ReportDetails {
  id: string;
  /** The real path of Pi's folder. */
  project: string;
  label: string;
  verdict: string;
  /** Equal for runs that asked Fallow the same thing. */
  scopeDigest: string;
  completedAt: string;
  fallowVersion: string;
  schemaVersion: string;
  reportDigest?: string;
  gitHead?: string;
}

/** The latest runs of one Pi session. Dropping an entry never deletes its report. */
export class History {
  #entries: HistoryEntry[] = [];
  readonly #issued = new Map<string, number>();

  add(request: CheckedCall, report: Report, gitHead?: string): HistoryEntry {
    const project = realpathSync(request.cwd);
    // Each project counts for itself, so that an ID reveals nothing about another.
    const serial = (this.#issued.get(project) ?? 0) + 1;
    this.#issued.set(project, serial);
    const entry: HistoryEntry = {
      ...detailsOf(report),
      id: `r${serial}`,
      project,
      label: oneLine(describeCall(request), 80),
      verdict: oneLine(verdictOf(report), 120),
      scopeDigest: createHash("sha256").update(JSON.stringify(request.invocations)).digest("hex").slice(0, 16),
      completedAt: new Date().toISOString(),
      fallowVersion: report.fallowVersion,
      schemaVersion: report.schemaVersion,
      reportDigest: report.digest,
      gitHead,
    };
    this.#entries = [...this.#entries, entry].slice(-MAX_ENTRIES);
    return entry;
  }

  list(cwd: string): HistoryEntry[] {
    const project = realpathSync(cwd);
    return this.#entries.filter((entry) => entry.project === project);
  }

  get(cwd: string, id: string): HistoryEntry {
    const entry = this.list(cwd).find((candidate) => candidate.id === id);
    if (entry) return entry;
    throw new Error(
      `This project has no run ${id}. History keeps the session's last ${MAX_ENTRIES}; /fallow history lists them.`,
    );
  }

  /** Returns how many entries were dropped. */
  clear(cwd: string): number {
    const dropped = this.list(cwd);
    this.#entries = this.#entries.filter((entry) => !dropped.includes(entry));
    return dropped.length;
  }
}
