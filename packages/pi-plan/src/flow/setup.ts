import type { EventBus, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { dirtyPaths, repositoryRoot } from "pi-workbench-core/git";
import { messageOf } from "pi-workbench-core/host";
import { ask, type TreeSnapshot } from "pi-workbench-core/protocol";
import { withProgress } from "pi-workbench-core/ui";
import { askForCheck, type Checks, chooseChecks, type VerificationCommand } from "pi-workbench-core/verify";
import { loadSettings, type PlanSettings } from "../settings.ts";
import { ENTRY, type Plan } from "../state.ts";
import { takeBaseline } from "./baseline.ts";

/** What a flow starts from. Stored in the session that implements. */
export interface FlowSetup {
  version: 1;
  plan: Plan;
  baseline: TreeSnapshot;
  dirtyAtStart: string[];
  /** As they were at approval. */
  checks?: Checks | undefined;
  /** The user gave the check in a dialog, so it may be in no settings file. */
  isCheckTyped?: boolean | undefined;
  /** The one detected check of a flow that the first release began. */
  verification?: VerificationCommand | undefined;
}

/** Checks that the flow can run to its end, and records the baseline. Throws before anything is implemented. */
export async function prepareFlow(
  plan: Plan,
  events: EventBus,
  ctx: ExtensionContext,
  closed: AbortSignal,
): Promise<FlowSetup> {
  await requireReviewer(events);
  requireSettings(ctx);
  const root = await repositoryRoot(ctx.cwd).catch(withoutBaseline);
  const found = await chooseChecks(ctx, { owner: "plan", root });
  const checks = await askForCheck(ctx, found, "plan");
  const isCheckTyped = checks.source !== found.source;
  const view = { title: "flow: recording the baseline", key: ENTRY.flow, inFooter: true, closed };
  return withProgress<FlowSetup>(ctx, view, async ({ signal }) => {
    const dirtyAtStart = await dirtyPaths(root);
    const baseline = await takeBaseline(root, signal);
    return { version: 1, plan, baseline, dirtyAtStart, checks, isCheckTyped };
  }).catch(withoutBaseline);
}

function withoutBaseline(cause: unknown): never {
  throw new Error(
    `The flow did not start, because no baseline could be taken: ${messageOf(cause)}. Fix that, or approve with "current" or "new".`,
    { cause },
  );
}

export async function requireReviewer(events: EventBus): Promise<void> {
  const reply = await ask(events, "reviewAvailable", {});
  if (reply.status === "absent") {
    throw new Error(
      "The flow needs pi-review, which is not loaded. Install it with `pi install ./packages/pi-review` in a pi-workbench checkout, or with `pi install npm:pi-review` where it is published, then run /reload.",
    );
  }
  if (reply.status === "incompatible") {
    throw new Error("pi-review and pi-plan are of versions that do not match. Update both, then run /reload.");
  }
  if (reply.status === "failed") throw new Error(`pi-review is loaded but does not work: ${reply.reason}`);
}

/** A damaged file may name the verification command, so the flow does not go on without it. An untrusted one has no say. */
export function requireSettings(ctx: ExtensionContext): { settings: PlanSettings; ignoredSettings?: string } {
  const { settings, problems } = loadSettings(ctx);
  const faults = problems.filter(({ kind }) => kind !== "untrusted");
  if (faults.length > 0) throw new Error(faults.map(({ message }) => message).join("\n"));
  return { settings, ignoredSettings: problems[0]?.message };
}
