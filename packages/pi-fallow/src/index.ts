import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import {
  answer,
  joinWorkbench,
  lazy,
  registerOrderedTool,
  registerOutputRenderer,
  removeLeftoversAtStart,
} from "pi-workbench-core/entry";
import type { KnownProject } from "./commands/branches.ts";
import { createTool, effectOf } from "./tool.ts";

const loadTool = lazy(() => import("./surfaces/run-tool.ts"));
const loadCommand = lazy(() => import("./surfaces/run-command.ts"));
const loadStaticFindings = lazy(() => import("./surfaces/static-findings.ts"));
const loadCompletion = lazy(() => import("./surfaces/completion.ts"));
const loadStartUp = lazy(() => import("./surfaces/start-up.ts"));
const loadFixedFiles = lazy(() => import("./surfaces/fixed-files.ts"));
const loadWorkbenchPart = lazy(async () => (await import("./surfaces/workbench.ts")).WORKBENCH_PART);

export default function fallow(pi: ExtensionAPI): void {
  const ending = new AbortController();
  const project: KnownProject = { cwd: process.cwd(), branches: [] };
  const session = lazy(async () => (await import("./session.ts")).createSession(pi, ending.signal, project));

  // A `git commit` after a fix must hold that fix.
  registerOrderedTool(
    pi,
    createTool(async (_id, input, signal, _onUpdate, ctx) =>
      (await loadTool()).runTool({ session: await session(), ctx }, input, signal),
    ),
  );
  pi.registerCommand("fallow", {
    description: `[issues|all|pr|run|rerun|history|about|help|…] Find dead code, duplication, complexity and security candidates`,
    getArgumentCompletions: async (typed) => (await loadCompletion()).complete(typed, await session()),
    handler: async (input, ctx) => (await loadCommand()).runCommand(await session(), input, ctx),
  });
  registerOutputRenderer(pi, "fallow");
  removeLeftoversAtStart(pi);
  joinWorkbench(pi, { name: "pi-fallow", url: import.meta.url, load: loadWorkbenchPart });
  pi.on("session_start", ({ reason }, ctx) => {
    project.cwd = ctx.cwd;
    if (ctx.mode !== "tui") return;
    // Not awaited: nothing here may hold up the start, and all of it is optional.
    loadStartUp()
      .then(({ startUp }) => startUp(ctx, project, reason, ending.signal))
      .catch(() => {});
  });
  pi.on("session_before_compact", async (event) => (await loadFixedFiles()).listFixedFiles(event));
  pi.on("session_shutdown", () => ending.abort());

  answer(pi.events, "callEffect", effectOf);
  answer(pi.events, "staticFindings", async (request) =>
    (await loadStaticFindings()).staticFindings(await session(), request),
  );
}
