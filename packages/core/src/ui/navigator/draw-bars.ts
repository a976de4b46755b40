import { type Input, visibleWidth } from "@earendil-works/pi-tui";
import { countOf, oneLine } from "../../host/text.ts";
import { type Colours, type Hint, paint, wrap } from "../frame.ts";
import type { Tally } from "./list.ts";
import type { NavigatorState } from "./state.ts";

interface HeaderShape {
  width: number;
  isSmall: boolean;
  withOverview: boolean;
}

const PROMPT = "> ";
const LABEL_COLUMNS = 12;
const HINTS = {
  search: Object.entries({ "↑↓": "move", enter: "keep", esc: "cancel" }),
  menu: Object.entries({ "↑↓": "move", enter: "run", esc: "back" }),
  help: Object.entries({ "↑↓": "scroll", esc: "back" }),
};

/** The lines above the list. On a small screen they give way to the findings; the help page has them in full. */
export function drawHeader(
  state: NavigatorState,
  { width, isSmall, withOverview }: HeaderShape,
  theme: Colours,
): string[] {
  const { headline, shortHeadline = headline, warnings, statements, items } = state.list;
  const hasFindings = state.findingCount > 0;
  const isTight = isSmall && hasFindings;
  const lines = wrap(isTight && headline.length > width ? shortHeadline : headline, width, theme).slice(0, 2);
  if (items.length === 0) return lines;
  const tallies = withOverview ? (state.list.overview ?? []) : [];
  for (const tally of tallies) lines.push(...drawTally(tally, width, isSmall ? 1 : 2, theme));
  const count = warnings.length > 1 ? `${warnings.length} warnings (? lists them): ` : "";
  if (warnings[0]) lines.push(theme.fg("warning", `! ${count}${oneLine(warnings[0], 2 * width)}`));
  // Beside findings, the statements matter little. Elsewhere they are the answer.
  const room = hasFindings ? Number(!isTight) : 3;
  const said = statements.slice(0, room).flatMap((text) => wrap({ text, colour: "muted" }, width, theme));
  return [...lines, ...said.slice(0, room)];
}

/** As many whole counts as fit in `rows` lines, and how many did not. */
function drawTally({ label, counts }: Tally, width: number, rows: number, theme: Colours): string[] {
  const indent = Math.max(LABEL_COLUMNS, label.length + 1);
  const linesWith = (shown: number): string[] => {
    const rest = shown < counts.length ? [`+${counts.length - shown} more (?)`] : [];
    return wrap([...counts.slice(0, shown), ...rest].join(" · "), width - indent, theme);
  };
  let shown = counts.length;
  while (shown > 1 && linesWith(shown).length > rows) shown--;
  const lines = linesWith(shown).slice(0, rows);
  return lines.map((line, row) => theme.fg("accent", (row === 0 ? oneLine(label) : "").padEnd(indent)) + line);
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
  const { list, findingCount, asideCount: asides } = state;
  const { query, group, severity, showAsides } = state.filters;
  const filters = [query && `/${query}`, group, severity].filter(Boolean).join(" · ");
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
