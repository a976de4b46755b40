import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { FRAME_COLUMNS, frame, hintLine, type Line, OVERLAY, overlayRows, scrolled, wrap } from "./frame.ts";
import { clamp, isCloseKey, readKey, stepOf } from "./keys.ts";

export interface Dialog<Choice extends string> {
  title: string;
  lines: readonly Line[];
  /** The cursor starts on the first, so that one should be harmless. */
  choices: readonly Choice[];
}

// Borders, a rule and the hints.
const CHROME_ROWS = 4;
const PAGES: Readonly<Record<string, number>> = { J: 1, pageDown: 1, K: -1, pageUp: -1 };
const HINTS = Object.entries({ "↑↓": "move", enter: "choose", esc: "back" });

/** Shows text above a menu. Unlike Pi's own dialogs it scrolls, so a long preview can be read whole on a small screen. */
export function choose<Choice extends string>(
  ctx: Pick<ExtensionContext, "ui">,
  { title, lines, choices }: Dialog<Choice>,
): Promise<Choice | undefined> {
  let cursor = 0;
  let scroll = 0;
  let maxScroll = 0;
  return ctx.ui.custom<Choice | undefined>(
    (tui, theme, keybindings, done) => {
      const textRows = (): number => Math.max(2, overlayRows(tui.terminal.rows) - CHROME_ROWS - choices.length);
      return {
        capturesViewportInput: true,
        invalidate: () => {},
        render: (outerWidth) => {
          const width = outerWidth - FRAME_COLUMNS;
          const text = lines.flatMap((line) => wrap(line, width, theme));
          const view = scrolled(text, scroll, "J/K", { width, rows: textRows(), theme });
          maxScroll = view.maxScroll;
          const menu = choices.map((choice, index) =>
            index === cursor ? theme.fg("accent", `› ${choice}`) : `  ${choice}`,
          );
          menu.push(hintLine(HINTS, width, theme));
          return frame({ title, sections: [view.lines, menu] }, outerWidth, theme);
        },
        handleInput: (data) => {
          const key = readKey(data, keybindings);
          const pages = PAGES[key];
          if (isCloseKey(key)) done(undefined);
          else if (key === "confirm") done(choices[cursor]);
          else if (pages) scroll = clamp(scroll + pages * (textRows() - 1), maxScroll);
          else cursor = clamp(cursor + stepOf(key, 1), choices.length - 1);
          tui.requestRender();
        },
      };
    },
    { overlay: true, overlayOptions: OVERLAY },
  );
}
