import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Component, type Focusable, Input } from "@earendil-works/pi-tui";
import { oneLine } from "../../host/text.ts";
import { type Colours, OVERLAY, overlayRows } from "../frame.ts";
import { characterOf, type Keybindings, readKey, stepOf } from "../keys.ts";
import { type Drawing, draw } from "./draw.ts";
import type { DrawDetails, Item } from "./list.ts";
import { press } from "./press.ts";
import { moved, type NavigatorState, withFilters } from "./state.ts";

/** How the navigator closed. Passing `state` back opens it as it was. */
export interface Closed<Value, Result> {
  /** Undefined when the user just left. */
  result?: Result;
  state: NavigatorState<Value, Result>;
}

interface Host<Value, Result> {
  screen: { terminal: { rows: number }; requestRender(): void };
  theme: Colours;
  keybindings: Keybindings;
  done(closed: Closed<Value, Result>): void;
}

const PASTE_MARKS = /\p{Cc}\[20[01]~/u;

/** Shows a list of findings in an overlay, until the user leaves or a command closes it. It needs a terminal. */
export function navigate<Value, Result>(
  ctx: Pick<ExtensionContext, "ui">,
  state: NavigatorState<Value, Result>,
): Promise<Closed<Value, Result> | undefined> {
  return ctx.ui.custom(
    (screen, theme, keybindings, done) => createNavigator(state, { screen, theme, keybindings, done }),
    { overlay: true, overlayOptions: OVERLAY },
  );
}

/** Joins the pure state and the drawing to Pi's terminal. */
export function createNavigator<Value, Result>(
  initial: NavigatorState<Value, Result>,
  { screen, theme, keybindings, done }: Host<Value, Result>,
): Component & Focusable {
  let state = initial;
  let last: Drawing = { lines: [], top: 0, pageRows: 10, maxScroll: 0 };
  let search = new Input();
  const details = new Map<string, DrawDetails>();

  const detailsOf = ({ key, value }: Item<Value>): DrawDetails => {
    const known = details.get(key) ?? state.list.details(value, () => screen.requestRender());
    details.set(key, known);
    return known;
  };

  const type = (data: string): NavigatorState<Value, Result> => {
    // A letter is text here, even one that the user has bound to a move.
    const key = characterOf(data) ? "" : readKey(data, keybindings);
    const step = stepOf(key, last.pageRows);
    if (step) return moved(state, step);
    if (key === "confirm") return { ...state, mode: { name: "list" } };
    if (key === "cancel") return withFilters({ ...state, mode: { name: "list" } }, { query: "" });
    // The input would keep the control characters in pasted text, and draw them.
    const [, pasted] = data.split(PASTE_MARKS);
    search.handleInput(pasted === undefined ? data : oneLine(pasted.replace(/\p{Cc}+/gu, " ")));
    return withFilters(state, { query: search.getValue() });
  };

  return {
    capturesViewportInput: true,
    focused: false,
    render(width) {
      search.focused = this.focused;
      const canvas = { width, rows: overlayRows(screen.terminal.rows), theme };
      last = draw(state, search, { ...canvas, previousTop: last.top, detailsOf });
      return last.lines;
    },
    handleInput(data) {
      state = { ...state, notice: undefined };
      if (state.mode.name === "search") {
        state = type(data);
        return screen.requestRender();
      }
      const transition = press(state, readKey(data, keybindings), last);
      // A fold that was just opened goes to the top, so that its members are in sight.
      if (transition.state.filters.unfolded.size > state.filters.unfolded.size) last = { ...last, top: state.cursor };
      state = transition.state;
      if (transition.exit) return done({ ...transition.exit, state });
      if (state.mode.name === "search") {
        search = new Input();
        search.handleInput(state.filters.query);
      }
      screen.requestRender();
    },
    // What was drawn holds the colours of the old theme.
    invalidate: () => details.clear(),
  };
}
