import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** The descriptions of the tools that plan mode adds. */
export const PLAN_TOOLS = {
  write_plan: "Save the plan for the user to review. To revise it, call again with the whole new text.",
  ask_plan_question:
    "Ask the user one question that the plan depends on. They pick an option or type their own answer.",
};

/** Pi silently lets an extension that loaded earlier keep a tool's name. */
export function isOwnTool(pi: ExtensionAPI, name: string): boolean {
  if (!Object.hasOwn(PLAN_TOOLS, name)) return false;
  const tool = pi.getAllTools().find((each) => each.name === name);
  return tool?.description === PLAN_TOOLS[name as keyof typeof PLAN_TOOLS];
}
