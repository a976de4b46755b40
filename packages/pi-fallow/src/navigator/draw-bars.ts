import { countOf, oneLine } from "pi-workbench-core/host";
import { joinParts } from "../reports/json.ts";
import { type Palette, wrap } from "../ui/frame.ts";
import type { Heading } from "./heading.ts";
import type { NavigatorState } from "./state.ts";

/** The lines above the list. On a small screen they give way to the findings; the help page has them in full. */
export function drawHeader(
  heading: Heading,
  state: NavigatorState,
  width: number,
  isSmall: boolean,
  theme: Palette,
): string[] {
  const { verdict, warnings, statements } = heading;
  const isTight = isSmall && state.canSelect;
  const headline = isTight && verdict.length > width ? verdict.replace(/ \(.*\)$/, "") : verdict;
  const lines = wrap(headline, width).slice(0, 2);
  if (state.items.length === 0) return lines;
  const count = warnings.length > 1 ? `${warnings.length} warnings (? lists them): ` : "";
  if (warnings[0]) lines.push(theme.fg("warning", `! ${count}${oneLine(warnings[0], 2 * width)}`));
  // Beside findings, the statements are asides. Elsewhere they are the answer.
  const room = state.canSelect ? Number(!isTight) : 3;
  const said = statements.slice(0, room).flatMap((line) => wrap(line, width));
  return [...lines, ...said.slice(0, room).map((line) => theme.fg("muted", line))];
}

export function statusLine({ records }: Heading, state: NavigatorState, theme: Palette): string {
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

export function hintsFor({ mode, canSelect, items }: NavigatorState): string[] {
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
