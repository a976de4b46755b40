import { countOf, oneLine } from "pi-workbench-core/host";
import { describeCall } from "../commands/request.ts";
import { verdictOf } from "../render/summary.ts";
import { joinParts } from "../reports/json.ts";
import type { Report } from "../reports/model.ts";
import { FRAME_COLUMNS, frame, hintLine, type Palette, scrolled, wrap } from "../ui/frame.ts";
import { type Canvas, drawList } from "./draw-list.ts";
import type { Viewport } from "./press.ts";
import type { Mode, NavigatorState } from "./state.ts";

/** What does not change while a report is open, worked out once. */
export interface Heading {
  title: string;
  verdict: string;
  warnings: string[];
  statements: string[];
  records: number;
  /** The rows that the whole list would take. */
  listRows: number;
  reportPath: string;
}

export interface Drawing extends Viewport {
  lines: string[];
  top: number;
}

const MAX_LIST_ROWS = 30;
const MIN_LIST_ROWS = 10;
// Two borders and two rules.
const FRAME_ROWS = 4;

const KEYS = [
  ["↑↓ j k", "move (also PgUp, PgDn, g, G)"],
  ["Enter Space", "expand or collapse; J and K scroll long details"],
  ["/", "search; Enter keeps it, Esc cancels it"],
  ["f v x", "next section, next severity, clear the filters"],
  ["i", "show or hide informational records"],
  ["t p", "trace, action palette"],
  ["o", "optional analyses: similar code, runtime coverage"],
  ["q Esc", "close"],
];
const SELECTION_KEYS = [
  ["s A c", "select, select all that are visible, clear the selection"],
  ["e a", "load the selection, or this finding, into the editor"],
  ["d", "add each finding's full JSON to that prompt"],
];

export function headingOf(report: Report, title: string): Heading {
  const entries = [...report.findings, ...report.records];
  return {
    title,
    verdict: verdictOf(report),
    warnings: report.degradations.map(({ message }) => `! ${message}`),
    statements: report.answer,
    records: report.records.length,
    listRows: entries.length + new Set(entries.map(({ status, section }) => `${status}${section}`)).size,
    reportPath: report.path,
  };
}

/** Draws the whole overlay in at most `canvas.rows` lines. */
export function draw(heading: Heading, state: NavigatorState, previousTop: number, canvas: Canvas): Drawing {
  const { theme } = canvas;
  const width = Math.max(1, canvas.width - FRAME_COLUMNS);
  const { mode, visible, items } = state;
  const footer = [
    ...(items.length > 0 || state.notice ? [statusLine(heading, state, theme)] : []),
    hintLine(hintsFor(state), width, theme),
  ];
  const header = drawHeader(heading, state, { ...canvas, width }).slice(0, Math.max(1, Math.floor(canvas.rows / 5)));
  const room = Math.max(1, canvas.rows - FRAME_ROWS - header.length - footer.length);
  // The height ignores the filters, so that the box stays still while a search is typed.
  const listRows = Math.min(room, Math.max(MIN_LIST_ROWS, Math.min(heading.listRows, MAX_LIST_ROWS)));
  const rows = state.expanded.size > 0 ? Math.min(room, MAX_LIST_ROWS + MIN_LIST_ROWS) : listRows;

  const body = ((): { lines: string[]; maxScroll: number; top?: number } => {
    if (mode.name === "help") return scrolled(drawHelp(heading, state, width, theme), state.scroll, room, "↑↓", theme);
    if (mode.name === "palette") return { lines: drawPalette(mode, room, theme), maxScroll: 0 };
    if (items.length === 0) return scrolled(drawNotes(heading, width, theme), state.scroll, room, "↑↓", theme);
    if (visible.length > 0) return drawList(state, previousTop, { ...canvas, width, rows });
    return {
      lines: [theme.fg("muted", "Nothing to show. x clears the filters; i shows informational records.")],
      maxScroll: 0,
    };
  })();
  const padding = items.length === 0 ? [] : Array<string>(Math.max(0, listRows - body.lines.length)).fill("");
  const position = visible.length > 0 ? `${state.cursor + 1}/${visible.length}` : "";
  const lines = frame(heading.title, position, [header, [...body.lines, ...padding], footer], canvas.width, theme);
  return { lines, top: body.top ?? previousTop, maxScroll: body.maxScroll, pageRows: Math.max(1, listRows - 2) };
}

function drawHeader(
  { verdict, warnings, statements }: Heading,
  state: NavigatorState,
  { width, rows, theme }: Canvas,
): string[] {
  // On a small screen every row goes to the list.
  const isTight = state.canSelect && rows < MAX_LIST_ROWS;
  const full = wrap(verdict, width);
  const lines = (isTight && full.length > 1 ? wrap(verdict.replace(/ \(.*\)$/, ""), width) : full).slice(0, 2);
  if (state.items.length === 0) return lines;
  const [warning] = warnings;
  if (warning)
    lines.push(
      theme.fg(
        "warning",
        oneLine(
          warnings.length > 1 ? `! ${warnings.length} warnings (? lists them): ${warning.slice(2)}` : warning,
          2 * width,
        ),
      ),
    );
  // In a list of findings the statements are asides, and the help page has them. Elsewhere they are the answer.
  if (!state.canSelect)
    lines.push(
      ...statements
        .flatMap((line) => wrap(line, width))
        .slice(0, 3)
        .map((line) => theme.fg("muted", line)),
    );
  else if (statements[0] && !isTight) lines.push(theme.fg("muted", oneLine(statements[0], 2 * width)));
  return lines;
}

function drawNotes({ warnings, statements, reportPath }: Heading, width: number, theme: Palette): string[] {
  return [
    ...warnings.flatMap((line) => wrap(line, width)).map((line) => theme.fg("warning", line)),
    ...statements.flatMap((line) => wrap(line, width)),
    ...wrap(`Complete report: ${reportPath}`, width).map((line) => theme.fg("muted", line)),
  ];
}

function drawHelp(heading: Heading, { canSelect }: NavigatorState, width: number, theme: Palette): string[] {
  const keys = canSelect ? KEYS.toSpliced(2, 0, ...SELECTION_KEYS) : KEYS;
  return [
    ...keys.map(([key = "", meaning]) => theme.fg("accent", key.padEnd(12)) + meaning),
    "",
    ...drawNotes(heading, width, theme),
  ];
}

function drawPalette({ actions, cursor }: Extract<Mode, { name: "palette" }>, rows: number, theme: Palette): string[] {
  const columns = Math.max(...actions.map(({ label }) => label.length)) + 2;
  const lines = actions.map(({ label, call }, index) => {
    const name = index === cursor ? theme.fg("accent", `› ${label.padEnd(columns)}`) : `  ${label.padEnd(columns)}`;
    return name + theme.fg("muted", oneLine(describeCall(call)));
  });
  const start = Math.max(0, cursor + 2 - rows);
  return [theme.bold("Actions (none changes a file)"), ...lines].slice(start, start + rows);
}

function statusLine({ records }: Heading, state: NavigatorState, theme: Palette): string {
  const { query, section, severity, showRecords } = state.filters;
  if (state.notice) return theme.fg("warning", oneLine(state.notice));
  if (state.mode.name === "search")
    return `${theme.fg("accent", "/")}${oneLine(query)}▏ ${theme.fg("muted", countOf(state.visible.length, "match", "matches"))}`;
  const filters = oneLine(joinParts([query && `/${query}`, section, severity], " · "));
  const parts = [
    state.canSelect && `${state.selected.size} selected`,
    state.canSelect &&
      (state.fullDetail
        ? theme.fg("warning", "[x] full JSON: uses far more model context")
        : theme.fg("muted", "[ ] full JSON")),
    filters && theme.fg("accent", filters),
    records > 0 && theme.fg("muted", `${records} informational${showRecords ? "" : " hidden (i)"}`),
  ];
  return joinParts(parts, theme.fg("dim", " · "));
}

function hintsFor({ mode, canSelect, items }: NavigatorState): string[] {
  if (mode.name === "search") return ["↑↓ move", "enter keep", "esc cancel"];
  if (mode.name === "palette") return ["↑↓ move", "enter run", "esc back"];
  if (mode.name === "help") return ["↑↓ scroll", "esc back"];
  if (items.length === 0) return ["o optional analyses", "q close", "? help"];
  const selecting = canSelect ? ["s select", "e prompt"] : [];
  return [
    "enter open",
    ...selecting,
    "/ search",
    "p actions",
    "q close",
    "t trace",
    "f section",
    "v severity",
    "o optional analyses",
    "? help",
  ];
}
