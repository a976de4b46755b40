// Tells the story as it happens, from Pi's own JSON events.
import { styleText } from "node:util";
import { cleanUp, messageText, type PiEvent, type RequestMessage, toolResultsOf } from "../testkit/index.ts";
import { TURNS } from "./script.ts";
import { runStory } from "./story.ts";

/** The arguments that say what a call is about. */
const SUBJECTS = ["command", "path", "symbol", "name", "newName", "from", "to", "title"];

const points = TURNS.map(({ point }) => point);

function show(heading: string, body = ""): void {
  console.log(`  ${styleText("cyan", heading)}`);
  if (body) console.log(indented(body));
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "    ");
}

/** The flow's prompts go on with the plan, or with advice that is meant for the model. */
function gistOf(prompt: string): string {
  return prompt.split(/\n\n(?:<plan|When you are done)/)[0] ?? "";
}

function narrateMessage(message: RequestMessage): void {
  const text = messageText(message);
  if (message.role === "user") show("Prompt", gistOf(text));
  if (message.role !== "assistant") return;
  const point = points.shift();
  if (point) console.log(`\n${styleText("bold", point)}`);
  if (text) show("Agent", text);
}

function narrate(event: PiEvent): void {
  const output = (event.entry as { data?: { text?: string } } | undefined)?.data?.text;
  const [result] = toolResultsOf([event]);
  if (event.type === "tool_execution_start") {
    const args = event.args as Record<string, string>;
    show([event.toolName, ...SUBJECTS.flatMap((name) => args[name] ?? [])].join(" "));
  } else if (result) console.log(styleText(result.isError ? "red" : "reset", indented(result.text)));
  else if (output) show("Pi", output);
  else if (event.type === "message_end") narrateMessage(event.message as RequestMessage);
}

console.log(`An agent adds a discount to a small shop, in a temporary folder, with all five packages.
The model is a script, so no API key is needed. Pi, the tools, Fallow and the sub-agents are real.
`);
try {
  const { code, stderr } = await runStory({}, narrate);
  process.stderr.write(stderr);
  console.log("\nTo try it with your own model: npm start");
  process.exitCode = code ?? 1;
} finally {
  await cleanUp();
}
