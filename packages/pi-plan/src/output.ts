import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, type Output, plainText, setExitStatus, showOutput } from "pi-workbench-core/host";
import { ENTRY } from "./state.ts";

export function say(pi: ExtensionAPI, ctx: ExtensionContext, text: string, level?: Output["level"]): Promise<void> {
  return showOutput(pi, ctx, { type: ENTRY.output, level, text });
}

export function showError(pi: ExtensionAPI, ctx: ExtensionContext, error: unknown): Promise<void> {
  setExitStatus(ctx, 1);
  return showOutput(pi, ctx, { type: ENTRY.output, level: "error", text: messageOf(error) });
}

/** For a problem that does not stop the work, and need not be kept in the session. */
export function warn(ctx: ExtensionContext, text: string): void {
  if (ctx.hasUI) ctx.ui.notify(plainText(text), "warning");
  else console.error(plainText(text));
}

/** Returns a `warn` that says each thing once. */
export function warnOnce(): typeof warn {
  const said = new Set<string>();
  return (ctx, text) => {
    if (!said.has(text)) warn(ctx, text);
    said.add(text);
  };
}

/** Puts `text` in the footer, or with none, takes away what is there under `key`. */
export function showWarningStatus(ctx: ExtensionContext, key: string, text: string | undefined): void {
  if (!ctx.hasUI) return;
  ctx.ui.setStatus(key, text && ctx.mode === "tui" ? ctx.ui.theme.fg("warning", text) : text);
}
