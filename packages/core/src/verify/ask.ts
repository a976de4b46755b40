import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { displayPath } from "../host/paths.ts";
import { messageOf } from "../host/text.ts";
import { type ProjectContext, trustsProject, whyUntrusted } from "../host/trust.ts";
import { settingsPath } from "../settings/index.ts";
import { choose } from "../ui/dialog.ts";
import { type Checks, withUsersCommand } from "./checks.ts";
import { describeFailingBefore } from "./describe.ts";
import type { Verification } from "./run.ts";
import { type CheckOwner, saveVerifyCommand } from "./setting.ts";

type Context = Pick<ExtensionContext, "mode" | "ui">;

/** `go-on` leaves the matter to the caller's usual rule. */
export type FailingChoice = "stop" | "keep-unverified" | "go-on";

const STOP = "Stop, with nothing edited";
const KEEP = "Go on, and keep the edits, marked unverified";

/** Where there is no check, a terminal asks for one and offers to save it. Otherwise `checks` comes back as it is. */
export async function askForCheck(ctx: Context & ProjectContext, checks: Checks, owner: CheckOwner): Promise<Checks> {
  if (checks.commands.length > 0 || ctx.mode !== "tui") return checks;
  const question = "No check was found. Which command tests this project? Leave it empty to go on unverified.";
  const line = (await ctx.ui.input(question, "make test"))?.trim();
  if (!line) return checks;
  const file = displayPath(ctx.cwd, settingsPath("project", owner, ctx.cwd));
  if (await ctx.ui.confirm("Save this check?", `It becomes verifyCommand in ${file}.`)) await save(ctx, owner, line);
  return withUsersCommand(checks, line);
}

async function save(ctx: Context & ProjectContext, owner: CheckOwner, line: string): Promise<void> {
  try {
    const file = displayPath(ctx.cwd, await saveVerifyCommand(ctx.cwd, owner, line));
    if (trustsProject(ctx)) ctx.ui.notify(`Saved in ${file}.`);
    else ctx.ui.notify(`Saved in ${file}. Later runs will ignore it because ${whyUntrusted(ctx)}`, "warning");
  } catch (error) {
    ctx.ui.notify(`The check was not saved, and serves this run only. ${messageOf(error)}`, "warning");
  }
}

/** Given the run before any edit: if that did not pass, a terminal shows why and asks what to do. */
export async function askWhenFailing(ctx: Context, before: Verification): Promise<FailingChoice> {
  const statement = describeFailingBefore(before);
  if (!statement || ctx.mode !== "tui") return "go-on";
  const lines = [{ text: statement, colour: "warning" as const }, "", ...before.output.split("\n")];
  const choice = await choose(ctx, { title: "The check cannot judge the edits", lines, choices: [STOP, KEEP] });
  return choice === KEEP ? "keep-unverified" : "stop";
}
