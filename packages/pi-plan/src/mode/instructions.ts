import type { BeforeAgentStartEvent, BeforeAgentStartEventResult } from "@earendil-works/pi-coding-agent";

const ASKING =
  "Tests, builds and scripts interrupt the user for permission, so run them only when the plan depends on the result.";
const TRYING = "Tests, builds and scripts run in a throw-away view, which keeps nothing and has no network.";

const instructions = (
  otherCommands: string,
): string => `Plan mode is on. Your job is to understand the task and write a plan; the user decides when it is carried out.
- Change nothing. Edits and shell commands that write are refused, so do not look for another way to make them.
- Read and search freely. Shell commands that provably only read run at once; put \`--\` before file arguments that come from a variable or start with a glob. ${otherCommands}
- Look in the code before you ask. For a choice that only the user can make, call ask_plan_question.
- Finish with write_plan. Someone who has not seen this conversation may implement it, so give the goal, the decisions taken, the steps with their files, and how to check the result. Then stop.`;

export function addInstructions(
  event: BeforeAgentStartEvent,
  triesCommands: boolean,
): BeforeAgentStartEventResult | undefined {
  const text = instructions(triesCommands ? TRYING : ASKING);
  // A section of its own leaves the cached prompt intact. Older hosts have none.
  const { sections } = event.systemPromptOptions as Partial<typeof event.systemPromptOptions>;
  if (!sections) return { systemPrompt: `${event.systemPrompt}\n\n${text}` };
  sections.plan_mode = text;
  return undefined;
}
