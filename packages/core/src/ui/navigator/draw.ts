import type { Input } from "@earendil-works/pi-tui";
import { type Canvas, FRAME_COLUMNS, frame, hintLine, type Scrolled, scrolled } from "../frame.ts";
import { drawHeader, hintsFor, searchLine, statusLine } from "./draw-bars.ts";
import { drawList, type ListCanvas } from "./draw-list.ts";
import { drawHelp, drawMenu, drawNotes } from "./draw-pages.ts";
import type { Viewport } from "./press.ts";
import type { NavigatorState } from "./state.ts";

export interface Drawing extends Viewport {
  lines: string[];
  top: number;
}

const MAX_LIST_ROWS = 30;
const MIN_LIST_ROWS = 10;
const MIN_OVERVIEW_ROWS = 21;
// Two borders and two rules.
const FRAME_ROWS = 4;

/** Draws the whole overlay in at most `canvas.rows` lines. */
export function draw<Value>(state: NavigatorState<Value>, search: Input, canvas: ListCanvas<Value>): Drawing {
  const { theme } = canvas;
  const { visible, list } = state;
  const width = Math.max(1, canvas.width - FRAME_COLUMNS);
  const hasItems = list.items.length > 0;
  const footer = [hintLine(hintsFor(state), width, theme)];
  if (state.mode.name === "search") footer.unshift(searchLine(search, visible.length, width, theme));
  else if (hasItems || state.notice) footer.unshift(statusLine(state, theme));
  // The overview gives its rows up to source code, and on a screen that has few.
  const withOverview = !!list.overview?.length && canvas.rows >= MIN_OVERVIEW_ROWS && !needsRoom(state, canvas.rows);
  const headerRows = Math.max(1, Math.floor(canvas.rows / (withOverview ? 3 : 5)));
  const shape = { width, isSmall: canvas.rows < MAX_LIST_ROWS, withOverview };
  const header = drawHeader(state, shape, theme).slice(0, headerRows);
  const room = Math.max(1, canvas.rows - FRAME_ROWS - header.length - footer.length);
  // The height ignores the filters, so that the box stays still while a search is typed.
  const listRows = Math.min(room, Math.max(MIN_LIST_ROWS, Math.min(state.listRows, MAX_LIST_ROWS)));
  const rows = state.expanded.size > 0 ? Math.min(room, MAX_LIST_ROWS + MIN_LIST_ROWS) : listRows;

  const page = drawPage(state, { width, rows: room, theme });
  const body = page ? { ...page, top: canvas.previousTop } : drawList(state, { ...canvas, width, rows });
  while (hasItems && body.lines.length < listRows) body.lines.push("");
  const corner = visible.length > 0 ? `${state.cursor + 1}/${visible.length}` : "";
  const lines = frame({ title: list.title, corner, sections: [header, body.lines, footer] }, canvas.width, theme);
  return { ...body, lines, pageRows: Math.max(1, listRows - 2) };
}

function needsRoom({ mode, expanded }: NavigatorState, rows: number): boolean {
  return mode.name === "help" || (rows < MAX_LIST_ROWS && (expanded.size > 0 || mode.name === "menu"));
}

/** What takes the list's place, if anything does. */
function drawPage(state: NavigatorState, canvas: Canvas): Scrolled | undefined {
  const { mode, scroll, list } = state;
  if (mode.name === "help") return scrolled(drawHelp(state, canvas), scroll, "↑↓", canvas);
  if (mode.name === "menu") return { lines: drawMenu(mode.menu, mode.cursor, canvas), maxScroll: 0 };
  if (list.items.length === 0) return scrolled(drawNotes(state, canvas), scroll, "↑↓", canvas);
  if (state.visible.length > 0) return undefined;
  const advice = `Empty: x clears the filters, i shows ${list.asides.plural}.`;
  return { lines: [canvas.theme.fg("muted", advice)], maxScroll: 0 };
}
