import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

const RISKS =
  "A copy keeps ordinary writes away from your files, but it is no sandbox: commands run as you, with your network, and can read and write all that you can.";

/** Asks whether a plain copy may stand in for the sandbox. It is only for the user's own work, never a stranger's. */
export async function askForPlainCopy(ctx: Pick<ExtensionContext, "hasUI" | "ui">, reason: string): Promise<boolean> {
  if (!ctx.hasUI) return false;
  return ctx.ui.confirm("Run in a plain copy of the project instead?", `${reason}\n\n${RISKS}`);
}
