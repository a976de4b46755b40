import { runProcess } from "pi-workbench-core/process";
import { createSandbox, messageText, startRpc, toolResultsOf } from "../../testkit/index.ts";
import { compare, type Row, timed } from "../measure.ts";

const PROMPTS = Array.from({ length: 8 }, (_, index) => `Task ${index + 1}`);

export default async function* review(): AsyncIterable<Row> {
  const sandbox = await createSandbox({
    script: ({ messages }) =>
      messageText(messages.at(-1)) === "go"
        ? { tool: "subagent", args: { mode: "parallel", prompts: PROMPTS } }
        : "done",
  });
  // The parent is already running, as it is for a user. Its own two requests are counted against us.
  const parent = await startRpc({ sandbox, packages: ["pi-review"] });
  const ours = timed(async () => {
    const [result] = toolResultsOf(await parent.prompt("go"));
    if (!result?.text.startsWith("8 of 8")) throw new Error(`The children did not all answer: ${result?.text}`);
  });
  // Started as children are, each in a session of its own: Linux shares a busy processor out by session.
  const { host, cwd, env } = sandbox;
  const bare = [host.cli, "--mode", "json", "--no-session", "-p"];
  const baseline = timed(async () => {
    const runs = await Promise.all(PROMPTS.map((prompt) => runProcess(host.node, [...bare, prompt], { cwd, env })));
    if (runs.some(({ stdout }) => !stdout.includes('"text":"done"'))) throw new Error("A bare Pi gave no answer.");
  });
  const work =
    "Eight children through `subagent`, against eight bare `pi --mode json -p --no-session` with no extension";
  yield await compare({ work, ours, baseline, atMost: 1.2, pairs: 9 });
  await parent.close();
}
