// A child's tool whose work is done in the parent, over Node's channel between the two.
import type { ChildProcess } from "node:child_process";
import { messageOf } from "../host/text.ts";
import type { ParentCall, ParentReply, ParentTool } from "./job.ts";

interface Listeners {
  /** Told whenever the child begins or ceases to wait for us. */
  onWaiting(isWaiting: boolean): void;
}

/** Runs the child's calls one at a time. Returns what to call when it has ended, which stops any that still runs. */
export function serveTools(
  child: ChildProcess,
  tools: readonly ParentTool[],
  { onWaiting }: Listeners,
): () => Promise<void> {
  const ended = new AbortController();
  let queue = Promise.resolve();

  const serve = async ({ id, name, input }: ParentCall): Promise<void> => {
    const tool = tools.find((each) => each.name === name);
    if (!tool || ended.signal.aborted) return;
    onWaiting(true);
    const reply: ParentReply = await tool.execute(input, ended.signal).then(
      (text) => ({ id, text, isError: false }),
      (error: unknown) => ({ id, text: messageOf(error), isError: true }),
    );
    onWaiting(false);
    // The callback takes the error of a child that has gone.
    child.send(reply, () => {});
  };
  child.on("message", (call) => {
    queue = queue.then(() => serve(call as ParentCall));
  });

  return () => {
    ended.abort();
    return queue;
  };
}
