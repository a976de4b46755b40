import { initTheme } from "@earendil-works/pi-coding-agent";
import { getKeybindings } from "@earendil-works/pi-tui";
import { createNavigator } from "pi-workbench-core/ui/navigator";
import { vi } from "vitest";
import { listOf } from "../../src/navigator/list.ts";
import { Locator } from "../../src/render/locator.ts";

export const [ENTER, ESC, DOWN, UP, BACKSPACE] = ["\r", "\x1b", "\x1b[B", "\x1b[A", "\x7f"];
const theme = { fg: (_colour, text) => text, bg: (_colour, text) => text, bold: (text) => text };
initTheme("dark");

export function listFor(shown, prompt = { fullDetail: false }, title = "Title") {
  return listOf(shown, { title, locator: new Locator(shown.run, shown.run.root), prompt });
}

/** The real component after these keys, with a redraw after each. */
export function open(state, keys: Iterable<string>, { width = 72, rows = 22 } = {}) {
  const done = vi.fn();
  const screen = { terminal: { rows: Math.ceil(rows / 0.95) }, requestRender: () => {} };
  const navigator = createNavigator(state, { screen, theme, keybindings: getKeybindings(), done });
  for (const key of keys) {
    navigator.render(width);
    navigator.handleInput(key);
  }
  const leave = () => {
    for (const key of [ENTER, "q"].slice(navigator.render(width).join().includes("enter keep") ? 0 : 1))
      navigator.handleInput(key);
    return done.mock.lastCall[0].state;
  };
  return { closed: done.mock.lastCall?.[0], lines: () => navigator.render(width), leave };
}

export function pressed(keys: Iterable<string>, start) {
  const { closed, leave } = open(start, keys);
  const state = closed?.state ?? leave();
  const name = (item) => item.subject || item.place;
  return {
    state,
    exit: closed?.result,
    visible: state.visible.map(name),
    selected: state.list.items.filter((item) => state.selected.has(item.key)).map(name),
  };
}
