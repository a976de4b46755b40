import type { Component } from "@earendil-works/pi-tui";
import type { Locator } from "../render/locator.ts";
import { overlayRows, type Palette } from "../ui/frame.ts";
import { readKey } from "../ui/keys.ts";
import { type Drawing, draw } from "./draw.ts";
import { type Excerpt, loadExcerpts } from "./excerpts.ts";
import type { Heading } from "./heading.ts";
import { type Exit, press } from "./press.ts";
import type { NavigatorState } from "./state.ts";

interface NavigatorOptions {
  heading: Heading;
  state: NavigatorState;
  locator: Locator;
  theme: Palette;
  screen: { terminal: { rows: number }; requestRender(): void };
  onExit(exit: Exit, state: NavigatorState): void;
}

/** Joins the pure state and the drawing to Pi's terminal, and reads source for expanded entries. */
export function createNavigator({
  heading,
  state: initial,
  locator,
  theme,
  screen,
  onExit,
}: NavigatorOptions): Component {
  let state = initial;
  let last: Omit<Drawing, "lines"> = { top: 0, pageRows: 10, maxScroll: 0 };
  const excerpts = new Map<string, Excerpt[]>();
  const readSources = async (): Promise<void> => {
    for (const { key, entry } of state.items.filter(
      (item) => state.expanded.has(item.key) && !excerpts.has(item.key),
    )) {
      excerpts.set(key, await loadExcerpts(entry, locator).catch(() => []));
      screen.requestRender();
    }
  };
  void readSources();
  return {
    capturesViewportInput: true,
    render(width) {
      const drawing = draw(heading, state, last.top, {
        width,
        rows: overlayRows(screen.terminal.rows),
        theme,
        excerpts,
      });
      last = drawing;
      return drawing.lines;
    },
    handleInput(data) {
      const { expanded } = state;
      const transition = press(state, readKey(data), last);
      state = transition.state;
      if (transition.exit) return onExit(transition.exit, state);
      if (state.expanded !== expanded) void readSources();
      screen.requestRender();
    },
    // The highlighted source holds the colours of the theme that it was read in.
    invalidate() {
      excerpts.clear();
      void readSources();
    },
  };
}
