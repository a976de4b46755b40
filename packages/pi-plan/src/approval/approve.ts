import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { repositoryRoot } from "pi-workbench-core/git";
import { displayPath } from "pi-workbench-core/host";
import { runTurn, waitIfOneShot } from "pi-workbench-core/host/turn";
import { chooseChecks, describeChecks } from "pi-workbench-core/verify";
import { prepareFlow } from "../flow/setup.ts";
import { readPlan } from "../plans/files.ts";
import { implementationPrompt, titleOf } from "../plans/quote.ts";
import type { PlanSettings } from "../settings.ts";
import {
  DESTINATIONS,
  type Decision,
  type Destination,
  FEEDBACK_QUESTION,
  KEEP_PLANNING,
  type Proposal,
  SEND_FEEDBACK,
} from "./decision.ts";
import { handOver } from "./hand-over.ts";
import { findImplementModel } from "./implement-model.ts";
import { reviewPlan } from "./screen/review-plan.ts";
import type { ApprovalServices } from "./services.ts";
import { parseApproval, pickSavedPlan, USAGE } from "./which-plan.ts";

export async function approvePlan(
  args: string,
  settings: PlanSettings,
  ctx: ExtensionCommandContext,
  services: ApprovalServices,
): Promise<void> {
  const request = parseApproval(args, settings, ctx.cwd);
  await ctx.waitForIdle();
  const { draft, previousDraft } = services.store.state;
  const waiting = request.wantsList ? undefined : draft;
  const path = request.path ?? waiting ?? (await pickSavedPlan(request, settings, ctx, services.pi));
  if (!path) return;
  if (request.destination) return implement(path, request.destination, settings, ctx, services);

  const previousPath = path === draft ? previousDraft : undefined;
  const decision = await decide({ path, previousPath, notes: await describeWhatFollows(settings, ctx) }, ctx);
  if (decision?.kind === "approve") return implement(path, decision.destination, settings, ctx, services);
  if (decision) return sendFeedback(path, decision.text, ctx, services);
}

async function describeWhatFollows({ implementModel }: PlanSettings, ctx: ExtensionContext): Promise<string[]> {
  const root = await repositoryRoot(ctx.cwd).catch(() => ctx.cwd);
  const checks = await chooseChecks(ctx, { owner: "plan", root });
  const check = checks.commands.length > 0 ? describeChecks(checks) : "No check was found for the flow to run.";
  return implementModel ? [check, `${implementModel} will implement it.`] : [check];
}

async function decide(proposal: Proposal, ctx: ExtensionContext): Promise<Decision | undefined> {
  if (ctx.mode === "tui") return reviewPlan(proposal, ctx);
  if (!ctx.hasUI) throw new Error(`There is no UI to choose in. ${USAGE}`);
  const title = [`Approve ${displayPath(ctx.cwd, proposal.path)}?`, ...proposal.notes].join("\n");
  const label = await ctx.ui.select(title, [...DESTINATIONS.keys(), KEEP_PLANNING, SEND_FEEDBACK]);
  const destination = DESTINATIONS.get(label ?? "");
  if (destination) return { kind: "approve", destination };
  const text = label === SEND_FEEDBACK ? (await ctx.ui.input(FEEDBACK_QUESTION))?.trim() : undefined;
  return text ? { kind: "feedback", text } : undefined;
}

async function implement(
  path: string,
  destination: Destination,
  settings: PlanSettings,
  ctx: ExtensionCommandContext,
  services: ApprovalServices,
): Promise<void> {
  const { pi, mode, closed } = services;
  // Read only now, since the user may edit the file while the choices are showing.
  const plan = await readPlan(path);
  const model = findImplementModel(settings, ctx);
  if (destination !== "current") {
    const flow = destination === "flow" ? await prepareFlow(plan, pi.events, ctx, closed) : undefined;
    return handOver({ plan, flow, model }, ctx, services);
  }
  mode.leave(ctx, { draft: undefined, previousDraft: undefined, approved: plan });
  if (model) await mode.lendModel(model, ctx);
  if (!pi.getSessionName()) pi.setSessionName(titleOf(plan));
  await waitIfOneShot(ctx, runTurn(pi, ctx, implementationPrompt(plan)));
}

async function sendFeedback(
  path: string,
  text: string,
  ctx: ExtensionContext,
  services: ApprovalServices,
): Promise<void> {
  const { pi, store, mode } = services;
  if (!store.state.planning) await mode.resume(ctx);
  // A plan from another session becomes this one's draft.
  if (store.state.draft !== path) store.update({ draft: path, previousDraft: undefined });
  const request = `Revise the plan in ${displayPath(ctx.cwd, path)}, and save it again with write_plan. Start from the file, which I may have edited.`;
  await waitIfOneShot(ctx, runTurn(pi, ctx, `${text}\n\n${request}`));
}
