import { oneLine } from "../../host/text.ts";
import { type Canvas, type Hint, type Line, wrap } from "../frame.ts";
import type { Menu } from "./list.ts";
import type { NavigatorState } from "./state.ts";

export function drawNotes({ list }: NavigatorState, { width, theme }: Canvas): string[] {
  const lines: Line[] = [
    ...(list.overview ?? []).map(({ label, counts }) => `${label}: ${counts.join(", ")}`),
    ...list.warnings.map((warning): Line => ({ text: `! ${warning}`, colour: "warning" })),
    ...list.statements,
    { text: list.footnote, colour: "muted" },
  ];
  return lines.flatMap((line) => wrap(line, width, theme));
}

export function drawHelp(state: NavigatorState, canvas: Canvas): string[] {
  const { commands, asides } = state.list;
  const helpOf = (needsFindings: boolean): Hint[] =>
    commands.flatMap((command) => (command.help && !!command.needsFindings === needsFindings ? [command.help] : []));
  const select: Hint = ["s A c", "select, select all that are visible, clear the selection"];
  const selecting = state.findingCount > 0 ? [select, ...helpOf(true)] : [];
  const keys: Hint[] = [
    ["↑↓ j k", "move (also PgUp, PgDn, g, G)"],
    ["Enter Space", "expand or collapse; J and K scroll long details"],
    ...selecting,
    ["/", "search; Enter keeps it, Esc cancels it"],
    ["f v x", "next section, next severity, clear the filters"],
    ["i", `show or hide ${asides.plural}`],
    ...helpOf(false),
    ["q Esc", "close"],
  ];
  const rows = keys.map(([key, meaning]) => canvas.theme.fg("accent", key.padEnd(12)) + meaning);
  return [...rows, "", ...drawNotes(state, canvas)];
}

export function drawMenu({ title, choices }: Menu<unknown>, cursor: number, { rows, theme }: Canvas): string[] {
  const columns = Math.max(...choices.map(({ label }) => label.length)) + 2;
  const lines = choices.map(({ label, detail }, index) => {
    const name = oneLine(label).padEnd(columns);
    return (index === cursor ? theme.fg("accent", `› ${name}`) : `  ${name}`) + theme.fg("muted", oneLine(detail));
  });
  const start = Math.max(0, cursor + 2 - rows);
  return [theme.bold(oneLine(title)), ...lines].slice(start, start + rows);
}
