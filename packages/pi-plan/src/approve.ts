import type { ExtensionAPI, ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { displayPath, messageOf, oneLine } from "pi-workbench-core/host";
import { runTurn, waitIfOneShot } from "pi-workbench-core/host/turn";
import { invocationName } from "./clashes.ts";
import { discardBaseline, keepBaseline } from "./flow/baseline.ts";
import { type FlowSetup, prepareFlow } from "./flow/setup.ts";
import type { PlanMode } from "./mode/mode.ts";
import { isSameModel, type ThinkingLevels } from "./mode/thinking.ts";
import { warn } from "./output.ts";
import { readPlan } from "./plans/files.ts";
import { implementationPrompt } from "./plans/quote.ts";
import { ENTRY, INITIAL_MODE, type ModeState, type ModeStore, type Plan } from "./state.ts";

interface ApprovalServices {
  pi: ExtensionAPI;
  store: ModeStore;
  levels: ThinkingLevels;
  mode: PlanMode;
  /** Aborted when Pi ends or replaces the session. */
  closed: AbortSignal;
}

const CHOICES = new Map([
  ["Implement in this session", "current"],
  ["Implement in a new session", "new"],
  ["Implement, verify and review", "flow"],
  ["Keep planning", "stay"],
]);
const USAGE = "Use /plan-approve current, /plan-approve new or /plan-approve flow.";

export async function approvePlan(
  args: string,
  ctx: ExtensionCommandContext,
  services: ApprovalServices,
): Promise<void> {
  const { pi, store, mode, closed } = services;
  const typed = args.trim().toLowerCase();
  if (!/^(?:current|new|flow|)$/.test(typed)) throw new Error(`"${oneLine(typed, 40)}" is not a choice. ${USAGE}`);
  await ctx.waitForIdle();
  const { draft } = store.state;
  if (!draft) throw new Error("No plan is waiting for approval. Turn on plan mode with /plan, and ask for one.");
  const choice = typed || (await choose(draft, ctx));
  if (!choice || choice === "stay") return;

  // Read only now, since the user may edit the file while the choices are showing.
  const plan = await readPlan(draft);
  if (choice === "new") return handOver(plan, undefined, ctx, services);
  if (choice === "flow") return handOver(plan, await prepareFlow(plan, pi.events, ctx, closed), ctx, services);
  mode.leave(ctx, { draft: undefined, approved: plan });
  await waitIfOneShot(ctx, runTurn(pi, ctx, implementationPrompt(plan)));
}

/** Gives a fresh session the model of the one that planned, at its normal thinking level. */
export async function takeOver(ctx: ExtensionContext, { pi, store, levels }: ApprovalServices): Promise<void> {
  const { handoff } = store.state;
  if (!handoff) return;
  const model = ctx.modelRegistry.find(handoff.provider, handoff.id);
  if (model && !isSameModel(model, ctx.model)) await pi.setModel(model);
  if (handoff.level) levels.set(handoff.level, ctx);
}

async function choose(draft: string, ctx: ExtensionContext): Promise<string | undefined> {
  if (!ctx.hasUI) throw new Error(`There is no UI to choose in. ${USAGE}`);
  const label = await ctx.ui.select(`Approve ${displayPath(ctx.cwd, draft)}?`, [...CHOICES.keys()]);
  return CHOICES.get(label ?? "");
}

/** The planning session is left as it is, so that it can be resumed to plan further. */
async function handOver(
  plan: Plan,
  flow: FlowSetup | undefined,
  ctx: ExtensionCommandContext,
  { pi, store, levels }: ApprovalServices,
): Promise<void> {
  const { planning, before } = store.state;
  const now = levels.current(ctx);
  const levelBefore = isSameModel(before, now) ? before?.level : undefined;
  const normalLevel = planning ? levelBefore : now?.level;
  const state: ModeState = { ...INITIAL_MODE, approved: plan, handoff: now && { ...now, level: normalLevel } };
  const parentSession = ctx.sessionManager.getSessionFile();
  // This instance and its `pi` end with the session, so the flow is started through the next one's command.
  const opening = flow ? `/${invocationName(pi, "flow")} resume` : implementationPrompt(plan);

  const { cancelled } = await ctx.newSession({
    parentSession,
    setup: async (session) => {
      session.appendCustomEntry(ENTRY.mode, state);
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
