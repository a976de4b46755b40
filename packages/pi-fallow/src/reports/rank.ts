import type { Category, Entry } from "./model.ts";

const STATUSES = ["introduced", "new", undefined, "unchanged", "inherited", "resolved", "unavailable"];
const SEVERITIES = ["critical", "high", "error", "medium", "moderate", "", "warn", "low", "info"];
const CATEGORIES: Category[] = ["security", "dead code", "health", "duplication", "runtime", "similar code", "other"];

export function severityRank(severity: string): number {
  const rank = SEVERITIES.indexOf(severity);
  return rank < 0 ? SEVERITIES.indexOf("") : rank;
}

/** The heading that an entry is listed under. */
export function groupOf({ status, section }: Entry): string {
  return status ? `${status.charAt(0).toUpperCase()}${status.slice(1)} · ${section}` : section;
}

/** Keeps each section together, with what a change introduced first and the worst of each section at its top. */
export function rank(entries: readonly Entry[]): Entry[] {
  const sections = [...new Set(entries.map((entry) => entry.section))];
  const keyed = entries.map((entry) => ({
    entry,
    status: STATUSES.indexOf(entry.status),
    category: CATEGORIES.indexOf(entry.category),
    section: sections.indexOf(entry.section),
    severity: severityRank(entry.severity),
  }));
  keyed.sort(
    (a, b) =>
      a.status - b.status ||
      a.category - b.category ||
      a.section - b.section ||
      a.severity - b.severity ||
      b.entry.weight - a.entry.weight,
  );
  return keyed.map(({ entry }) => entry);
}

/** The order of paging: the sections take turns, so that one long section cannot crowd the others off a page. */
export function takingTurns(ranked: readonly Entry[]): Entry[] {
  const seen = new Map<string, number>();
  const keyed = ranked.map((entry) => {
    const group = groupOf(entry);
    const turn = seen.get(group) ?? 0;
    seen.set(group, turn + 1);
    // Inherited findings get their first turn like any other, and then wait for the introduced ones.
    return { entry, turn, waits: Number(turn > 0 && STATUSES.indexOf(entry.status) > STATUSES.indexOf(undefined)) };
  });
  return keyed.sort((a, b) => a.waits - b.waits || a.turn - b.turn).map(({ entry }) => entry);
}
