import type { Theme } from "@earendil-works/pi-coding-agent";
import {
  type OverlayOptions,
  sliceByColumn,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { oneLine } from "pi-workbench-core/host";

export type Palette = Pick<Theme, "fg" | "bg" | "bold">;

export const OVERLAY: OverlayOptions = { anchor: "center", width: "90%", maxHeight: "95%" };

/** The columns that the frame takes. */
export const FRAME_COLUMNS = 4;

export function overlayRows(terminalRows: number): number {
  return Math.floor(terminalRows * 0.95);
}

/** Cuts or pads styled text to exactly `width` columns. */
export function fit(line: string, width: number): string {
  return truncateToWidth(line, Math.max(0, width), "…", true);
}

/** Wraps text that came from outside, after making it safe. */
export function wrap(text: string, width: number): string[] {
  return wrapTextWithAnsi(oneLine(text), Math.max(2, width));
}

/** Shortens plain text from the left, so that a path keeps its file name. */
export function keepEnd(text: string, width: number): string {
  const excess = visibleWidth(text) - width;
  if (excess <= 0) return text;
  const tail = sliceByColumn(text, excess + 1, width, true);
  return `…${tail.slice(Math.max(0, tail.indexOf("/")))}`;
}

/** As many of the hints as fit on one line. The last is always kept. */
export function hintLine(hints: readonly string[], width: number, theme: Palette): string {
  const kept = [...hints];
  while (kept.length > 1 && visibleWidth(kept.join("  ")) > width) kept.splice(-2, 1);
  return kept
    .map((hint) =>
      hint.replace(/^(\S+)(.*)$/, (_all, key, label) => theme.fg("accent", key) + theme.fg("muted", label)),
    )
    .join("  ");
}

/** Draws a box around `sections`, with a rule between them. */
export function frame(
  title: string,
  corner: string,
  sections: readonly (readonly string[])[],
  width: number,
  theme: Palette,
): string[] {
  const inner = Math.max(1, width - FRAME_COLUMNS);
  const edge = (text: string): string => theme.fg("border", text);
  const tail = corner && ` ${corner} `;
  const heading = truncateToWidth(` ${oneLine(title)} `, Math.max(0, inner - visibleWidth(tail)), "… ");
  const filler = "─".repeat(Math.max(0, inner - visibleWidth(heading + tail)));
  const rule = "─".repeat(inner + 2);
  const lines = [
    edge("╭─") + theme.bold(theme.fg("accent", heading)) + edge(filler) + theme.fg("muted", tail) + edge("─╮"),
    ...sections.flatMap((section, index) => [
      ...(index > 0 ? [edge(`├${rule}┤`)] : []),
      ...section.map((line) => `${edge("│")} ${fit(line, inner)} ${edge("│")}`),
    ]),
    edge(`╰${rule}╯`),
  ];
  // Only in an absurdly narrow terminal can the frame alone be too wide.
  return width < 30 ? lines.map((line) => fit(line, width)) : lines;
}

/** The part of `lines` that fits, with a last line that says what does not. */
export function scrolled(
  lines: readonly string[],
  scroll: number,
  rows: number,
  keys: string,
  theme: Palette,
): { lines: string[]; maxScroll: number } {
  if (lines.length <= rows) return { lines: [...lines], maxScroll: 0 };
  if (rows < 1) return { lines: [], maxScroll: 0 };
  const maxScroll = lines.length - (rows - 1);
  const start = Math.min(scroll, maxScroll);
  const where = [start > 0 && `↑ ${start} more`, start < maxScroll && `↓ ${maxScroll - start} more`]
    .filter(Boolean)
    .join("  ");
  return {
    lines: [...lines.slice(start, start + rows - 1), theme.fg("warning", `${where} (${keys} to scroll)`)],
    maxScroll,
  };
}
