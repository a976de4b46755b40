// The arguments of /plan-approve, and the plan that they mean.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { displayPath, oneLine, resolveUserPath } from "pi-workbench-core/host";
import { say } from "../output.ts";
import { planFolder, type SavedPlan, savedPlans } from "../plans/saved.ts";
import type { PlanSettings } from "../settings.ts";
import type { Destination } from "./decision.ts";

export const USAGE = "Use /plan-approve [current|new|flow] [plan file], or /plan-approve list.";

const MAX_LISTED = 15;

interface ApprovalRequest {
  destination: Destination | undefined;
  /** Absolute. */
  path?: string | undefined;
  wantsList: boolean;
}

export function parseApproval(args: string, settings: PlanSettings, cwd: string): ApprovalRequest {
  const [, word, rest = ""] = /^(?:(current|new|flow)(?:\s+|$))?(.*)$/is.exec(args) ?? [];
  const destination = word?.toLowerCase() as Destination | undefined;
  const wantsList = rest.toLowerCase() === "list";
  if (rest === "" || wantsList) return { destination, wantsList };

  // The rest is one name, so its spaces need no quotes.
  const name = rest.replace(/^(@?)(["'])(.*)\2$/s, "$1$3");
  const inFolder = join(planFolder(settings, cwd), name);
  const path = [resolveUserPath(cwd, name), inFolder, `${inFolder}.md`].find((each) => existsSync(each));
  if (path) return { destination, path, wantsList };
  const what = destination ? "a plan file" : "a choice or a plan file";
  throw new Error(`"${oneLine(rest, 200)}" is not ${what}. ${USAGE}`);
}

/** With no draft, lists the saved plans, and lets the user pick one where there is a UI. */
export async function pickSavedPlan(
  { wantsList }: ApprovalRequest,
  settings: PlanSettings,
  ctx: ExtensionContext,
  pi: ExtensionAPI,
): Promise<string | undefined> {
  const folder = planFolder(settings, ctx.cwd);
  const { plans, total } = await savedPlans(folder, MAX_LISTED);
  const lead = wantsList ? "" : "No plan is waiting for approval in this session. ";
  if (total === 0)
    throw new Error(`${lead}No plan is saved in ${displayPath(ctx.cwd, folder)}. Start one with /plan <task>.`);
  const older = total > plans.length ? `, the newest ${plans.length} of ${total}` : "";
  const heading = `${lead}Saved plans${older}:`;
  const nameOf = ({ path, title }: SavedPlan): string => `${oneLine(displayPath(ctx.cwd, path))}  ${title}`;
  const names = plans.map(nameOf);
  if (ctx.hasUI) {
    const chosen = plans[names.indexOf((await ctx.ui.select(heading, names)) ?? "")];
    // An RPC client that answers no dialog still gets the list.
    if (chosen || ctx.mode === "tui") return chosen?.path;
  }
  const listing = [heading, ...names.map((name) => `  ${name}`), USAGE].join("\n");
  if (!wantsList) throw new Error(listing);
  await say(pi, ctx, listing);
  return undefined;
}
