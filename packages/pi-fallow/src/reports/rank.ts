import { FAULTS } from "./advice.ts";
import { FOLDS } from "./folds.ts";
import type { Category, Entry, Standing } from "./model.ts";

const STATUSES = ["introduced", "new", "worsened", "resolved", undefined, "unchanged", "inherited", "unavailable"];
const STANDINGS: Standing[] = ["fault", "clean-up", "check", "candidate"];
const SEVERITIES = ["critical", "high", "error", "medium", "moderate", "", "warn", "low", "info"];
const CATEGORIES: Category[] = ["security", "dead code", "health", "duplication", "runtime", "similar code", "other"];

export function severityRank(severity: string): number {
  const rank = SEVERITIES.indexOf(severity);
  return rank < 0 ? SEVERITIES.indexOf("") : rank;
}

/** The heading that an entry is listed under. */
export function groupOf({ status, fold, section, standing }: Entry): string {
  const title = standing === "check" ? `${section} to check` : section;
  if (status === "worsened") return "Made more complex";
  if (status) return `${status.charAt(0).toUpperCase()}${status.slice(1)} · ${title}`;
  return fold ? `In ${fold} · ${title}` : title;
}

/** What changed comes first, then the sure before the unsure, and the worst of each section at its top. */
export function rank(entries: readonly Entry[]): Entry[] {
  const sections = [...new Set(entries.map((entry) => entry.section))];
  const keyed = entries.map((entry) => ({
    entry,
    keys: [
      STATUSES.indexOf(entry.status),
      entry.fold ? FOLDS.indexOf(entry.fold) : -1,
      STANDINGS.indexOf(entry.standing),
      FAULTS.indexOf(entry.type),
      CATEGORIES.indexOf(entry.category),
      sections.indexOf(entry.section),
      severityRank(entry.severity),
      -entry.weight,
    ],
  }));
  return keyed.sort((a, b) => firstDifference(a.keys, b.keys)).map(({ entry }) => entry);
}

function firstDifference(left: number[], right: number[]): number {
  let at = 0;
  while (at < left.length - 1 && left[at] === right[at]) at++;
  return (left[at] ?? 0) - (right[at] ?? 0);
}

/** The order of paging: the sections take turns, so that one long section cannot crowd the others off a page. */
export function takingTurns(ranked: readonly Entry[]): Entry[] {
  const seen = new Map<string, number>();
  const keyed = ranked.map((entry) => {
    const group = groupOf(entry);
    const turn = seen.get(group) ?? 0;
    seen.set(group, turn + 1);
    return { entry, turn, waits: Number(entry.fold !== undefined) };
  });
  return keyed.sort((a, b) => a.waits - b.waits || a.turn - b.turn).map(({ entry }) => entry);
}
