import { DynamicBorder, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { truncateToWidth } from "@earendil-works/pi-tui";
import { OUTPUT_TYPE, type ReviewSession } from "../session.ts";

export interface Progress {
  signal: AbortSignal;
  onProgress(lines: string[]): void;
}

/** Runs `work` with its progress on show. In the terminal that takes the editor's place, and Esc cancels. */
export async function withProgress<T>(
  { closed, command }: ReviewSession,
  ctx: ExtensionContext,
  title: string,
  work: (progress: Progress) => Promise<T>,
): Promise<T> {
  const stopped = AbortSignal.any([closed, ...(command ? [command.cancel.signal] : [])]);
  if (ctx.mode !== "tui") {
    try {
      return await work({ signal: stopped, onProgress: (lines) => ctx.ui.setWidget(OUTPUT_TYPE, [title, ...lines]) });
    } finally {
      if (!closed.aborted) ctx.ui.setWidget(OUTPUT_TYPE, undefined);
    }
  }

  const cancel = new AbortController();
  let shown: string[] = [];
  const { promise: result, resolve } = Promise.withResolvers<T>();
  await ctx.ui.custom<void>((tui, theme, keys, done) => {
    const onProgress = (lines: string[]): void => {
      shown = lines;
      tui.requestRender();
    };
    resolve(work({ signal: AbortSignal.any([stopped, cancel.signal]), onProgress }));
    const close = (): void => done();
    result.then(close, close);
    const border = new DynamicBorder((text) => theme.fg("border", text));
    const colour = (line: string): string =>
      line.startsWith("✗") ? theme.fg("error", line) : /^[✓·]/.test(line) ? theme.fg("muted", line) : line;
    return {
      render: (width) => {
        const hint = theme.fg("dim", cancel.signal.aborted ? "Stopping…" : "Esc cancels");
        const lines = [theme.fg("accent", title), ...shown.map(colour), hint];
        return [
          ...border.render(width),
          ...lines.map((line) => truncateToWidth(` ${line}`, width)),
          ...border.render(width),
        ];
      },
      handleInput: (data) => {
        if (keys.matches(data, "tui.select.cancel")) cancel.abort();
        tui.requestRender();
      },
      invalidate: () => {},
    };
  });
  return result;
}
