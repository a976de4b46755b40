import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startRpc } from "pi-workbench-tooling/testkit";
import { beforeAll } from "vitest";
import { fixture } from "./helpers.ts";

/** Starts one Pi for a file's tests. Returns what gives a test a new session in it, with nothing left of the last. */
export function sharePi({ extensions = [], settings } = {}) {
  const shared = {};
  beforeAll(async () => {
    shared.pi = await startRpc({
      packages: ["pi-plan"],
      extensions: [fixture("session-tools.ts"), ...extensions],
      settings,
      script: (request) => shared.answer(request),
      onUi: (request) => shared.onUi?.(request),
    });
  }, 120_000);

  return async ({ script = [], onUi, planning = true } = {}) => {
    const { pi } = shared;
    const steps = Array.isArray(script) ? [...script] : undefined;
    shared.answer = steps ? () => steps.shift() : script;
    shared.onUi = onUi;
    for (const name of readdirSync(pi.cwd)) rmSync(join(pi.cwd, name), { recursive: true });
    rmSync(join(pi.agentDir, "plan"), { recursive: true, force: true });
    await pi.send({ type: "new_session" });
    pi.events.length = 0;
    pi.requests.length = 0;
    if (planning) await pi.prompt("/plan");
    return pi;
  };
}
