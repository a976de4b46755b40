import { runVerification, shellVerification } from "pi-workbench-core/verify";
import { testdir } from "pi-workbench-tooling/testkit";
import { takeCheckpoint } from "../../src/safety/checkpoint.ts";
import { settle } from "../../src/safety/settle.ts";
import { EditTracker } from "../../src/safety/tracker.ts";

/** Puts `story` under the safety net, with `line` as the check. What it does inside `asAgent` is one call. */
export async function guardedStory(root, line, story, options = {}) {
  const tracker = new EditTracker(await takeCheckpoint(root, testdir()));
  const asAgent = async (edit, { file, failed } = {}) => {
    await tracker.callBegins("call", file);
    edit();
    await tracker.callEnds("call", { failed });
  };
  await story(asAgent);
  const command = { display: line, run: (signal) => runVerification(shellVerification(line, root), { signal }) };
  return settle(await tracker.finish(), { command, ...options });
}

export const guarded = (root, line, edit, options) => guardedStory(root, line, (asAgent) => asAgent(edit), options);
