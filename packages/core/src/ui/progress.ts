import { DynamicBorder, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Loader, truncateToWidth } from "@earendil-works/pi-tui";
import { messageOf, oneLine } from "../host/text.ts";
import { type Line, paint, textOf } from "./frame.ts";

export interface Progress {
  signal: AbortSignal;
  /** Replaces the lines under the title. */
  onProgress(lines: readonly Line[]): void;
}

export interface ProgressView {
  title: string;
  /** Aborted when Pi ends or replaces the session. That stops the work, and `ctx` is not touched again. */
  closed: AbortSignal;
  /** Stops the work too. */
  signal?: AbortSignal;
  /** Names the widget that an RPC client is sent, or the footer's status. Without it, only a terminal shows anything. */
  key?: string;
  /** One line in the footer, for work that leaves the editor and Esc to the user and the agent. */
  inFooter?: boolean;
}

type Context = Pick<ExtensionContext, "mode" | "ui">;
type Work<T> = (progress: Progress) => Promise<T>;

/** The work failed after the user pressed Esc, so there is no fault to explain. It has the message of its cause. */
export class CancelledError extends Error {
  override readonly name = "CancelledError";
}

/** Runs `work` with its progress on show. In a terminal that takes the editor's place, and Esc stops the work. */
export async function withProgress<T>(ctx: Context, view: ProgressView, work: Work<T>): Promise<T> {
  const { key, closed, inFooter } = view;
  const title = oneLine(view.title, 200);
  const signal = AbortSignal.any([closed, view.signal ?? closed]);
  if (ctx.mode === "tui" && !inFooter) return inPlaceOfEditor(ctx, title, signal, work);

  const show = (lines?: string[]): void => {
    if (!key || closed.aborted) return;
    const status = lines?.join(" · ");
    if (!inFooter) ctx.ui.setWidget(key, lines);
    else ctx.ui.setStatus(key, status && ctx.mode === "tui" ? ctx.ui.theme.fg("accent", status) : status);
  };
  if (inFooter) show([title]);
  try {
    return await work({ signal, onProgress: (lines) => show([title, ...lines.map((line) => oneLine(textOf(line)))]) });
  } finally {
    show(undefined);
  }
}

// The view stays until the work has ended, so that nothing of it is still running when the editor is back.
async function inPlaceOfEditor<T>(ctx: Context, title: string, signal: AbortSignal, work: Work<T>): Promise<T> {
  const cancel = new AbortController();
  let shown: readonly Line[] = [];
  let result: Promise<T> | undefined;
  await ctx.ui.custom<void>((tui, theme, keybindings, done) => {
    const accent = (text: string): string => theme.fg("accent", text);
    const onProgress = (lines: readonly Line[]): void => {
      shown = lines;
      tui.requestRender();
    };
    result = work({ signal: AbortSignal.any([signal, cancel.signal]), onProgress });
    const border = new DynamicBorder((text) => theme.fg("border", text));
    const spinner = new Loader(tui, accent, accent, title);
    const close = (): void => {
      spinner.stop();
      done();
    };
    result.then(close, close);
    return {
      render: (width) => {
        const hint = theme.fg("dim", cancel.signal.aborted ? "Stopping…" : "Esc cancels");
        const lines = [...shown.map((line) => paint(line, theme)), hint];
        return [
          ...border.render(width),
          // Pi's loader starts with an empty line.
          ...spinner.render(width).slice(1),
          ...lines.map((line) => truncateToWidth(` ${line}`, width)),
          ...border.render(width),
        ];
      },
      handleInput: (data) => {
        if (keybindings.matches(data, "tui.select.cancel")) cancel.abort();
        tui.requestRender();
      },
      invalidate: () => spinner.invalidate(),
    };
  });
  if (!result) throw new Error("Pi closed the progress view before the work started.");
  return result.catch((cause: unknown) => {
    throw cancel.signal.aborted ? new CancelledError(messageOf(cause), { cause }) : cause;
  });
}
