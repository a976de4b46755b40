// Each review and each dismissal is a file of its own, written atomically, so two Pis need no lock and lose nothing.
import { createHash, randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { gitOutput } from "pi-workbench-core/git";
import { readVersioned, writeFileAtomically } from "pi-workbench-core/reports";
import { type Dismissal, withDismissals } from "../findings/dismissal.ts";
import { type Draft, type ReviewReport, reportOf } from "../findings/report.ts";
import { prune } from "./prune.ts";
import type { ReviewRecord } from "./record.ts";

const RECORD_FILE = "review.json";

/** A review, and where it is kept. `record` is replaced whenever it is saved again. */
export interface Remembered {
  memory: BranchMemory;
  record: ReviewRecord;
}

/** What is remembered of one branch of one working tree. */
export class BranchMemory {
  /** A sentence for each file that was passed over. */
  readonly warnings = new Set<string>();
  readonly #reviews: string;
  readonly #dismissals: string;
  readonly #folder: string;

  private constructor(folder: string) {
    this.#folder = folder;
    this.#reviews = join(folder, "reviews");
    this.#dismissals = join(folder, "dismissals");
  }

  /** Every detached HEAD of a working tree counts as one branch. */
  static async open(root: string): Promise<BranchMemory> {
    const branch = await gitOutput(root, ["branch", "--show-current"]);
    return new BranchMemory(join(getAgentDir(), "pi-review-memory", digestOf([root, branch.trim()])));
  }

  /** The newest first. */
  records(): ReviewRecord[] {
    return namesIn(this.#reviews).flatMap(
      (id) => this.#read(this.pathOf(id, RECORD_FILE), (stored: ReviewRecord) => wholeRecord(stored)) ?? [],
    );
  }

  /** A clean-up counts only on a branch that has no review. */
  lastReview(): ReviewRecord | undefined {
    const records = this.records();
    return records.find(({ report }) => report.level !== "simplify") ?? records[0];
  }

  /** The record that holds the latest step of that kind. */
  lastEdited(direction: "undo" | "redo"): ReviewRecord | undefined {
    const timeOf = (record: ReviewRecord): number => record[direction].at(-1)?.at ?? 0;
    return this.records().sort((a, b) => timeOf(b) - timeOf(a))[0];
  }

  /** A record's report, with the dismissals as they are now. */
  reportOf({ report }: ReviewRecord): ReviewReport {
    return reportOf({ ...report, findings: withDismissals(report.findings, this.dismissals()) });
  }

  pathOf(id: string, name: string): string {
    return join(this.#reviews, id, name);
  }

  /** `files` go beside the record, and are in place before it is. */
  async save(record: ReviewRecord, files: Record<string, Uint8Array> = {}): Promise<void> {
    for (const [name, content] of Object.entries(files)) {
      await writeFileAtomically(this.pathOf(record.id, name), content);
    }
    await writeFileAtomically(this.pathOf(record.id, RECORD_FILE), JSON.stringify(record));
    await prune(this.#folder);
  }

  dismissals(): Dismissal[] {
    return [...this.#dismissalsByPath().values()];
  }

  dismiss(dismissal: Dismissal): Promise<void> {
    return writeFileAtomically(join(this.#dismissals, `${newId()}.json`), JSON.stringify(dismissal));
  }

  async forgetDismissals(test: (dismissal: Dismissal) => boolean): Promise<void> {
    for (const [path, dismissal] of this.#dismissalsByPath()) {
      if (test(dismissal)) await rm(path, { force: true });
    }
  }

  #dismissalsByPath(): Map<string, Dismissal> {
    const found = new Map<string, Dismissal>();
    for (const name of namesIn(this.#dismissals)) {
      const path = join(this.#dismissals, name);
      const dismissal = this.#read(path, (stored: Dismissal) => wholeDismissal(stored));
      if (dismissal) found.set(path, dismissal);
    }
    return found;
  }

  #read<T>(path: string, check: (stored: never) => T | undefined): T | undefined {
    const read = readVersioned(path, { 1: check });
    if (read.status === "ok") return read.value;
    // Another Pi may be writing or pruning it.
    if (read.status !== "missing") this.warnings.add(`${path} is left out of the memory: ${read.reason}.`);
    return undefined;
  }
}

export function newRecord(draft: Draft): ReviewRecord {
  return { version: 1, id: newId(), report: reportOf(draft), undo: [], redo: [] };
}

function newId(): string {
  return `${Date.now()}-${randomBytes(4).toString("hex")}`;
}

export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 24);
}

/** The newest first, without the temporary files of a write. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => /^\d/.test(name))
      .sort()
      .reverse();
  } catch {
    return [];
  }
}

function wholeRecord(record: ReviewRecord): ReviewRecord | undefined {
  const { report, undo, redo } = record;
  return [report.findings, report.problems, report.coverage.files, undo, redo].every(Array.isArray)
    ? record
    : undefined;
}

function wholeDismissal(dismissal: Dismissal): Dismissal | undefined {
  return [dismissal.excerpt.lines, dismissal.besides].every(Array.isArray) ? dismissal : undefined;
}
