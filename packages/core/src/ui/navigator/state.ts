import { clamp } from "../keys.ts";
import type { FindingList, Item, Menu } from "./list.ts";

interface Filters {
  query: string;
  group?: string;
  severity?: string;
  showAsides: boolean;
  /** The keys of the folds that are open. */
  unfolded: ReadonlySet<string>;
}

export type Mode<Result> =
  { name: "list" | "search" | "help" } | { name: "menu"; menu: Menu<Result>; cursor: number; openedBy: string };

export interface NavigatorState<Value = unknown, Result = unknown> {
  readonly list: FindingList<Value, Result>;
  readonly findingCount: number;
  readonly asideCount: number;
  /** The rows that the whole list would take. */
  readonly listRows: number;
  readonly filters: Filters;
  /** The items that pass the filters. Kept here so that moving the cursor need not look at the others. */
  readonly visible: readonly Item<Value>[];
  readonly cursor: number;
  readonly selected: ReadonlySet<string>;
  readonly expanded: ReadonlySet<string>;
  /** How far the details under the cursor, or a page of text, are scrolled. */
  readonly scroll: number;
  readonly mode: Mode<Result>;
  /** Shown until the next key. */
  readonly notice?: string;
}

export function severityOf({ severity }: Item<unknown>): string {
  return severity || "unrated";
}

export function initialState<Value, Result>(list: FindingList<Value, Result>): NavigatorState<Value, Result> {
  const { items, asides } = list;
  const state: NavigatorState<Value, Result> = {
    list,
    findingCount: items.filter((item) => item.isFinding).length,
    asideCount: items.filter((item) => !item.isFinding && !item.isFold).length,
    listRows: items.length + new Set(items.map((item) => item.group)).size,
    filters: { query: "", showAsides: asides.shownAtFirst, unfolded: new Set() },
    visible: [],
    cursor: 0,
    selected: new Set(),
    expanded: new Set(),
    scroll: 0,
    mode: { name: "list" },
  };
  return withFilters(state, {});
}

/** The state for a list that was loaded again, as close to `previous` as its items allow. */
export function restoredState<Value, Result>(
  list: FindingList<Value, Result>,
  previous: NavigatorState<Value, Result>,
): NavigatorState<Value, Result> {
  const { findingCount, asideCount, listRows } = initialState(list);
  const findings = new Set(list.items.filter((item) => item.isFinding).map((item) => item.key));
  const selected = new Set([...previous.selected].filter((key) => findings.has(key)));
  const lost = previous.selected.size - selected.size;
  const notice = lost > 0 ? `${lost} of the selected findings are no longer reported.` : previous.notice;
  const restored = withFilters({ ...previous, list, findingCount, asideCount, listRows, selected, notice }, {});
  if (restored.visible[restored.cursor]?.key === previous.visible[previous.cursor]?.key) return restored;
  // The finding under the cursor has gone, so the one that took its place is the next to look at.
  return { ...restored, cursor: clamp(previous.cursor, restored.visible.length - 1) };
}

/** Applies filters. The cursor stays on its item while that is visible. */
export function withFilters<State extends NavigatorState>(state: State, change: Partial<Filters>): State {
  const filters = { ...state.filters, ...change };
  const { group, severity, showAsides, unfolded } = filters;
  const terms = filters.query.toLowerCase().split(" ").filter(Boolean);
  const isFiltered = terms.length > 0 || Boolean(group || severity);
  const isListed = ({ isFold, isFinding, foldedInto }: Item<unknown>): boolean => {
    if (isFold) return !isFiltered;
    return (isFinding || showAsides) && (isFiltered || !foldedInto || unfolded.has(foldedInto));
  };
  const visible = state.list.items.filter(
    (item) =>
      isListed(item) &&
      (!group || item.group === group) &&
      (!severity || severityOf(item) === severity) &&
      terms.every((term) => item.searchText.includes(term)),
  );
  const current = state.visible[state.cursor]?.key;
  const position = visible.findIndex((item) => item.key === current);
  return { ...state, filters, visible, cursor: Math.max(0, position), scroll: 0 };
}

export function moved<State extends NavigatorState>(state: State, step: number): State {
  return { ...state, cursor: clamp(state.cursor + step, state.visible.length - 1), scroll: 0 };
}
