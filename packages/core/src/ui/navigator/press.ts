import { clamp, isCloseKey, stepOf } from "../keys.ts";
import type { Command, Item } from "./list.ts";
import { type Mode, moved, type NavigatorState, severityOf, withFilters } from "./state.ts";

/** What key handling needs to know of the last drawing. */
export interface Viewport {
  pageRows: number;
  maxScroll: number;
}

export interface Transition<Value, Result> {
  state: NavigatorState<Value, Result>;
  /** Set when the navigator closes. It has no result when the user just left. */
  exit?: { result?: Result };
}

type Handler = <State extends NavigatorState>(state: State, current: Item<unknown> | undefined) => State;

const LIST = { name: "list" } as const;
const SCROLL_LINES: Readonly<Record<string, number>> = { J: 3, K: -3 };

/** What a key does outside a search. */
export function press<Value, Result>(
  state: NavigatorState<Value, Result>,
  key: string,
  viewport: Viewport,
): Transition<Value, Result> {
  const { mode, list, findingCount } = state;
  if (mode.name === "menu") return pressInMenu(state, mode, key);
  const step = stepOf(key, viewport.pageRows);
  const isText = mode.name === "help" || list.items.length === 0;
  const lines = SCROLL_LINES[key] ?? (isText || pagesDetails(state, key, viewport) ? step : 0);
  if (lines) return { state: { ...state, scroll: clamp(state.scroll + lines, viewport.maxScroll) } };
  if (mode.name === "help") return { state: { ...state, mode: LIST, scroll: 0 } };
  if (step) return { state: moved(state, step) };
  if (isCloseKey(key)) return { state, exit: {} };
  const command = list.commands.find(({ keys }) => keys.includes(key));
  if (command && (findingCount > 0 || !command.needsFindings)) return runCommand(state, command, key);
  const handler = LIST_KEYS[key] ?? (findingCount > 0 ? SELECTION_KEYS[key] : undefined);
  return { state: handler?.(state, state.visible[state.cursor]) ?? state };
}

/** A page key goes through long details under the cursor before it leaves them. */
function pagesDetails({ scroll }: NavigatorState, key: string, { maxScroll }: Viewport): boolean {
  return key === "pageDown" ? scroll < maxScroll : key === "pageUp" && scroll > 0;
}

function runCommand<Value, Result>(
  state: NavigatorState<Value, Result>,
  command: Command<Value, Result>,
  key: string,
): Transition<Value, Result> {
  const current = state.visible[state.cursor];
  const chosen = state.list.items.filter((item) => state.selected.has(item.key));
  if (chosen.length === 0 && current?.isFinding) chosen.push(current);
  const effect = command.run({
    chosen: chosen.map((item) => item.value),
    current: current?.isFold ? undefined : current?.value,
  });
  switch (effect.kind) {
    case "close":
      return { state, exit: { result: effect.result } };
    case "menu":
      return { state: { ...state, mode: { name: "menu", menu: effect.menu, cursor: 0, openedBy: key } } };
    case "stay":
      return { state: { ...state, notice: effect.notice } };
  }
}

function pressInMenu<Value, Result>(
  state: NavigatorState<Value, Result>,
  mode: Extract<Mode<Result>, { name: "menu" }>,
  key: string,
): Transition<Value, Result> {
  const { choices } = mode.menu;
  if (key === "confirm") return { state: { ...state, mode: LIST }, exit: { result: choices[mode.cursor]?.result } };
  if (isCloseKey(key) || key === mode.openedBy) return { state: { ...state, mode: LIST } };
  const cursor = clamp(mode.cursor + stepOf(key, choices.length), choices.length - 1);
  return { state: { ...state, mode: { ...mode, cursor } } };
}

const expand: Handler = (state, item) => {
  if (item?.isFold) return withFilters(state, { unfolded: toggled(state.filters.unfolded, item.key) });
  return item ? { ...state, expanded: toggled(state.expanded, item.key), scroll: 0 } : state;
};

const LIST_KEYS: Readonly<Record<string, Handler>> = {
  confirm: expand,
  " ": expand,
  "/": (state) => ({ ...state, mode: { name: "search" } }),
  "?": (state) => ({ ...state, mode: { name: "help" }, scroll: 0 }),
  f: (state) => {
    const groups = valuesOf(state, (item) => item.group);
    return withFilters(state, { group: next(groups, state.filters.group) });
  },
  v: (state) => {
    const { severityRank } = state.list;
    const severities = valuesOf(state, severityOf).sort((a, b) => severityRank(a) - severityRank(b));
    return withFilters(state, { severity: next(severities, state.filters.severity) });
  },
  x: (state) => withFilters(state, { query: "", group: undefined, severity: undefined }),
  i: (state) => {
    if (state.asideCount === 0) return { ...state, notice: `This report has no ${state.list.asides.plural}.` };
    return withFilters(state, { showAsides: !state.filters.showAsides, group: undefined });
  },
};

const SELECTION_KEYS: Readonly<Record<string, Handler>> = {
  s: (state, item) => {
    if (item?.isFold) return { ...state, notice: "Open the fold to select its findings." };
    if (!item?.isFinding) return { ...state, notice: "Only current findings can be selected." };
    return { ...state, selected: toggled(state.selected, item.key) };
  },
  A: (state) => {
    const keys = state.visible.filter((item) => item.isFinding).map((item) => item.key);
    const selected = new Set(state.selected);
    const change = keys.every((key) => selected.has(key)) ? "delete" : "add";
    for (const key of keys) selected[change](key);
    return { ...state, selected };
  },
  c: (state) => ({ ...state, selected: new Set() }),
};

function toggled(keys: ReadonlySet<string>, key: string): Set<string> {
  const result = new Set(keys);
  if (!result.delete(key)) result.add(key);
  return result;
}

function valuesOf({ list, filters }: NavigatorState, read: (item: Item<unknown>) => string): string[] {
  const isOpen = ({ isFold, foldedInto }: Item<unknown>): boolean =>
    !isFold && (!foldedInto || filters.unfolded.has(foldedInto));
  return [...new Set(list.items.filter((item) => isOpen(item) && (item.isFinding || filters.showAsides)).map(read))];
}

/** The value after `current`. After the last comes undefined, which means no filter. */
function next(values: string[], current: string | undefined): string | undefined {
  return values[current === undefined ? 0 : values.indexOf(current) + 1];
}
