import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { lazy, registerOutputRenderer } from "pi-workbench-core/entry";
import { answer } from "pi-workbench-core/protocol";
import { ARGUMENT_HINT } from "./commands/registry.ts";
import { createTool, effectOf } from "./tool.ts";

const loadTool = lazy(() => import("./surfaces/run-tool.ts"));
const loadCommand = lazy(() => import("./surfaces/run-command.ts"));
const loadStaticFindings = lazy(() => import("./surfaces/static-findings.ts"));

export default function fallow(pi: ExtensionAPI): void {
  const ending = new AbortController();
  const session = lazy(async () => (await import("./session.ts")).createSession(pi, ending.signal));

  pi.registerTool(
    createTool(async (_id, input, signal, _onUpdate, { cwd }) =>
      (await loadTool()).runTool(await session(), input, cwd, signal),
    ),
  );
  pi.registerCommand("fallow", {
    description: `${ARGUMENT_HINT} Find dead code, duplication, complexity and security candidates`,
    handler: async (input, ctx) => (await loadCommand()).runCommand(await session(), input, ctx),
  });
  registerOutputRenderer(pi, "fallow");
  pi.on("session_shutdown", () => ending.abort());

  answer(pi.events, "callEffect", effectOf);
  answer(pi.events, "staticFindings", async (request) =>
    (await loadStaticFindings()).staticFindings(await session(), request),
  );
}
