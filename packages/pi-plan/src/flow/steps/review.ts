import { displayPath, isInside } from "pi-workbench-core/host";
import { captureBeside, changedPaths } from "../baseline.ts";
import { filesWritten, findUnreviewed } from "../coverage.ts";
import type { FlowEvent, FlowProgress } from "../machine.ts";
import { requestReview } from "../review.ts";
import { requireSettings } from "../setup.ts";
import type { StepContext } from "./context.ts";

/** pi-review remembers the baseline, so a later pass pays only for what has changed since the last. */
export function review({ checks, objection, wantsFullReview }: FlowProgress, context: StepContext): Promise<FlowEvent> {
  const { pi, ctx, setup } = context;
  const { baseline, dirtyAtStart, plan } = setup;
  return context.watch(async ({ signal, onProgress }) => {
    const { settings } = requireSettings(ctx);
    const exclude = isInside(baseline.root, plan.path) ? [displayPath(baseline.root, plan.path)] : [];
    const request = {
      ctx,
      baseline,
      dirtyAtStart,
      exclude,
      intent: plan.text,
      objection,
      prove: settings.prove,
      full: wantsFullReview,
      signal,
      onProgress: (status: string, details: string[] = []) => onProgress([status, ...details]),
    };
    const { coverage, ...answer } = await requestReview(pi.events, request, settings);
    // A review takes minutes, in which the user, or the agent at their word, may go on editing.
    const now = await captureBeside(baseline, signal);
    const checked = { ...now, tree: checks?.tree ?? baseline.tree };
    const changedSinceChecks = await changedPaths(checked, now, signal);
    const missed = coverage && (await findUnreviewed({ baseline, now, coverage, written: filesWritten(ctx) }, signal));
    const unreviewed = missed?.filter(({ path }) => !exclude.includes(path));
    return { type: "reviewed", answer, changedSinceChecks, unreviewed };
  });
}
