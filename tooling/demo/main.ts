// Tells the story as it happens, from Pi's own JSON events.
import { styleText } from "node:util";
import { cleanUp, git, messageText, type PiEvent, type RequestMessage, toolResultsOf } from "../testkit/index.ts";
import { runStory } from "./story.ts";

function show(heading: string, body = ""): void {
  console.log(`\n${styleText(["bold", "cyan"], heading)}${body && `\n${body.replace(/^/gm, "  ")}`}`);
}

function narrate(event: PiEvent): void {
  const message = event.message as RequestMessage | undefined;
  const output = (event.entry as { data?: { text?: string } } | undefined)?.data?.text;
  const [result] = toolResultsOf([event]);
  if (event.type === "tool_execution_start") show(`${event.toolName} ${JSON.stringify(event.args)}`);
  else if (result) console.log(styleText(result.isError ? "red" : "reset", result.text.replace(/^/gm, "  ")));
  else if (output) show("Pi", output);
  else if (event.type === "message_end" && messageText(message)) {
    if (message?.role === "user") show("Prompt", messageText(message));
    if (message?.role === "assistant") show("Scripted model", messageText(message));
  }
}

console.log(
  "The model here is a script, so no API key is needed. Pi, the tools, Fallow and the child agents are real.",
);
try {
  const { code, stderr, cwd } = await runStory({}, narrate);
  show("git diff", git(cwd, "diff"));
  process.stderr.write(stderr);
  process.exitCode = code ?? 1;
} finally {
  await cleanUp();
}
