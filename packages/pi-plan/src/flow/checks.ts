// Which checks a flow runs. They are detected at approval, so that the implementer can add one but not take one away.
import { existsSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Checks, checksFor, chooseChecks, type VerificationCommand } from "pi-workbench-core/verify";
import type { FlowSetup } from "./setup.ts";

/** `changed` is from the top of the working tree, and empty before the first edit. */
export async function checksOfFlow(setup: FlowSetup, changed: string[], ctx: ExtensionContext): Promise<Checks> {
  if (!existsSync(ctx.cwd)) throw new Error(`the folder ${ctx.cwd} is gone, so no check can run. Restore it`);
  const now = await chooseChecks(ctx, { owner: "plan", root: setup.baseline.root, changed });
  const { checks, isCheckTyped, verification } = setup;
  if (now.source === "setting") return now;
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

function withCommands(checks: Checks, more: VerificationCommand[]): Checks {
  return { ...checks, commands: [...checks.commands, ...more.filter((command) => !includes(checks, command))] };
}

function includes({ commands }: Checks, { display, cwd }: VerificationCommand): boolean {
  return commands.some((known) => known.display === display && known.cwd === cwd);
}
