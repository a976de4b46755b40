import { countOf, oneLine } from "pi-workbench-core/host";
import { type Canvas, fit, keepEnd, wrap } from "pi-workbench-core/ui";
import { joinParts } from "../reports/json.ts";
import type { Entry } from "../reports/model.ts";
import type { Excerpt } from "./excerpts.ts";

const SIDE_BY_SIDE_COLUMNS = 120;

/** What an expanded entry shows. `excerpts` is undefined while the source is being read. */
export function drawDetails(entry: Entry, excerpts: readonly Excerpt[] | undefined, canvas: Canvas): string[] {
  const { width, rows, theme } = canvas;
  const summary = joinParts([entry.subject, entry.note], " · ");
  // The entry's own row has room for a short summary.
  const lead = summary.length > width / 3 && rows > 5 ? wrap(summary, width, theme) : [];
  const text = entry.evidence ? wrap(entry.evidence, width, theme) : [];
  if (entry.action) text.push(...wrap({ text: `→ ${entry.action}`, colour: "success" }, width, theme));
  if (entry.doubt)
    text.push(...wrap({ text: `${entry.doubt.why} ${entry.doubt.settle}`, colour: "muted" }, width, theme));
  if (!excerpts) return [...lead, theme.fg("dim", "Reading the source…"), ...text];
  const rest = entry.places.length - excerpts.length;
  const more = rest > 0 ? [theme.fg("muted", `… and ${countOf(rest, "more place")}`)] : [];
  const room = rows - lead.length - text.length - more.length;
  const source = { chain, copies, none: plain }[entry.relation ?? "none"](excerpts, { ...canvas, rows: room });
  return [...lead, ...source, ...more, ...text];
}

// Where rows are short, the lines around the finding give way, and never the finding's own line.
function plain(excerpts: readonly Excerpt[], canvas: Canvas): string[] {
  const maxLines = Math.max(1, canvas.rows - 1);
  return excerpts.flatMap((excerpt) => {
    const focus = excerpt.lines.findIndex((line) => line.isFocus);
    if (focus < 0) return block(excerpt, canvas, { maxLines });
    const start = Math.max(0, focus - Math.floor((maxLines - 1) / 2));
    return block({ ...excerpt, lines: excerpt.lines.slice(start, start + maxLines) }, canvas);
  });
}

function chain(excerpts: readonly Excerpt[], canvas: Canvas): string[] {
  const { width, theme } = canvas;
  const start = oneLine(excerpts[0]?.place.path ?? "");
  return [
    ...excerpts.flatMap((excerpt, index) => block(excerpt, canvas, { prefix: index === 0 ? "  " : "→ " })),
    theme.fg("accent", `→ ${keepEnd(start, width - 22)}`) + theme.fg("muted", " (back to the start)"),
  ];
}

function copies(excerpts: readonly Excerpt[], canvas: Canvas): string[] {
  const { width, rows } = canvas;
  // However short the screen, the first two copies are both on it.
  if (width < SIDE_BY_SIDE_COLUMNS) {
    const maxLines = Math.max(2, Math.floor((rows - Number(excerpts.length > 2)) / 2) - 1);
    return excerpts.flatMap((excerpt) => block(excerpt, canvas, { maxLines }));
  }
  const half = Math.floor((width - 3) / 2);
  const blocks = excerpts.map((excerpt) =>
    block(excerpt, { ...canvas, width: half }, { maxLines: Math.max(2, rows - 2) }),
  );
  return blocks.flatMap((left, index) => {
    if (index % 2 === 1) return [];
    const right = blocks[index + 1] ?? [];
    return Array.from(
      { length: Math.max(left.length, right.length) },
      (_, row) => `${fit(left[row] ?? "", half)}   ${right[row] ?? ""}`,
    );
  });
}

function block(
  { place, lines, omitted }: Excerpt,
  { width, theme }: Canvas,
  { prefix = "", maxLines = lines.length } = {},
): string[] {
  const shown = lines.slice(0, maxLines);
  const hidden = omitted + lines.length - shown.length;
  const isUnread = lines.length === 0 && place.line;
  const remark = hidden > 0 ? ` (+${hidden} lines)` : "";
  const suffix = isUnread ? " (changed since the analysis, or unreadable)" : remark;
  const range = joinParts([place.line?.toString(), place.line && place.endLine?.toString()], "-");
  const label = oneLine(joinParts([place.path, range], ":"));
  const gutter = Math.max(...shown.map(({ anchor }) => anchor.length));
  return [
    theme.fg("accent", prefix + keepEnd(label, Math.max(20, width - prefix.length - suffix.length))) +
      theme.fg("muted", suffix),
    ...shown.map(({ anchor, code, isFocus }) => {
      const margin = `${anchor.padStart(gutter)}${isFocus ? "▶" : "│"}`;
      return `${" ".repeat(prefix.length)}${theme.fg(isFocus ? "accent" : "dim", margin)} ${code}`;
    }),
  ];
}
