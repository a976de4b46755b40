import { FRAME_COLUMNS, frame, hintLine, scrolled } from "../ui/frame.ts";
import { drawHeader, hintsFor, statusLine } from "./draw-bars.ts";
import { type Canvas, drawList } from "./draw-list.ts";
import { drawHelp, drawNotes, drawPalette } from "./draw-pages.ts";
import type { Heading } from "./heading.ts";
import type { Viewport } from "./press.ts";
import type { NavigatorState } from "./state.ts";

export interface Drawing extends Viewport {
  lines: string[];
  top: number;
}

const MAX_LIST_ROWS = 30;
const MIN_LIST_ROWS = 10;
// Two borders and two rules.
const FRAME_ROWS = 4;

/** Draws the whole overlay in at most `canvas.rows` lines. */
export function draw(heading: Heading, state: NavigatorState, previousTop: number, canvas: Canvas): Drawing {
  const { theme } = canvas;
  const width = Math.max(1, canvas.width - FRAME_COLUMNS);
  const { visible, items } = state;
  const footer = [
    ...(items.length > 0 || state.notice ? [statusLine(heading, state, theme)] : []),
    hintLine(hintsFor(state), width, theme),
  ];
  const header = drawHeader(heading, state, width, canvas.rows < MAX_LIST_ROWS, theme).slice(
    0,
    Math.max(1, Math.floor(canvas.rows / 5)),
  );
  const room = Math.max(1, canvas.rows - FRAME_ROWS - header.length - footer.length);
  // The height ignores the filters, so that the box stays still while a search is typed.
  const listRows = Math.min(room, Math.max(MIN_LIST_ROWS, Math.min(heading.listRows, MAX_LIST_ROWS)));
  const rows = state.expanded.size > 0 ? Math.min(room, MAX_LIST_ROWS + MIN_LIST_ROWS) : listRows;

  const body = drawBody(heading, state, previousTop, { ...canvas, width, rows }, room);
  const padding = items.length === 0 ? [] : Array<string>(Math.max(0, listRows - body.lines.length)).fill("");
  const position = visible.length > 0 ? `${state.cursor + 1}/${visible.length}` : "";
  const lines = frame(heading.title, position, [header, [...body.lines, ...padding], footer], canvas.width, theme);
  return { lines, top: body.top ?? previousTop, maxScroll: body.maxScroll, pageRows: Math.max(1, listRows - 2) };
}

/** The list keeps to `canvas.rows`. A page of text may take all of `room`. */
function drawBody(
  heading: Heading,
  state: NavigatorState,
  top: number,
  canvas: Canvas,
  room: number,
): { lines: string[]; maxScroll: number; top?: number } {
  const { mode, scroll } = state;
  const { width, theme } = canvas;
  if (mode.name === "help") return scrolled(drawHelp(heading, state, width, theme), scroll, room, "↑↓", theme);
  if (mode.name === "palette") return { lines: drawPalette(mode, room, theme), maxScroll: 0 };
  if (state.items.length === 0) return scrolled(drawNotes(heading, width, theme), scroll, room, "↑↓", theme);
  if (state.visible.length > 0) return drawList(state, top, canvas);
  const advice = "Empty: x clears the filters, i shows informational records.";
  return { lines: [theme.fg("muted", advice)], maxScroll: 0 };
}
