import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import { countOf } from "pi-workbench-core/host";
import {
  type Colours,
  clamp,
  FRAME_COLUMNS,
  frame,
  type Hint,
  hintLine,
  isCloseKey,
  type Line,
  OVERLAY,
  overlayRows,
  readKey,
  stepOf,
  wrap,
} from "pi-workbench-core/ui";
import { layOut, type Row } from "./rows.ts";
import type { ScreenAction, ScreenContent, ScreenState } from "./state.ts";

// Two borders and a rule.
const FRAME_ROWS = 3;
const GUTTER_COLUMNS = 2;
const ACTIONS: Record<string, "approve" | "feedback" | "edit"> = {
  confirm: "approve",
  a: "approve",
  f: "feedback",
  e: "edit",
};

const HINTS: Record<ScreenState["page"], Hint[]> = {
  plan: Object.entries({ enter: "approve", c: "comment", f: "feedback", e: "edit", d: "changes", esc: "close" }),
  changes: Object.entries({ enter: "approve", f: "feedback", e: "edit", "↑↓": "scroll", esc: "back" }),
};

export function showPlan(ctx: ExtensionContext, content: ScreenContent, state: ScreenState): Promise<ScreenAction> {
  return ctx.ui.custom<ScreenAction>(
    (tui, theme, keybindings, done) => {
      const screen = new PlanScreen(content, state, theme);
      const component: Component = {
        capturesViewportInput: true,
        invalidate: () => screen.forgetLayout(),
        render: (width) => screen.draw(width, overlayRows(tui.terminal.rows)),
        handleInput: (data) => {
          const action = screen.press(readKey(data, keybindings));
          if (action) done(action);
          else tui.requestRender();
        },
      };
      return component;
    },
    { overlay: true, overlayOptions: OVERLAY },
  );
}

class PlanScreen {
  readonly #content: ScreenContent;
  readonly #state: ScreenState;
  readonly #theme: Colours;
  #rows: Row[] | undefined;
  #width = 60;
  #height = 1;

  constructor(content: ScreenContent, state: ScreenState, theme: Colours) {
    this.#content = content;
    this.#state = state;
    this.#theme = theme;
  }

  forgetLayout(): void {
    this.#rows = undefined;
  }

  press(key: string): ScreenAction | undefined {
    const state = this.#state;
    const isOnPlan = state.page === "plan";
    const passage = this.#layout()[state.cursor]?.passage;
    const kind = ACTIONS[key];
    state.problem = undefined;
    if (kind) return { kind };
    if (key === "c" && passage) return { kind: "comment", passage: passage.markdown };
    if (isCloseKey(key) && isOnPlan) return { kind: "close" };
    if (key === "d" || isCloseKey(key)) this.#turnTo(isOnPlan ? "changes" : "plan");
    else this.#move(key === " " ? this.#height : stepOf(key, this.#height));
    return undefined;
  }

  draw(outerWidth: number, outerRows: number): string[] {
    const state = this.#state;
    const theme = this.#theme;
    const width = outerWidth - FRAME_COLUMNS;
    if (width !== this.#width) this.forgetLayout();
    this.#width = width;
    const rows = this.#layout();
    const foot = [
      ...this.#notes().flatMap((line) => wrap(line, width, theme)),
      hintLine(HINTS[state.page], width, theme),
    ];
    this.#height = Math.max(1, outerRows - FRAME_ROWS - foot.length);
    this.#move(0);

    const current = rows[state.cursor]?.passage;
    const shown = rows.slice(state.scroll, state.scroll + this.#height);
    const body = shown.map(({ text, passage }, index) => {
      const mark = state.scroll + index === state.cursor ? "›" : "▏";
      return `${current && passage === current ? theme.fg("accent", mark) : " "} ${text}`;
    });
    const title = state.page === "plan" ? this.#content.title : "Changes since the last revision";
    const corner =
      shown.length < rows.length
        ? `↑↓ ${state.scroll + 1}–${state.scroll + shown.length} of ${rows.length}`
        : undefined;
    return frame({ title, corner, sections: [body, foot] }, outerWidth, theme);
  }

  #layout(): Row[] {
    this.#rows ??= layOut(this.#state.page, this.#content, this.#width - GUTTER_COLUMNS, this.#theme);
    return this.#rows;
  }

  #notes(): Line[] {
    const { notes, comments } = this.#content;
    const { problem } = this.#state;
    const lines: Line[] = notes.map((text) => ({ text, colour: "muted" }));
    if (comments.size > 0)
      lines.push({ text: `${countOf(comments.size, "comment")} to send with f`, colour: "warning" });
    if (problem) lines.push({ text: problem, colour: "error" });
    return lines;
  }

  #turnTo(page: ScreenState["page"]): void {
    Object.assign(this.#state, { page, cursor: 0, scroll: 0 });
    this.forgetLayout();
  }

  /** The changes have no cursor, so there the text moves. */
  #move(step: number): void {
    const state = this.#state;
    const rows = this.#layout();
    if (state.page === "changes") {
      state.scroll = clamp(state.scroll + step, rows.length - this.#height);
      return;
    }
    const target = clamp(state.cursor + step, rows.length - 1);
    const isGap = rows[target]?.passage === undefined;
    state.cursor = clamp(isGap ? target + (Math.sign(step) || 1) : target, rows.length - 1);
    const nearest = Math.max(Math.min(state.scroll, state.cursor), state.cursor - this.#height + 1);
    state.scroll = clamp(nearest, rows.length - this.#height);
  }
}
