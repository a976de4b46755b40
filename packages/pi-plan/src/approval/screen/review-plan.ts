// Shows a plan until the user has decided. The screen closes for each action that needs a dialog or an editor.
import { type ExtensionContext, generateUnifiedPatch } from "@earendil-works/pi-coding-agent";
import { countOf, displayPath, messageOf, oneLine } from "pi-workbench-core/host";
import { choose, type Line, openInEditor } from "pi-workbench-core/ui";
import { readPlan } from "../../plans/files.ts";
import { titleOf } from "../../plans/quote.ts";
import {
  DESTINATIONS,
  type Decision,
  FEEDBACK_QUESTION,
  KEEP_PLANNING,
  type Proposal,
  SEND_FEEDBACK,
} from "../decision.ts";
import { showPlan } from "./component.ts";
import { type Comments, composeFeedback } from "./feedback.ts";
import { passagesOf, withFormerPassages } from "./passages.ts";
import type { ScreenAction, ScreenState } from "./state.ts";

interface Review {
  proposal: Proposal;
  comments: Comments;
  state: ScreenState;
}

/** By the plan's path, so that closing the screen loses nothing that the user wrote. A revision takes them over. */
const unsent = new Map<string, Comments>();

export async function reviewPlan(proposal: Proposal, ctx: ExtensionContext): Promise<Decision | undefined> {
  const { path, previousPath, notes } = proposal;
  const comments: Comments = unsent.get(path) ?? unsent.get(previousPath ?? path) ?? new Map();
  unsent.set(path, comments);
  const opened = await readPlan(path);
  // A first revision can still be compared with the user's own edits.
  const previous = previousPath ? await readPlan(previousPath).catch(() => opened) : opened;
  const state: ScreenState = { page: "plan", cursor: 0, scroll: 0 };

  for (;;) {
    const plan = await readPlan(path);
    const changes = plan.text === previous.text ? undefined : generateUnifiedPatch("plan", previous.text, plan.text, 2);
    const passages = withFormerPassages(passagesOf(plan.text), [...comments.keys()]);
    const content = { title: titleOf(plan), passages, changes, notes, comments };
    const action = await showPlan(ctx, content, state);
    if (action.kind === "close") return undefined;
    const decision = await perform(action, { proposal, comments, state }, ctx);
    if (decision) return decision === KEEP_PLANNING ? undefined : decision;
  }
}

/** Undefined leads back to the screen. */
async function perform(
  action: ScreenAction,
  { proposal, comments, state }: Review,
  ctx: ExtensionContext,
): Promise<Decision | typeof KEEP_PLANNING | undefined> {
  if (action.kind === "edit") await edit(proposal.path, state, ctx);
  if (action.kind === "comment") await comment(action.passage, comments, ctx);
  if (action.kind === "feedback") return takeFeedback(comments, ctx);
  if (action.kind !== "approve") return undefined;

  const label = await chooseDestination(proposal, comments, ctx);
  if (label === SEND_FEEDBACK) return takeFeedback(comments, ctx);
  if (label === KEEP_PLANNING) return label;
  const destination = DESTINATIONS.get(label ?? "");
  return destination && { kind: "approve", destination };
}

async function edit(path: string, state: ScreenState, ctx: ExtensionContext): Promise<void> {
  await openInEditor(ctx, path).catch((error) => {
    state.problem = messageOf(error);
  });
}

async function comment(passage: string, comments: Comments, ctx: ExtensionContext): Promise<void> {
  const [firstLine = ""] = passage.split("\n", 1);
  const text = await ctx.ui.editor(`Comment on: ${oneLine(firstLine, 200)}`, comments.get(passage));
  if (text === undefined) return;
  if (text.trim()) comments.set(passage, text.trim());
  else comments.delete(passage);
}

async function takeFeedback(comments: Comments, ctx: ExtensionContext): Promise<Decision | undefined> {
  const question =
    comments.size > 0 ? `Send ${countOf(comments.size, "comment")}. Anything to add?` : FEEDBACK_QUESTION;
  const overall = await ctx.ui.editor(question);
  if (overall === undefined) return undefined;
  const text = composeFeedback(overall.trim(), comments);
  comments.clear();
  return text ? { kind: "feedback", text } : undefined;
}

function chooseDestination(
  { path, notes }: Proposal,
  comments: Comments,
  ctx: ExtensionContext,
): Promise<string | undefined> {
  const lines: Line[] = [displayPath(ctx.cwd, path), ...notes];
  const choices = [...DESTINATIONS.keys(), KEEP_PLANNING];
  if (comments.size > 0) {
    lines.push({ text: `Approving leaves out your ${countOf(comments.size, "comment")}.`, colour: "warning" });
    choices.unshift(SEND_FEEDBACK);
  }
  return choose(ctx, { title: "Approve the plan?", lines, choices });
}
