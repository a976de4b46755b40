import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { oneLine } from "../../host/text.ts";
import { textOf } from "../frame.ts";
import { aboveEditor, inPlaceOfEditor } from "./terminal.ts";
import type { ProgressView, Work } from "./view.ts";

type Context = Pick<ExtensionContext, "mode" | "ui">;

/**
 * Runs `work` with its progress on show. In a terminal that takes the editor's place, Esc stops the work, and what is
 * typed meanwhile is in the editor afterwards.
 */
export async function withProgress<T>(ctx: Context, given: ProgressView, work: Work<T>): Promise<T> {
  const view = { ...given, title: oneLine(given.title, 200) };
  const signal = AbortSignal.any([view.closed, view.signal ?? view.closed]);
  if (ctx.mode !== "tui" || view.inFooter) return asText(ctx, view, signal, work);
  return (view.aboveEditor ? aboveEditor : inPlaceOfEditor)(ctx, view, signal, work);
}

async function asText<T>(ctx: Context, view: ProgressView, signal: AbortSignal, work: Work<T>): Promise<T> {
  const { key, title, closed, inFooter } = view;
  const show = (lines?: string[]): void => {
    if (!key || closed.aborted) return;
    const status = lines?.join(" · ");
    if (!inFooter) ctx.ui.setWidget(key, lines);
    else ctx.ui.setStatus(key, status && ctx.mode === "tui" ? ctx.ui.theme.fg("accent", status) : status);
  };
  if (inFooter) show([title]);
  try {
    return await work({
      signal,
      onProgress: (lines) => show([title, ...lines.map((line) => oneLine(textOf(line)))]),
    });
  } finally {
    show(undefined);
  }
}
