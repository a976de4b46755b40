import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { EventBus, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { captureTree, dirtyPaths, repositoryRoot } from "pi-workbench-core/git";
import { messageOf } from "pi-workbench-core/host";
import { ask, type TreeSnapshot } from "pi-workbench-core/protocol";
import { detectVerification, type VerificationCommand } from "pi-workbench-core/verify";
import { loadSettings, type PlanSettings } from "../settings.ts";
import { ENTRY, type Plan, storageFolder } from "../state.ts";

/** What a flow starts from. Stored once, in the session that implements. */
export interface FlowSetup {
  version: 1;
  plan: Plan;
  baseline: TreeSnapshot;
  dirtyAtStart: string[];
  /** Detected before the implementer could remove it. */
  verification?: VerificationCommand | undefined;
}

// Not the temporary directory: a flow must be resumable after a reboot.
const baselinesDirectory = (): string => storageFolder("baselines");

/** Checks that the flow can run to its end, and records the baseline. Throws before anything is implemented. */
export async function prepareFlow(plan: Plan, events: EventBus, ctx: ExtensionContext): Promise<FlowSetup> {
  await requireReviewer(events);
  const { verifyCommand } = await requireSettings(ctx);
  const verification = verifyCommand ? undefined : await detectVerification(ctx.cwd);
  const objectDirectory = join(baselinesDirectory(), randomUUID());
  try {
    ctx.ui.setStatus(ENTRY.flow, "flow: recording the baseline");
    const root = await repositoryRoot(ctx.cwd);
    const dirtyAtStart = await dirtyPaths(root);
    return { version: 1, plan, baseline: await captureTree(root, objectDirectory), dirtyAtStart, verification };
  } catch (cause) {
    await discardBaseline({ objectDirectory });
    throw new Error(
      `The flow did not start, because no baseline could be taken: ${messageOf(cause)}. Fix that, or approve with "current" or "new".`,
      { cause },
    );
  } finally {
    ctx.ui.setStatus(ENTRY.flow, undefined);
  }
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

/** A file that cannot be read may name the verification command, so the flow does not go on without it. */
export async function requireSettings(ctx: ExtensionContext): Promise<PlanSettings> {
  const { settings, problems } = await loadSettings(ctx);
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return settings;
}

export async function discardBaseline({ objectDirectory }: Pick<TreeSnapshot, "objectDirectory">): Promise<void> {
  // The path comes from a session file, which may have been made elsewhere.
  if (dirname(resolve(objectDirectory)) !== resolve(baselinesDirectory())) return;
  await rm(objectDirectory, { recursive: true, force: true, maxRetries: 3 });
}
