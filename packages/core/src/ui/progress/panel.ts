import { type Component, Loader, type TUI, truncateToWidth } from "@earendil-works/pi-tui";
import { messageOf } from "../../host/text.ts";
import { type Colours, type Line, paint } from "../frame.ts";
import { CancelledError, type ProgressView, type Work } from "./view.ts";

// For the title, the hint, the editor, Pi's footer and a little of the conversation.
const OTHER_ROWS = 11;
const MIN_ROWS = 3;

/** Runs work, and draws its title, lines and time in a terminal. */
export class ProgressPanel implements Component {
  readonly #view: ProgressView;
  readonly #tui: TUI;
  readonly #theme: Colours;
  readonly #spinner: Loader;
  readonly #cancel = new AbortController();
  readonly #start = performance.now();
  #lines: readonly Line[] = [];

  constructor(view: ProgressView, tui: TUI, theme: Colours) {
    this.#view = view;
    this.#tui = tui;
    this.#theme = theme;
    const accent = (text: string): string => theme.fg("accent", text);
    // Its frames redraw the whole panel, and so the time.
    this.#spinner = new Loader(tui, accent, accent, view.title);
  }

  async run<T>(signal: AbortSignal, work: Work<T>): Promise<T> {
    try {
      return await work({
        signal: AbortSignal.any([signal, this.#cancel.signal]),
        onProgress: (lines) => {
          this.#lines = lines;
          this.#tui.requestRender();
        },
      });
    } catch (cause) {
      throw this.#cancel.signal.aborted ? new CancelledError(messageOf(cause), { cause }) : cause;
    } finally {
      this.#spinner.stop();
    }
  }

  cancel(): void {
    this.#cancel.abort();
    this.#tui.requestRender();
  }

  render(width: number): string[] {
    const lines = [...this.#fittingLines(), { text: this.#lastLine(), colour: "dim" as const }];
    return [
      // Pi's loader starts with an empty line.
      ...this.#spinner.render(width).slice(1),
      ...lines.map((line) => truncateToWidth(` ${paint(line, this.#theme)}`, width)),
    ];
  }

  invalidate(): void {
    this.#spinner.invalidate();
  }

  /** The first line is often a summary, with the cost so far, so it stays. */
  #fittingLines(): readonly Line[] {
    const rows = Math.max(MIN_ROWS, this.#tui.terminal.rows - OTHER_ROWS);
    if (this.#lines.length <= rows) return this.#lines;
    const omission: Line = { text: `… ${this.#lines.length - rows + 1} more`, colour: "dim" };
    return [...this.#lines.slice(0, 1), omission, ...this.#lines.slice(2 - rows)];
  }

  #lastLine(): string {
    const hint = this.#cancel.signal.aborted ? "Stopping…" : (this.#view.hint ?? "Esc cancels");
    return `${hint} · ${elapsedText(performance.now() - this.#start)}`;
  }
}

function elapsedText(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}
