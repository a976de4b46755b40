import type { Plan } from "../state.ts";

export function quotePlan({ path, text }: Plan): string {
  return `<plan file=${JSON.stringify(path)}>\n\n${text.trimEnd()}\n\n</plan>`;
}

export function implementationPrompt(plan: Plan): string {
  return `Plan mode is off, and I have approved the plan below. Implement it. It replaces any earlier draft.\n\n${quotePlan(plan)}`;
}
