import { joinArguments } from "../host/arguments.ts";
import { displayPath } from "../host/paths.ts";
import type { Checks } from "./checks.ts";
import type { VerificationCommand } from "./command.ts";
import type { Verification } from "./run.ts";

const MAX_NAMED = 4;

/** What to tell the user before any work starts. */
export function describeChecks(checks: Checks): string {
  const { source, commands, uncovered } = checks;
  if (commands.length === 0) {
    return "No check was found, so the result will be unverified. Set verifyCommand in .pi/review/settings.json or .pi/plan/settings.json to name one.";
  }
  const names = commands.map((command) => `\`${command.display}\`${whereItRuns(command, checks)}`);
  const origin = source === "setting" ? " (verifyCommand)" : "";
  const gap = uncovered.length > 0 ? ` No check covers ${firstFew(uncovered, ", ")}.` : "";
  return `Check: ${firstFew(names, ", then ")}${origin}.${gap}`;
}

/** The checks as one shell line, for a prompt or a report. */
export function nameChecks({ commands, survey }: Checks): string | undefined {
  const lines = commands.map(({ display, cwd }) =>
    cwd === survey.cwd ? display : `(cd ${joinArguments([displayPath(survey.cwd, cwd)])} && ${display})`,
  );
  return lines.join(" && ") || undefined;
}

/** What to say of a run before any edit. Undefined if it passed or was cancelled. */
export function describeFailingBefore({ passed, cannotStart, outcome, summary }: Verification): string | undefined {
  if (passed || outcome.kind === "cancelled") return undefined;
  return `The check ${cannotStart ? "cannot run" : "already fails"}, before any edit: ${summary}.`;
}

/** Such as ` in web`. Empty for the folder that the user is in. */
export function whereItRuns({ cwd }: VerificationCommand, { survey }: Checks): string {
  if (cwd === survey.cwd) return "";
  return cwd === survey.root ? " at the top of the repository" : ` in ${displayPath(survey.root, cwd)}`;
}

function firstFew(names: string[], separator: string): string {
  const rest = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(separator) + (rest > 0 ? ` and ${rest} more` : "");
}
