import { join } from "node:path";
import { type PiEvent, type PiOptions, runPi, startRpc } from "pi-workbench-tooling/testkit";

export const packages = ["pi-fallow"] as const;
export const PEER = join(import.meta.dirname, "../fixtures/peer.ts");

export function reportPathIn(text: string) {
  return /(?:Complete report: |"page","args":\[")([^\s"]+)/.exec(text)?.[1] ?? "";
}

/** A string is split into a command and its arguments. */
export function inputOf(call: string | object) {
  const [command, ...args] = typeof call === "string" ? call.split(" ") : [];
  return command ? { command, args } : call;
}

/** Makes the calls in one message to a real Pi, and returns each result under its name. */
export async function callTools<Name extends string>(calls: Record<Name, string | object>, options: PiOptions) {
  const steps = Object.values<string | object>(calls).map((call) => ({ tool: "fallow_run", args: inputOf(call) }));
  const pi = await runPi({ packages, script: [steps], ...options });
  const ids = pi.events.filter((event) => event.type === "tool_execution_end").map((event) => event.toolCallId);
  const results = Object.keys(calls).map((name, index) => [name, pi.toolResults[ids.indexOf(`call_0_${index}`)]]);
  return Object.fromEntries(results) as Record<Name, (typeof pi.toolResults)[number]>;
}

export function outputsOf(events: PiEvent[]) {
  return events
    .filter((event) => event.type === "entry_appended")
    .map((event) => event.entry as { customType: string; data: { text: string; level: string; data: never } })
    .filter((entry) => entry.customType === "fallow")
    .map((entry) => entry.data);
}

/** A Pi in RPC mode, and a function that runs `/fallow …` in it and returns the output. */
export async function slashSession(options: PiOptions) {
  const rpc = await startRpc({ packages, ...options });
  const fallow = async (args = "") => {
    const from = rpc.events.length;
    await rpc.prompt(`/fallow ${args}`.trim());
    await rpc.waitFor((event) => outputsOf([event]).length > 0, from);
    return outputsOf(rpc.events.slice(from))[0];
  };
  return { rpc, fallow };
}
