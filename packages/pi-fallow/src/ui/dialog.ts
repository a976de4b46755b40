import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { FRAME_COLUMNS, frame, hintLine, OVERLAY, overlayRows, scrolled, wrap } from "./frame.ts";
import { clamp, isCloseKey, keyId, readKey, stepOf } from "./keys.ts";

interface Dialog<Choice extends string> {
  title: string;
  /** A line that starts with `!` is drawn as a warning. */
  lines: readonly string[];
  /** The cursor starts on the first, so that one should be harmless. */
  choices: readonly Choice[];
}

// Borders, a rule and the hints.
const CHROME_ROWS = 4;

/** Shows text above a menu. Unlike Pi's own dialogs it scrolls, so a long preview can be read whole on a small screen. */
export function choose<Choice extends string>(
  ctx: ExtensionContext,
  { title, lines, choices }: Dialog<Choice>,
): Promise<Choice | undefined> {
  return ctx.ui.custom<Choice | undefined>(
    (tui, theme, _keys, done) => {
      let [cursor, scroll, maxScroll] = [0, 0, 0];
      const textRows = (): number => Math.max(2, overlayRows(tui.terminal.rows) - CHROME_ROWS - choices.length);
      return {
        capturesViewportInput: true,
        invalidate: () => {},
        render: (width) => {
          const inner = width - FRAME_COLUMNS;
          const text = lines.flatMap((line) =>
            line.startsWith("!") ? wrap(line, inner).map((part) => theme.fg("warning", part)) : wrap(line, inner),
          );
          const view = scrolled(text, scroll, textRows(), "J/K", theme);
          maxScroll = view.maxScroll;
          const menu = choices.map((choice, index) =>
            index === cursor ? theme.fg("accent", `› ${choice}`) : `  ${choice}`,
          );
          return frame(
            title,
            "",
            [view.lines, [...menu, hintLine(["↑↓ move", "enter choose", "esc back"], inner, theme)]],
            width,
            theme,
          );
        },
        handleInput: (data) => {
          const id = keyId(readKey(data));
          const pages = { J: 1, "<pageDown>": 1, K: -1, "<pageUp>": -1 }[id];
          if (isCloseKey(id)) done(undefined);
          else if (id === "<enter>") done(choices[cursor]);
          else if (pages) scroll = clamp(scroll + pages * (textRows() - 1), maxScroll);
          else cursor = clamp(cursor + (stepOf(id, 1) ?? 0), choices.length - 1);
          tui.requestRender();
        },
      };
    },
    { overlay: true, overlayOptions: OVERLAY },
  );
}
