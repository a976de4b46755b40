import { once } from "node:events";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { type Progress, type ProgressView, withProgress } from "pi-workbench-core/ui";
import { ENTRY } from "../state.ts";

type StepView = Pick<ProgressView, "title" | "signal" | "closed">;

/** Shows a step in the footer, and its time and latest lines above the editor, which stays the user's. */
export function watchStep<T>(
  ctx: ExtensionCommandContext,
  view: StepView,
  work: (progress: Progress) => Promise<T>,
): Promise<T> {
  const inFooter = { ...view, key: ENTRY.flow, inFooter: true };
  const aboveEditor = { ...view, key: ENTRY.flow, aboveEditor: true as const, hint: "Esc pauses" };
  return withProgress(ctx, inFooter, (footer) =>
    withProgress(ctx, aboveEditor, async (progress) => {
      const { signal } = progress;
      const onProgress: Progress["onProgress"] = (lines) => {
        progress.onProgress(lines);
        // An RPC client may show only the status.
        if (ctx.mode !== "tui") footer.onProgress(lines.slice(0, 1));
      };
      try {
        // The user may have prompted the agent in the meantime.
        if (!signal.aborted) await Promise.race([ctx.waitForIdle(), once(signal, "abort")]);
        signal.throwIfAborted();
        return await work({ ...progress, onProgress });
      } catch (cause) {
        throw signal.aborted ? new Error("you pressed Esc", { cause }) : cause;
      }
    }),
  );
}
