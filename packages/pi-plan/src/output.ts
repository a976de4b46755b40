import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, plainText, setExitStatus, showOutput } from "pi-workbench-core/host";
import { ENTRY } from "./state.ts";

export function say(pi: ExtensionAPI, ctx: ExtensionContext, text: string): Promise<void> {
  return showOutput(pi, ctx, { type: ENTRY.output, text });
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
