import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import {
  type OverlayOptions,
  sliceByColumn,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { oneLine } from "../host/text.ts";

export type Colours = Pick<Theme, "fg" | "bg" | "bold">;

/** A line of text that may come from outside. It is made safe when it is drawn. */
export type Line = string | { text: string; colour: ThemeColor };

/** The room that something is drawn in. */
export interface Canvas {
  width: number;
  rows: number;
  theme: Colours;
}

export interface Scrolled {
  lines: string[];
  maxScroll: number;
}

// A narrow terminal has no columns to spare for a margin.
export const OVERLAY: OverlayOptions = { anchor: "center", width: "90%", minWidth: 100, maxHeight: "95%" };

/** The columns that the frame takes. */
export const FRAME_COLUMNS = 4;

export function overlayRows(terminalRows: number): number {
  return Math.floor(terminalRows * 0.95);
}

export function textOf(line: Line): string {
  return typeof line === "string" ? line : line.text;
}

export function paint(line: Line, theme: Colours): string {
  return typeof line === "string" ? oneLine(line) : theme.fg(line.colour, oneLine(line.text));
}

/** Cuts or pads styled text to exactly `width` columns. */
export function fit(line: string, width: number): string {
  return truncateToWidth(line, Math.max(0, width), "…", true);
}

export function wrap(line: Line, width: number, theme: Colours): string[] {
  const parts = wrapTextWithAnsi(oneLine(textOf(line)), Math.max(2, width));
  return typeof line === "string" ? parts : parts.map((part) => theme.fg(line.colour, part));
}

/** Shortens plain text from the left, so that a path keeps its file name. */
export function keepEnd(text: string, width: number): string {
  const excess = visibleWidth(text) - width;
  if (excess <= 0) return text;
  const tail = sliceByColumn(text, excess + 1, width, true);
  return `…${tail.slice(Math.max(0, tail.indexOf("/")))}`;
}

/** A key, and what it does in a word or two. */
export type Hint = readonly [key: string, meaning: string];

/** As many of the hints as fit on one line. The last is always kept. */
export function hintLine(hints: readonly Hint[], width: number, theme: Colours): string {
  const kept = hints.map(([key, meaning]) => theme.fg("accent", key) + theme.fg("muted", ` ${meaning}`));
  while (kept.length > 1 && visibleWidth(kept.join("  ")) > width) kept.splice(-2, 1);
  return kept.join("  ");
}

interface Box {
  title: string;
  /** Shown at the top right. */
  corner?: string;
  sections: readonly (readonly string[])[];
}

/** Draws a box around its sections, with a rule between them. */
export function frame({ title, corner, sections }: Box, width: number, theme: Colours): string[] {
  const inner = Math.max(1, width - FRAME_COLUMNS);
  const edge = (text: string): string => theme.fg("border", text);
  const tail = corner ? ` ${corner} ` : "";
  const heading = truncateToWidth(` ${oneLine(title)} `, Math.max(0, inner - visibleWidth(tail)), "… ");
  const filler = "─".repeat(Math.max(0, inner - visibleWidth(heading + tail)));
  const rule = "─".repeat(inner + 2);
  const lines = [
    edge("╭─") + theme.bold(theme.fg("accent", heading)) + edge(filler) + theme.fg("muted", tail) + edge("─╮"),
  ];
  for (const [index, section] of sections.entries()) {
    if (index > 0) lines.push(edge(`├${rule}┤`));
    lines.push(...section.map((line) => `${edge("│")} ${fit(line, inner)} ${edge("│")}`));
  }
  lines.push(edge(`╰${rule}╯`));
  // Only in an absurdly narrow terminal can the frame alone be too wide.
  return width < 30 ? lines.map((line) => fit(line, width)) : lines;
}

/** The part of `lines` that fits, with a last line that says what does not and which `keys` show it. */
export function scrolled(lines: string[], scroll: number, keys: string, { rows, theme }: Canvas): Scrolled {
  if (lines.length <= rows) return { lines, maxScroll: 0 };
  if (rows < 1) return { lines: [], maxScroll: 0 };
  const maxScroll = lines.length - (rows - 1);
  const start = Math.min(scroll, maxScroll);
  const hidden = [start > 0 && `↑ ${start} more`, start < maxScroll && `↓ ${maxScroll - start} more`];
  const last = theme.fg("warning", `${hidden.filter(Boolean).join("  ")} (${keys} to scroll)`);
  return { lines: [...lines.slice(start, start + rows - 1), last], maxScroll };
}
