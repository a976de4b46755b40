import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "pi-workbench-core/host";
import { waitIfOneShot } from "pi-workbench-core/host/turn";
import { invocationName } from "../clashes.ts";
import { discardBaseline, keepBaseline } from "../flow/baseline.ts";
import type { FlowSetup } from "../flow/setup.ts";
import { isSameModel } from "../mode/thinking.ts";
import { warn } from "../output.ts";
import { implementationPrompt, titleOf } from "../plans/quote.ts";
import { ENTRY, INITIAL_MODE, type ModelChoice, type ModeState, type Plan } from "../state.ts";
import type { ApprovalServices } from "./services.ts";

interface Assignment {
  plan: Plan;
  flow: FlowSetup | undefined;
  /** Absent when the model that planned is to build too. */
  model: ModelChoice | undefined;
}

/** The planning session is left as it is, so that it can be resumed to plan further. */
export async function handOver(
  { plan, flow, model }: Assignment,
  ctx: ExtensionCommandContext,
  { pi, store, levels }: ApprovalServices,
): Promise<void> {
  const { planning, before } = store.state;
  const now = levels.current(ctx);
  const levelBefore = isSameModel(before, now) ? before?.level : undefined;
  const normalLevel = planning ? levelBefore : now?.level;
  const planner = now && { ...now, level: normalLevel };
  const loan = model && now && { planner: now, builder: model };
  const state: ModeState = { ...INITIAL_MODE, approved: plan, handoff: model ?? planner, loan };
  const parentSession = ctx.sessionManager.getSessionFile();
  // This instance and its `pi` end with the session, so the flow is started through the next one's command.
  const opening = flow ? `/${invocationName(pi, "flow")} resume` : implementationPrompt(plan);

  const { cancelled } = await ctx.newSession({
    parentSession,
    setup: async (session) => {
      session.appendCustomEntry(ENTRY.mode, state);
      session.appendSessionInfo(titleOf(plan));
      if (!flow) return;
      session.appendCustomEntry(ENTRY.flow, flow);
      if (session.isPersisted()) keepBaseline(flow.baseline);
    },
    withSession: (fresh) => {
      const sent = fresh.sendUserMessage(opening, { expandPromptTemplates: flow !== undefined });
      const reported = sent.catch((error) => warn(fresh, `The plan could not be started: ${messageOf(error)}`));
      return waitIfOneShot(fresh, reported);
    },
  });
  if (!cancelled) return;
  if (flow) await discardBaseline(flow.baseline);
  throw new Error("Another extension cancelled the new session. The plan is still waiting for approval.");
}

/** Gives a fresh session its model, and that model's normal thinking level. */
export async function takeOver(ctx: ExtensionContext, { store, mode }: ApprovalServices): Promise<void> {
  const { handoff } = store.state;
  if (handoff) await mode.useModel(handoff, ctx);
}
