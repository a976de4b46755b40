import { identityOf, isPast } from "../history/compare.ts";
import { searchText } from "../render/selection.ts";
import type { Entry, Report } from "../reports/model.ts";
import { groupOf } from "../reports/rank.ts";
import { clamp } from "../ui/keys.ts";
import type { Action } from "./actions.ts";

export interface Item {
  /** Stays the same when the analysis is run again, so that a selection can be restored. */
  key: string;
  entry: Entry;
  group: string;
  isFinding: boolean;
  searchText: string;
}

interface Filters {
  query: string;
  section?: string;
  severity?: string;
  showRecords: boolean;
}

export type Mode = { name: "list" | "search" | "help" } | { name: "palette"; actions: Action[]; cursor: number };

export interface NavigatorState {
  readonly items: readonly Item[];
  /** False for a report with no findings, which has nothing to select or send. */
  readonly canSelect: boolean;
  readonly filters: Filters;
  /** The items that pass the filters. Kept here so that moving the cursor need not look at the others. */
  readonly visible: readonly Item[];
  readonly cursor: number;
  readonly selected: ReadonlySet<string>;
  readonly expanded: ReadonlySet<string>;
  /** How far the details under the cursor, or a page of text, are scrolled. */
  readonly scroll: number;
  readonly fullDetail: boolean;
  readonly mode: Mode;
  /** Shown until the next key. */
  readonly notice?: string;
}

export function severityOf({ entry }: Item): string {
  return entry.severity || "unrated";
}

export function initialState({ findings, records, showRecords }: Report): NavigatorState {
  const seen = new Map<string, number>();
  const items = [...findings, ...records].map((entry, index): Item => {
    const identity = `${isPast(entry)} ${entry.section} ${identityOf(entry)}`;
    const occurrence = seen.get(identity) ?? 0;
    seen.set(identity, occurrence + 1);
    return {
      key: `${identity} ${occurrence}`,
      entry,
      group: groupOf(entry),
      isFinding: index < findings.length,
      searchText: searchText(entry),
    };
  });
  const state: NavigatorState = {
    items,
    canSelect: findings.length > 0,
    filters: { query: "", showRecords },
    visible: [],
    cursor: 0,
    selected: new Set(),
    expanded: new Set(),
    scroll: 0,
    fullDetail: false,
    mode: { name: "list" },
  };
  return withFilters(state, {});
}

/** The state for a report that was loaded again, as close to `previous` as its entries allow. */
export function restoredState(report: Report, previous: NavigatorState): NavigatorState {
  const fresh = initialState(report);
  const findings = new Set(fresh.items.filter((item) => item.isFinding).map((item) => item.key));
  const selected = new Set([...previous.selected].filter((key) => findings.has(key)));
  const lost = previous.selected.size - selected.size;
  const notice = lost > 0 ? `${lost} of the selected findings are no longer reported.` : previous.notice;
  const restored = withFilters({ ...previous, items: fresh.items, canSelect: fresh.canSelect, selected }, {});
  // When the finding under the cursor has gone, the one that took its place is the next to look at.
  const isSame = restored.visible[restored.cursor]?.key === previous.visible[previous.cursor]?.key;
  return {
    ...restored,
    notice,
    cursor: isSame ? restored.cursor : clamp(previous.cursor, restored.visible.length - 1),
  };
}

/** Applies filters. The cursor stays on its item while that is visible. */
export function withFilters(state: NavigatorState, change: Partial<Filters>): NavigatorState {
  const filters = { ...state.filters, ...change };
  const { section, severity, showRecords } = filters;
  const terms = filters.query.toLowerCase().split(" ").filter(Boolean);
  const visible = state.items.filter(
    (item) =>
      (item.isFinding || showRecords) &&
      (!section || item.group === section) &&
      (!severity || severityOf(item) === severity) &&
      terms.every((term) => item.searchText.includes(term)),
  );
  const current = state.visible[state.cursor]?.key;
  return {
    ...state,
    filters,
    visible,
    cursor: Math.max(
      0,
      visible.findIndex((item) => item.key === current),
    ),
    scroll: 0,
  };
}
