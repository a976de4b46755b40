import { basename } from "node:path";
import { oneLine } from "pi-workbench-core/host/text";
import type { Plan } from "../state.ts";

/** Its first heading, or else its file's name. */
export function titleOf({ path, text }: Plan): string {
  return oneLine(/^#+ +(\S.*)$/m.exec(text)?.[1]?.trim() ?? basename(path, ".md"), 80);
}

export function quotePlan({ path, text }: Plan): string {
  return `<plan file=${JSON.stringify(path)}>\n\n${text.trimEnd()}\n\n</plan>`;
}

export function implementationPrompt(plan: Plan): string {
  return `Plan mode is off, and I have approved the plan below. Implement it. It replaces any earlier draft.\n\n${quotePlan(plan)}`;
}
