import { getLanguageFromPath, highlightCode } from "@earendil-works/pi-coding-agent";
import { anchorFor } from "pi-workbench-core/anchors";
import { oneLine } from "pi-workbench-core/host";
import type { Locator } from "../render/locator.ts";
import type { Entry, Place } from "../reports/model.ts";

export interface Excerpt {
  place: Place;
  /** Empty when the file cannot be read, or has changed since the analysis. */
  lines: { anchor: string; code: string; isFocus: boolean }[];
  /** Lines of the place's range that are not shown. */
  omitted: number;
}

const MAX_PLACES = 12;
const MAX_RANGE_LINES = 24;
const MAX_COLUMNS = 300;

/** The highlighted source of an entry's places. */
export async function loadExcerpts({ places, relation }: Entry, locator: Locator): Promise<Excerpt[]> {
  // Several places share the screen, so each gets only its own line.
  const around = places.length > 1 ? { before: 0, after: 0 } : { before: 2, after: 5 };
  const shown = relation === "chain" ? places : places.slice(0, MAX_PLACES);
  return Promise.all(
    shown.map(async (place) => {
      const source = (await locator.source(place.path))?.lines ?? [];
      const { line = 1, endLine } = place;
      const first = endLine ? line : Math.max(1, line - around.before);
      const last = endLine ? Math.min(endLine, line + MAX_RANGE_LINES - 1) : line + around.after;
      const texts = source.slice(first - 1, last);
      const highlighted = highlightCode(dedent(texts).join("\n"), getLanguageFromPath(place.path));
      const lines = texts.map((text, index) => ({
        anchor: anchorFor(first + index, text),
        code: highlighted[index] ?? "",
        isFocus: !endLine && first + index === place.line,
      }));
      return { place, lines, omitted: (endLine ?? last) - last };
    }),
  );
}

/** Safe for the terminal, and without the indentation that all of the lines share. */
function dedent(texts: string[]): string[] {
  const lines = texts.map((text) => oneLine(text.slice(0, MAX_COLUMNS).replaceAll("\t", "  ")));
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent));
}
