import { BorderedLoader } from "@earendil-works/pi-coding-agent";
import { messageOf, oneLine } from "pi-workbench-core/host";
import type { Invocation } from "../surfaces/present.ts";

/** The user stopped the work, so there is no failure to explain. */
export class CancelledError extends Error {
  override readonly name = "CancelledError";
}

/** Runs `work`, behind a loader that Esc cancels where there is a terminal. Waits for cancelled work to end. */
export async function withLoader<T>(
  { ctx, session }: Invocation,
  message: string,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (ctx.mode !== "tui") return work(session.ending);
  let result: Promise<T> | undefined;
  await ctx.ui.custom<void>((tui, theme, _keys, done) => {
    const loader = new BorderedLoader(tui, theme, `${oneLine(message, 200)}…`);
    result = work(AbortSignal.any([loader.signal, session.ending])).catch((cause: unknown) => {
      throw loader.signal.aborted ? new CancelledError(messageOf(cause), { cause }) : cause;
    });
    result.then(
      () => done(),
      () => done(),
    );
    return loader;
  });
  if (!result) throw new Error("Pi closed the loader before the work started.");
  return result;
}
