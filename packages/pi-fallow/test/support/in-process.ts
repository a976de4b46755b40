import { createEventBus } from "@earendil-works/pi-coding-agent";
import { createSession } from "../../src/session.ts";
import { runTool } from "../../src/surfaces/run-tool.ts";
import { type callTools, inputOf } from "./pi.ts";

export function newSession(cwd: string) {
  const pi = { events: createEventBus(), appendEntry: () => {} };
  return createSession(pi, new AbortController().signal, { cwd, branches: [] });
}

export async function withEnvironment<T>(env: NodeJS.ProcessEnv, work: () => Promise<T>) {
  const before = process.env;
  process.env = { ...before, ...env };
  return work().finally(() => {
    process.env = before;
  });
}

/** As `callTools`, with the real Fallow but without the cost of starting Pi. */
export const callInProcess: typeof callTools = (calls, { cwd = "", env = {} }) =>
  withEnvironment(env, async () => {
    const invocation = { session: newSession(cwd), ctx: { cwd } };
    const results = {};
    for (const [id, call] of Object.entries(calls)) {
      results[id] = await runTool(invocation, inputOf(call)).then(
        ({ content, details }) => ({ isError: false, text: content[0].text, details }),
        (error) => ({ isError: true, text: error.message }),
      );
    }
    return results;
  });
