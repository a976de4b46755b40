import type { Call } from "../commands/request.ts";
import type { Entry } from "../reports/model.ts";
import { severityRank } from "../reports/rank.ts";
import { clamp, isCloseKey, type Key, keyId, stepOf } from "../ui/keys.ts";
import { actionsFor } from "./actions.ts";
import { type Item, type Mode, type NavigatorState, severityOf, withFilters } from "./state.ts";

/** What the navigator closes for. */
export type Exit =
  | { kind: "close" | "optional" }
  | { kind: "run"; call: Call }
  | { kind: "prompt"; entries: Entry[]; fullDetail: boolean };

/** What key handling needs to know of the last drawing. */
export interface Viewport {
  pageRows: number;
  maxScroll: number;
}

export interface Transition {
  state: NavigatorState;
  exit?: Exit;
}

type Handler = (state: NavigatorState, current: Item | undefined) => Transition;

const LIST: Mode = { name: "list" };
const SCROLL_LINES = 3;

/** All of the navigator's behaviour, as a pure function. */
export function press(before: NavigatorState, key: Key, viewport: Viewport): Transition {
  const state = { ...before, notice: undefined };
  const { mode } = state;
  const id = keyId(key);
  if (mode.name === "search") return { state: search(state, key, viewport) };
  if (mode.name === "palette") return palette(state, mode, id);
  const step = stepOf(id, viewport.pageRows);
  const isText = mode.name === "help" || state.items.length === 0;
  const lines = { J: SCROLL_LINES, K: -SCROLL_LINES }[id] ?? (isText ? step : undefined);
  if (lines) return { state: { ...state, scroll: clamp(state.scroll + lines, viewport.maxScroll) } };
  if (mode.name === "help") return { state: { ...state, mode: LIST, scroll: 0 } };
  if (step) return { state: move(state, step) };
  if (isCloseKey(id)) return { state, exit: { kind: "close" } };
  const handler = LIST_KEYS[id] ?? (state.canSelect ? SELECTION_KEYS[id] : undefined);
  return handler?.(state, state.visible[state.cursor]) ?? { state };
}

const expand: Handler = (state, item) => ({
  state: item ? { ...state, expanded: toggled(state.expanded, item.key), scroll: 0 } : state,
});

const load: Handler = (state, item) => {
  const chosen =
    state.selected.size > 0 ? state.items.filter(({ key }) => state.selected.has(key)) : item?.isFinding ? [item] : [];
  if (chosen.length === 0) return refuse(state, "Select a finding first: only findings can be sent.");
  return { state, exit: { kind: "prompt", entries: chosen.map(({ entry }) => entry), fullDetail: state.fullDetail } };
};

const LIST_KEYS: Readonly<Record<string, Handler>> = {
  "<enter>": expand,
  " ": expand,
  "/": (state) => ({ state: { ...state, mode: { name: "search" } } }),
  "?": (state) => ({ state: { ...state, mode: { name: "help" }, scroll: 0 } }),
  f: (state) => ({
    state: withFilters(state, {
      section: next(
        valuesOf(state, (item) => item.group),
        state.filters.section,
      ),
    }),
  }),
  v: (state) => {
    const severities = valuesOf(state, severityOf).sort((a, b) => severityRank(a) - severityRank(b));
    return { state: withFilters(state, { severity: next(severities, state.filters.severity) }) };
  },
  x: (state) => ({ state: withFilters(state, { query: "", section: undefined, severity: undefined }) }),
  i: (state) => {
    if (state.items.every((item) => item.isFinding)) return refuse(state, "This report has no informational records.");
    return { state: withFilters(state, { showRecords: !state.filters.showRecords, section: undefined }) };
  },
  o: (state) => ({ state, exit: { kind: "optional" } }),
  p: (state, item) => {
    const actions = item ? actionsFor(item.entry) : [];
    if (actions.length === 0) return refuse(state, "No action fits the evidence here.");
    return { state: { ...state, mode: { name: "palette", actions, cursor: 0 } } };
  },
  t: (state, item) => {
    const trace = item && actionsFor(item.entry).find(({ call }) => call.command.startsWith("trace"));
    return trace
      ? { state, exit: { kind: "run", call: trace.call } }
      : refuse(state, "There is nothing to trace here.");
  },
};

const SELECTION_KEYS: Readonly<Record<string, Handler>> = {
  s: (state, item) =>
    item?.isFinding
      ? { state: { ...state, selected: toggled(state.selected, item.key) } }
      : refuse(state, "Only current findings can be selected."),
  A: (state) => {
    const keys = state.visible.filter((item) => item.isFinding).map((item) => item.key);
    const selected = new Set(state.selected);
    const change = keys.every((key) => selected.has(key)) ? "delete" : "add";
    for (const key of keys) selected[change](key);
    return { state: { ...state, selected } };
  },
  c: (state) => ({ state: { ...state, selected: new Set() } }),
  d: (state) => ({ state: { ...state, fullDetail: !state.fullDetail } }),
  e: load,
  a: load,
};

function search(state: NavigatorState, key: Key, viewport: Viewport): NavigatorState {
  const { query } = state.filters;
  if ("text" in key) return withFilters(state, { query: query + key.text });
  switch (key.name) {
    case "enter":
      return { ...state, mode: LIST };
    case "escape":
    case "ctrl+c":
      return withFilters({ ...state, mode: LIST }, { query: "" });
    case "backspace":
      return withFilters(state, { query: [...query].slice(0, -1).join("") });
    case "ctrl+u":
      return withFilters(state, { query: "" });
    default:
      return move(state, stepOf(keyId(key), viewport.pageRows) ?? 0);
  }
}

function palette(state: NavigatorState, mode: Extract<Mode, { name: "palette" }>, id: string): Transition {
  const action = mode.actions[mode.cursor];
  if (id === "<enter>" && action) return { state: { ...state, mode: LIST }, exit: { kind: "run", call: action.call } };
  if (isCloseKey(id) || id === "p") return { state: { ...state, mode: LIST } };
  const cursor = clamp(mode.cursor + (stepOf(id, mode.actions.length) ?? 0), mode.actions.length - 1);
  return { state: { ...state, mode: { ...mode, cursor } } };
}

function move(state: NavigatorState, step: number): NavigatorState {
  return { ...state, cursor: clamp(state.cursor + step, state.visible.length - 1), scroll: 0 };
}

function refuse(state: NavigatorState, notice: string): Transition {
  return { state: { ...state, notice } };
}

function toggled(keys: ReadonlySet<string>, key: string): Set<string> {
  const result = new Set(keys);
  if (!result.delete(key)) result.add(key);
  return result;
}

function valuesOf({ items, filters }: NavigatorState, read: (item: Item) => string): string[] {
  return [...new Set(items.filter((item) => item.isFinding || filters.showRecords).map(read))];
}

/** The value after `current`. After the last comes undefined, which means no filter. */
function next(values: string[], current: string | undefined): string | undefined {
  return values[current === undefined ? 0 : values.indexOf(current) + 1];
}
