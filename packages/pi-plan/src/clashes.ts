// When two extensions have a command of one name, Pi numbers both, as in `flow:2`, and the plain name runs neither.
import type { ExtensionAPI, SlashCommandInfo } from "@earendil-works/pi-coding-agent";
import { COMMANDS, type PlanCommand } from "./state.ts";

function numbered(pi: ExtensionAPI, name: PlanCommand): SlashCommandInfo[] {
  return pi.getCommands().filter((command) => command.name.startsWith(`${name}:`) && command.source === "extension");
}

// The path that Pi reports depends on links and on how the package was installed; the description is ours alone.
function isOurs(command: SlashCommandInfo, name: PlanCommand): boolean {
  return command.description === COMMANDS[name].description;
}

/** The name under which Pi runs our command. */
export function invocationName(pi: ExtensionAPI, name: PlanCommand): string {
  return numbered(pi, name).find((command) => isOurs(command, name))?.name ?? name;
}

/** A flag has one value for all extensions, so `--plan` cannot be kept from another plan mode. */
export function describeOtherPlanMode(pi: ExtensionAPI): string | undefined {
  const other = numbered(pi, "plan").find((command) => !isOurs(command, "plan"));
  if (!other || invocationName(pi, "plan") === "plan") return undefined;
  return `--plan may also have turned on the plan mode of ${other.sourceInfo.path}, whose command is /${other.name}. To use pi-plan's alone, start without the flag and type /plan.`;
}
