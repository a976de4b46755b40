import { createColorPalette, type ParseToken, parseAnsiSequences } from "ansi-sequence-parser";

interface Cell {
  x: number;
  y: number;
}

const CELL = { width: 8.4, height: 18 };
const MARGIN = 12;
const BASELINE = 13.5;
const BACKGROUND = "#18181e";
const FOREGROUND = "#d4d4d4";
const PALETTE = createColorPalette();

/** Draws the rows from `first` up to `end` of a captured screen, each of whose characters is one cell wide. */
export function svgOf(screen: string, columns: number, first: number, end: number): string {
  const shapes: string[] = [];
  const cell: Cell = { x: 0, y: -first };
  // A colour holds across lines, so the rows above `first` are read too.
  for (const token of parseAnsiSequences(screen)) {
    for (const [index, text] of token.value.split("\n").entries()) {
      if (index > 0) Object.assign(cell, { x: 0, y: cell.y + 1 });
      if (text && cell.y >= 0 && cell.y < end - first) shapes.push(draw(text, token, cell));
      cell.x += text.length;
    }
  }
  const width = columns * CELL.width + 2 * MARGIN;
  const height = (end - first) * CELL.height + 2 * MARGIN;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>Pi in a terminal</title>
<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>
<g transform="translate(${MARGIN} ${MARGIN})" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" shape-rendering="crispEdges">
${shapes.filter(Boolean).join("\n")}
</g>
</svg>
`;
}

function draw(text: string, { foreground, background, decorations }: ParseToken, { x, y }: Cell): string {
  const colours = [foreground && PALETTE.value(foreground), background && PALETTE.value(background)];
  const [ink, paper] = decorations.has("reverse") ? [colours[1] ?? BACKGROUND, colours[0] ?? FOREGROUND] : colours;
  const at = (cells: number): string => (cells * CELL.width).toFixed(1);
  const top = y * CELL.height;
  const box =
    paper && `<rect x="${at(x)}" y="${top}" width="${at(text.length)}" height="${CELL.height}" fill="${paper}"/>`;
  const words = text.trim();
  if (!words) return box ?? "";
  const place = `x="${at(x + text.indexOf(words))}" y="${top + BASELINE}" textLength="${at(words.length)}"`;
  const weight = decorations.has("bold") ? ' font-weight="bold"' : "";
  const escaped = words.replaceAll(" ", "\u00A0").replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return `${box ?? ""}<text ${place} fill="${ink ?? FOREGROUND}"${weight}>${escaped}</text>`;
}
