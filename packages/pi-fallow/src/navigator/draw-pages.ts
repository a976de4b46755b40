import { oneLine } from "pi-workbench-core/host";
import { describeCall } from "../commands/request.ts";
import { type Palette, wrap } from "../ui/frame.ts";
import type { Heading } from "./heading.ts";
import type { Mode, NavigatorState } from "./state.ts";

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

export function drawNotes({ warnings, statements, reportPath }: Heading, width: number, theme: Palette): string[] {
  return [
    ...warnings.flatMap((line) => wrap(`! ${line}`, width)).map((line) => theme.fg("warning", line)),
    ...statements.flatMap((line) => wrap(line, width)),
    ...wrap(`Complete report: ${reportPath}`, width).map((line) => theme.fg("muted", line)),
  ];
}

export function drawHelp(heading: Heading, { canSelect }: NavigatorState, width: number, theme: Palette): string[] {
  const keys = canSelect ? KEYS.toSpliced(2, 0, ...SELECTION_KEYS) : KEYS;
  return [
    ...keys.map(([key = "", meaning]) => theme.fg("accent", key.padEnd(12)) + meaning),
    "",
    ...drawNotes(heading, width, theme),
  ];
}

export function drawPalette(
  { actions, cursor }: Extract<Mode, { name: "palette" }>,
  rows: number,
  theme: Palette,
): string[] {
  const columns = Math.max(...actions.map(({ label }) => label.length)) + 2;
  const lines = actions.map(({ label, call }, index) => {
    const name = index === cursor ? theme.fg("accent", `› ${label.padEnd(columns)}`) : `  ${label.padEnd(columns)}`;
    return name + theme.fg("muted", oneLine(describeCall(call)));
  });
  const start = Math.max(0, cursor + 2 - rows);
  return [theme.bold("Actions (none changes a file)"), ...lines].slice(start, start + rows);
}
