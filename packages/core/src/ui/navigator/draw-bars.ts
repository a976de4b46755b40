import { type Input, visibleWidth } from "@earendil-works/pi-tui";
import { countOf, oneLine } from "../../host/text.ts";
import { type Colours, type Hint, paint, wrap } from "../frame.ts";
import type { NavigatorState } from "./state.ts";

const PROMPT = "> ";
const HINTS = {
  search: Object.entries({ "↑↓": "move", enter: "keep", esc: "cancel" }),
  menu: Object.entries({ "↑↓": "move", enter: "run", esc: "back" }),
  help: Object.entries({ "↑↓": "scroll", esc: "back" }),
};

/** The lines above the list. On a small screen they give way to the findings; the help page has them in full. */
export function drawHeader(state: NavigatorState, width: number, isSmall: boolean, theme: Colours): string[] {
  const { headline, shortHeadline = headline, warnings, statements, items } = state.list;
  const hasFindings = state.findingCount > 0;
  const isTight = isSmall && hasFindings;
  const lines = wrap(isTight && headline.length > width ? shortHeadline : headline, width, theme).slice(0, 2);
  if (items.length === 0) return lines;
  const count = warnings.length > 1 ? `${warnings.length} warnings (? lists them): ` : "";
  if (warnings[0]) lines.push(theme.fg("warning", `! ${count}${oneLine(warnings[0], 2 * width)}`));
  // Beside findings, the statements matter little. Elsewhere they are the answer.
  const room = hasFindings ? Number(!isTight) : 3;
  const said = statements.slice(0, room).flatMap((text) => wrap({ text, colour: "muted" }, width, theme));
  return [...lines, ...said.slice(0, room)];
}

export function searchLine(search: Input, matches: number, width: number, theme: Colours): string {
  const count = ` ${countOf(matches, "match", "matches")}`;
  // One column for the slash, and one for the cursor.
  const columns = Math.min(visibleWidth(search.getValue()) + 1, Math.max(2, width - count.length - 1));
  // Pi's input draws a prompt of its own, which older hosts cannot leave out.
  const [field = ""] = search.render(columns + PROMPT.length);
  return theme.fg("accent", "/") + field.slice(PROMPT.length) + theme.fg("muted", count);
}

export function statusLine(state: NavigatorState, theme: Colours): string {
  if (state.notice) return theme.fg("warning", oneLine(state.notice));
  const { list, findingCount } = state;
  const { query, group, severity, showAsides } = state.filters;
  const filters = [query && `/${query}`, group, severity].filter(Boolean).join(" · ");
  const asides = list.items.length - findingCount;
  const parts = [
    findingCount > 0 && `${state.selected.size} selected`,
    findingCount > 0 && list.status && paint(list.status(), theme),
    filters && theme.fg("accent", oneLine(filters)),
    asides > 0 && theme.fg("muted", `${asides} ${list.asides.adjective}${showAsides ? "" : " hidden (i)"}`),
  ];
  return parts.filter(Boolean).join(theme.fg("dim", " · "));
}

export function hintsFor({ mode, list }: NavigatorState): readonly Hint[] {
  return mode.name === "list" ? [...list.hints, ["?", "help"]] : HINTS[mode.name];
}
