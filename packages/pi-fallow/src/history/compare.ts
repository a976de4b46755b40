import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isInside } from "pi-workbench-core/host";
import { joinParts } from "../reports/json.ts";
import type { Entry, Report } from "../reports/model.ts";
import { rank } from "../reports/rank.ts";
import type { HistoryEntry } from "./history.ts";

export interface Side {
  entry: HistoryEntry;
  /** Absent when it cannot be opened, for the reason in `failure`. */
  report?: Report;
  failure?: string;
}

const COMPARABLE = /^(?:issues|combined|dead-code.*|dupes|health|security|audit|coverage-analyze|similar-code)$/;
const CHANGES = ["new", "resolved", "unchanged", "unavailable"] as const;

const NO_WORK: Partial<Entry> = {
  action: "",
  evidence: "",
  standing: "clean-up",
  brief: undefined,
  doubt: undefined,
  fold: undefined,
};

export interface Comparison {
  counts: Record<(typeof CHANGES)[number], number>;
  /** Why nothing could be compared. Empty when the two runs are comparable. */
  obstacles: string[];
  /** New and unchanged findings. */
  current: Entry[];
  /** Resolved and unavailable findings: never work to do. */
  context: Entry[];
}

/** Undefined when nothing identifies the entry. Line numbers play no part, so a shifted finding still matches. */
export function identityOf({ stableId, type, places, subject }: Entry): string | undefined {
  if (stableId) return JSON.stringify([type, stableId]);
  if (places.length === 0 && !subject) return undefined;
  return JSON.stringify([type, places.map((place) => place.path).sort(), subject]);
}

export function compareRuns(prior: Side, current: Side): Comparison {
  const obstacles = findObstacles(prior, current);
  const before = Map.groupBy(prior.report?.findings ?? [], identityOf);
  const after = Map.groupBy(current.report?.findings ?? [], identityOf);
  const doubtAbout = (identity: string | undefined): string | undefined => {
    if (obstacles.length > 0) return "not compared";
    if (identity === undefined) return "nothing identifies it";
    const isShared = [before, after].some((side) => (side.get(identity)?.length ?? 0) > 1);
    return isShared ? "several findings share its identity" : undefined;
  };
  const present = [...after].flatMap(([identity, findings]) => {
    const doubt = doubtAbout(identity);
    return findings.map((finding): Entry => {
      if (doubt) return asContext(finding, current, "unavailable", doubt);
      return before.has(identity)
        ? { ...finding, status: "unchanged" }
        : { ...finding, status: "new", fold: undefined };
    });
  });
  const gone = [...before].flatMap(([identity, findings]) => {
    const doubt = doubtAbout(identity);
    if (!doubt && after.has(identity)) return [];
    return findings.map((finding) => {
      const reason = doubt ?? whyNotLookedFor(finding, prior, current);
      return asContext(finding, prior, reason ? "unavailable" : "resolved", reason);
    });
  });
  const entries = [...present, ...gone];
  const count = (status: Entry["status"]): number => entries.filter((entry) => entry.status === status).length;
  const unread = [prior, current].reduce((sum, { entry, report }) => sum + (report ? 0 : entry.findings), 0);
  const ranked = rank(entries);
  return {
    counts: {
      new: count("new"),
      resolved: count("resolved"),
      unchanged: count("unchanged"),
      unavailable: count("unavailable") + unread,
    },
    obstacles,
    current: ranked.filter((entry) => !isPast(entry)),
    context: ranked.filter(isPast),
  };
}

export function describeCounts({ counts }: Comparison): string {
  return CHANGES.map((change) => `${counts[change]} ${change}`).join(", ");
}

export function isPast({ status }: Entry): boolean {
  return status === "resolved" || status === "unavailable";
}

/** A finding is resolved only if the later run would have had it. */
function whyNotLookedFor({ places }: Entry, prior: Side, { report }: Side): string | undefined {
  if (!report) return undefined;
  const { root, narrowedTo, setupDigest } = report.run;
  const paths = places.map(({ path }) => path);
  if (paths.some((path) => !existsSync(resolve(root, path)))) return undefined;
  if (setupDigest !== prior.report?.run.setupDigest) return "the configuration or the base commit has changed";
  if (narrowedTo && !paths.some((path) => narrowedTo.includes(path)))
    return "it may lie outside the changes that were analysed";
  const skipped = report.degradations.flatMap(({ kind, path }) => (kind === "unexamined" && path) || []);
  const isSkipped = skipped.some((folder) =>
    paths.some((path) => isInside(resolve(root, folder), resolve(root, path))),
  );
  return isSkipped ? "its file was not examined in full" : undefined;
}

// Its line moves into the note, so that it gets no anchor into code that may be something else by now.
function asContext(finding: Entry, { entry }: Side, status: "resolved" | "unavailable", doubt?: string): Entry {
  const line = finding.places[0]?.line;
  const note = joinParts([line ? `line ${line} in ${entry.id}` : `in ${entry.id}`, doubt]);
  const places = finding.places.map(({ path }) => ({ path }));
  return { ...finding, ...NO_WORK, status, note, places };
}

function findObstacles(prior: Side, current: Side): string[] {
  const own = [prior, current].flatMap(({ entry, report, failure }) => {
    if (!report) return `${entry.id}: ${failure}`;
    return report.degradations.some(({ kind }) => kind === "partial") ? `${entry.id} is incomplete.` : [];
  });
  const mustMatch: Record<string, (side: Side) => string> = {
    "command scope": ({ entry }) => entry.scopeDigest,
    "kind of report": ({ entry }) => entry.kind,
    "schema version": ({ entry }) => entry.schemaVersion,
    "Fallow version": ({ entry }) => entry.fallowVersion,
  };
  const differences = Object.entries(mustMatch).filter(([, read]) => read(prior) !== read(current));
  const obstacles = [...own, ...differences.map(([what]) => `The runs differ in ${what}.`)];
  if (obstacles.length > 0) return [...new Set(obstacles)];
  if (!COMPARABLE.test(current.entry.kind)) return ["These reports are not lists of findings."];
  // A file that only one run skipped would make its findings look resolved or new.
  const warnings = ({ report }: Side): string[] => (report?.degradations ?? []).map(({ message }) => message).sort();
  return isDeepStrictEqual(warnings(prior), warnings(current)) ? [] : ["The runs were degraded in different ways."];
}
