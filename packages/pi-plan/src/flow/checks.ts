// Which checks a flow runs. They are detected at approval, so that the implementer can add one but not take one away.
import { existsSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Checks, checksFor, chooseChecks, nameChecks, type VerificationCommand } from "pi-workbench-core/verify";
import type { FlowSetup } from "./setup.ts";

const PROJECT_SETTINGS = /(?:^|\/)(?:plan|review)\/settings\.json$/;

/** `changed` is from the top of the working tree, and empty before the first edit. */
export async function checksOfFlow(setup: FlowSetup, changed: string[], ctx: ExtensionContext): Promise<Checks> {
  if (!existsSync(ctx.cwd)) throw new Error(`the folder ${ctx.cwd} is gone, so no check can run. Restore it`);
  const now = await chooseChecks(ctx, { owner: "plan", root: setup.baseline.root, changed });
  const { checks, isCheckTyped, verification } = setup;
  if (now.source === "setting") return withNoteOfReplacement(now, checks, changed);
  if (verification) return withCommands(now, [verification]);
  if (!checks || (checks.source === "setting" && !isCheckTyped)) return now;

  const approved = { ...checksFor(checks, changed), timeoutSeconds: now.timeoutSeconds };
  // The plan may have been to add the first checks of the project, or of one of its languages.
  if (approved.commands.length === 0) return now;
  if (approved.uncovered.length === 0) return approved;
  const added = checksFor(now, approved.uncovered);
  return { ...withCommands(approved, added.commands), uncovered: added.uncovered };
}

/** Whether one of these was detected at approval and is now gone from its manifest. */
export async function hasLostCheck(checks: Checks, changed: string[], ctx: ExtensionContext): Promise<boolean> {
  if (checks.source === "setting") return false;
  const now = await chooseChecks(ctx, { owner: "plan", root: checks.survey.root, changed });
  return checks.commands.some((command) => !includes(now, command));
}

/** The project's settings are files like any other, so the implementer could name an easier check there. */
function withNoteOfReplacement(now: Checks, approved: Checks | undefined, changed: string[]): Checks {
  const file = changed.find((path) => PROJECT_SETTINGS.test(path));
  const before = approved && nameChecks(approved);
  if (!file || !before || before === nameChecks(now)) return now;
  const note = `${file} changed during the flow, and the approved check (${before}) no longer runs.`;
  return { ...now, warnings: [...now.warnings, note] };
}

function withCommands(checks: Checks, more: VerificationCommand[]): Checks {
  return { ...checks, commands: [...checks.commands, ...more.filter((command) => !includes(checks, command))] };
}

function includes({ commands }: Checks, { display, cwd }: VerificationCommand): boolean {
  return commands.some((known) => known.display === display && known.cwd === cwd);
}
