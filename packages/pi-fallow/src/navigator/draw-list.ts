import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { visibleWidth } from "@earendil-works/pi-tui";
import { oneLine } from "pi-workbench-core/host";
import { joinParts } from "../reports/json.ts";
import type { Entry } from "../reports/model.ts";
import { fit, keepEnd, type Palette, scrolled } from "../ui/frame.ts";
import { drawDetails } from "./draw-details.ts";
import type { Excerpt } from "./excerpts.ts";
import type { Item, NavigatorState } from "./state.ts";

export interface Canvas {
  width: number;
  rows: number;
  theme: Palette;
  excerpts: ReadonlyMap<string, readonly Excerpt[]>;
}

interface DrawnList {
  lines: string[];
  /** The first item on screen. Passing it back keeps the list still while the cursor moves within it. */
  top: number;
  maxScroll: number;
}

const COLOURS: Readonly<Record<string, ThemeColor>> = {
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

/** Draws the items around the cursor. It touches no more items than there are rows, however long the list is. */
export function drawList(state: NavigatorState, previousTop: number, canvas: Canvas): DrawnList {
  const { visible, cursor } = state;
  const { rows, theme } = canvas;
  const detailsAt = new Map<number, { lines: string[]; maxScroll: number }>();
  const details = (index: number): string[] => {
    const item = visible[index];
    if (!item || !state.expanded.has(item.key)) return [];
    const view = detailsAt.get(index) ?? fitDetails(item, index === cursor ? state.scroll : 0, canvas);
    detailsAt.set(index, view);
    return view.lines;
  };
  const startsGroup = (index: number): boolean => visible[index]?.group !== visible[index - 1]?.group;

  // Start at the cursor, and go up towards the previous top for as long as the cursor still fits.
  const highest = Math.min(previousTop, Math.max(0, visible.length - rows));
  let top = cursor;
  for (let used = 2 + details(cursor).length; top > highest; top--) {
    used += 1 + Number(startsGroup(top)) + details(top - 1).length;
    if (used > rows) break;
  }
  const window = visible.slice(top, top + rows);
  const layout = layoutOf(window, state, canvas.width);
  const lines: string[] = [];
  for (const [offset, item] of window.entries()) {
    const index = top + offset;
    const hasHeading = rows > 1 && (offset === 0 || startsGroup(index));
    if (lines.length + Number(hasHeading) >= rows) break;
    if (hasHeading) lines.push(theme.bold(oneLine(item.group)));
    lines.push(drawRow(item, index === cursor, state, layout, canvas), ...details(index).map((line) => INDENT + line));
  }
  return { lines: lines.slice(0, rows), top, maxScroll: detailsAt.get(cursor)?.maxScroll ?? 0 };
}

function fitDetails(
  { key, entry }: Item,
  scroll: number,
  { width, rows, theme, excerpts }: Canvas,
): { lines: string[]; maxScroll: number } {
  // The heading and the item's own row come first.
  const room = rows - 2;
  return scrolled(
    drawDetails(entry, excerpts.get(key), width - INDENT.length, room, theme),
    scroll,
    room,
    "J/K",
    theme,
  );
}

interface Layout {
  severityColumns: number;
  placeColumns: number;
  /** What is left for the place and the description together. */
  textColumns: number;
}

function layoutOf(window: readonly Item[], { canSelect }: NavigatorState, width: number): Layout {
  const severityColumns = canSelect && width >= 60 ? SEVERITY_COLUMNS : 0;
  const textColumns = width - 2 - (canSelect ? 4 : 0) - severityColumns;
  const widest = Math.max(0, ...window.map(({ entry }) => visibleWidth(placeLabel(entry))));
  return {
    severityColumns,
    textColumns,
    placeColumns: Math.min(widest, MAX_PLACE_COLUMNS, Math.floor(textColumns * 0.55)),
  };
}

function placeLabel({ places: [place] }: Entry): string {
  return place ? oneLine(place.line ? `${place.path}:${place.line}` : place.path) : "";
}

const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function drawRow(
  { key, entry, isFinding }: Item,
  isCursor: boolean,
  state: NavigatorState,
  layout: Layout,
  { width, theme }: Canvas,
): string {
  const box = !isFinding ? "    " : state.selected.has(key) ? theme.fg("success", "[x] ") : theme.fg("dim", "[ ] ");
  const severity = theme.fg(COLOURS[entry.severity] ?? "muted", fit(oneLine(entry.severity), layout.severityColumns));
  const label = placeLabel(entry);
  const others = entry.places.slice(1, 6).map(({ path }) => fileName(path));
  const sign = { chain: "→ ", copies: "≈ ", none: "also " }[entry.relation ?? "none"];
  const elsewhere = others.length > 0 && sign + others.join(entry.relation === "chain" ? " → " : ", ");
  const subject = oneLine(entry.subject, width);
  const note = oneLine(joinParts([elsewhere, entry.note], " · "), width);
  // A long file name takes room from the description rather than lose its own start.
  const wanted =
    subject || note
      ? Math.max(layout.placeColumns, visibleWidth(fileName(label)) + (label.includes("/") ? 2 : 0))
      : layout.textColumns;
  const columns = Math.min(wanted, layout.textColumns);
  const place = label && fit(keepEnd(label, columns), columns);
  const description = joinParts([subject, note && theme.fg("muted", note)], "  ");
  const row = `${isCursor ? theme.fg("accent", "› ") : "  "}${state.canSelect ? box : ""}${severity}${joinParts([place, description], "  ")}`;
  return isCursor ? highlight(fit(row, width), theme) : row;
}

// Truncation ends with a full reset, which would switch the background off before the end of the row.
function highlight(row: string, theme: Palette): string {
  return row
    .split("\x1b[0m")
    .map((part) => theme.bg("selectedBg", part))
    .join("\x1b[0m");
}
