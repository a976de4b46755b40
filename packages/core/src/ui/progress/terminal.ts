import { DynamicBorder, type ExtensionContext, getSelectListTheme } from "@earendil-works/pi-coding-agent";
import { type Component, Editor, getKeybindings, isKeyRelease, type TUI } from "@earendil-works/pi-tui";
import { ProgressPanel } from "./panel.ts";
import type { ProgressView, Work } from "./view.ts";

type Context = Pick<ExtensionContext, "ui">;
type Focused = Component & Partial<Pick<Editor, "getText" | "isShowingAutocomplete">>;

/** The view stays until the work has ended, so that nothing of it is still running when the editor is back. */
export async function inPlaceOfEditor<T>(
  ctx: Context,
  view: ProgressView,
  signal: AbortSignal,
  work: Work<T>,
): Promise<T> {
  let result: Promise<T> | undefined;
  const typed = await ctx.ui.custom<string | undefined>((tui, theme, keybindings, done) => {
    const borderColor = (text: string): string => theme.fg("border", text);
    const border = new DynamicBorder(borderColor);
    const draft = new Editor(tui, { borderColor, selectList: getSelectListTheme() }, { paddingX: 1 });
    draft.disableSubmit = true;
    const panel = new ProgressPanel(view, tui, theme);
    const close = (): void => done(draft.getExpandedText().trimEnd());
    result = panel.run(signal, work);
    result.then(close, close);
    return {
      render: (width) => {
        const below = draft.getText() ? draft : border;
        return [border, panel, below].flatMap((part) => part.render(width));
      },
      handleInput: (data) => {
        if (keybindings.matches(data, "tui.select.cancel")) panel.cancel();
        else if (!keybindings.matches(data, "tui.input.submit")) draft.handleInput(data);
        // Nothing can be sent now, so Enter only ends the line.
        else if (draft.getText()) draft.insertTextAtCursor("\n");
        tui.requestRender();
      },
      invalidate: () => panel.invalidate(),
    };
  });
  if (!result) throw new Error("Pi closed the progress view before the work started.");
  if (typed && !view.closed.aborted) ctx.ui.setEditorText(ctx.ui.getEditorText() + typed);
  return result;
}

export async function aboveEditor<T>(ctx: Context, view: ProgressView, signal: AbortSignal, work: Work<T>): Promise<T> {
  const { key = "progress", closed } = view;
  closed.throwIfAborted();
  const { panel, tui } = await new Promise<{ panel: ProgressPanel; tui: TUI }>((resolve) => {
    ctx.ui.setWidget(key, (tui, theme) => {
      const panel = new ProgressPanel(view, tui, theme);
      resolve({ panel, tui });
      return panel;
    });
  });
  const stopListening = ctx.ui.onTerminalInput((data) => {
    const isInterrupt = getKeybindings().matches(data, "app.interrupt") && !isKeyRelease(data);
    if (isInterrupt && isAtRestInEditor(tui)) panel.cancel();
    return undefined;
  });
  try {
    return await panel.run(signal, work);
  } finally {
    stopListening();
    if (!closed.aborted) ctx.ui.setWidget(key, undefined);
  }
}

/** Esc in a dialog or a list of completions only closes that. Another package's editor need not extend Pi's. */
function isAtRestInEditor(tui: TUI & { getFocusedComponent?(): Focused | null }): boolean {
  const focused = tui.getFocusedComponent?.();
  if (!focused) return !tui.hasOverlay();
  return focused.getText !== undefined && !focused.isShowingAutocomplete?.();
}
