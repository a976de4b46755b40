import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { oneLine } from "../../host/text.ts";
import { type Canvas, type Colours, fit, keepEnd, type Scrolled, scrolled } from "../frame.ts";
import type { DrawDetails, Item } from "./list.ts";
import type { NavigatorState } from "./state.ts";

export interface ListCanvas<Value> extends Canvas {
  /** The first item that was on screen. The list keeps still while the cursor moves within it. */
  previousTop: number;
  detailsOf(item: Item<Value>): DrawDetails;
}

interface Columns {
  severity: number;
  place: number;
  /** What is left for the place and the description together. */
  text: number;
}

const SEVERITY_COLOURS: Readonly<Record<string, ThemeColor>> = {
  critical: "error",
  high: "error",
  error: "error",
  medium: "warning",
  moderate: "warning",
  warn: "warning",
};
const INDENT = "    ";
const SEVERITY_COLUMNS = 9;
const MAX_PLACE_COLUMNS = 60;
/** Kept free below an open fold, for a heading and two members. On the last row it would seem to hold nothing. */
const MEMBER_ROWS = 3;
const RESET = "\x1b[0m";

/** Draws the items around the cursor. It touches no more items than there are rows, however long the list is. */
export function drawList<Value>(state: NavigatorState<Value>, canvas: ListCanvas<Value>): Scrolled & { top: number } {
  const { visible, cursor } = state;
  const { rows, theme } = canvas;
  // The heading and the item's own row come first.
  const room = { width: canvas.width - INDENT.length, rows: rows - 2, theme };
  const drawn = new Map<number, Scrolled>();
  const details = (index: number): string[] => {
    const item = visible[index];
    if (!item || !state.expanded.has(item.key)) return [];
    const scroll = index === cursor ? state.scroll : 0;
    const view = drawn.get(index) ?? scrolled(canvas.detailsOf(item)(room), scroll, "J/K", room);
    drawn.set(index, view);
    return view.lines;
  };
  const top = topOf(state, canvas, (index) => details(index).length);
  const window = visible.slice(top, top + rows);
  const columns = columnsFor(window, state.findingCount > 0, canvas.width);
  const lines: string[] = [];
  for (const [offset, item] of window.entries()) {
    const index = top + offset;
    const hasHeading = rows > 1 && (offset === 0 || startsGroup(visible, index));
    if (lines.length + Number(hasHeading) >= rows) break;
    if (hasHeading) lines.push(theme.bold(oneLine(item.group)));
    const row = item.isFold
      ? drawFold(item, state, canvas)
      : drawCheckbox(item, state, theme) + drawRow(item, columns, canvas);
    lines.push(index === cursor ? highlight(row, canvas) : `  ${row}`);
    lines.push(...details(index).map((line) => INDENT + line));
  }
  return { lines: lines.slice(0, rows), top, maxScroll: drawn.get(cursor)?.maxScroll ?? 0 };
}

/** Starts at the cursor, and goes up towards the previous top for as long as the cursor still fits. */
function topOf(
  { visible, cursor, filters }: NavigatorState,
  { rows, previousTop }: { rows: number; previousTop: number },
  detailRows: (index: number) => number,
): number {
  const highest = Math.min(previousTop, Math.max(0, visible.length - rows));
  const isOpenFold = filters.unfolded.has(visible[cursor]?.key ?? "");
  let top = cursor;
  for (let used = 2 + (isOpenFold ? MEMBER_ROWS : detailRows(cursor)); top > highest; top--) {
    used += 1 + Number(startsGroup(visible, top)) + detailRows(top - 1);
    if (used > rows) break;
  }
  return top;
}

function startsGroup(items: readonly Item<unknown>[], index: number): boolean {
  return items[index]?.group !== items[index - 1]?.group;
}

function columnsFor(window: readonly Item<unknown>[], hasFindings: boolean, width: number): Columns {
  const severity = hasFindings && width >= 60 ? SEVERITY_COLUMNS : 0;
  const text = width - 2 - (hasFindings ? 4 : 0) - severity;
  const widest = Math.max(0, ...window.map(({ place }) => visibleWidth(oneLine(place))));
  return { severity, text, place: Math.min(widest, MAX_PLACE_COLUMNS, Math.floor(text * 0.55)) };
}

function drawFold(
  { key, subject, note }: Item<unknown>,
  { filters }: NavigatorState,
  { width, theme }: Canvas,
): string {
  const sign = theme.fg("accent", filters.unfolded.has(key) ? " ▾  " : " ▸  ");
  return `${sign}${oneLine(subject, width)}  ${theme.fg("muted", oneLine(note, width))}`;
}

function drawCheckbox(item: Item<unknown>, { findingCount, selected }: NavigatorState, theme: Colours): string {
  if (findingCount === 0) return "";
  if (!item.isFinding) return INDENT;
  return selected.has(item.key) ? theme.fg("success", "[x] ") : theme.fg("dim", "[ ] ");
}

function drawRow(item: Item<unknown>, columns: Columns, { width, theme }: Canvas): string {
  const severity = theme.fg(SEVERITY_COLOURS[item.severity] ?? "muted", fit(oneLine(item.severity), columns.severity));
  const place = oneLine(item.place);
  const subject = oneLine(item.subject, width);
  const note = oneLine(item.note, width);
  // A long file name takes room from the description rather than lose its own start.
  const fileName = place.replace(/^.*\//, "…/");
  const wanted = subject || note ? Math.max(columns.place, visibleWidth(fileName)) : columns.text;
  const placeColumns = Math.min(wanted, columns.text);
  const parts = [place && fit(keepEnd(place, placeColumns), placeColumns), subject, note && theme.fg("muted", note)];
  return severity + parts.filter(Boolean).join("  ");
}

// Truncation ends with a full reset, which would switch the background off before the end of the row.
function highlight(row: string, { width, theme }: Canvas): string {
  return fit(theme.fg("accent", "› ") + row, width)
    .split(RESET)
    .map((part) => theme.bg("selectedBg", part))
    .join(RESET);
}
