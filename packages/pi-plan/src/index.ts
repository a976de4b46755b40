import { existsSync, readdirSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import {
  answer,
  completeFrom,
  joinWorkbench,
  lazy,
  registerOutputRenderer,
  removeLeftoversAtStart,
} from "pi-workbench-core/entry";
import type { ThinkingLevels } from "./mode/thinking.ts";
import type { Planner } from "./planner.ts";
import {
  COMMANDS,
  currentChoice,
  ENTRY,
  FLAG,
  type ModelChoice,
  ModeStore,
  type PlanCommand,
  storageFolder,
  usesPlanning,
} from "./state.ts";

const TYPED_COMMAND = /^\/(plan|plan-approve|flow)(?: (.*))?$/s;
const loadWorkbenchPart = lazy(async () => (await import("./workbench.ts")).WORKBENCH_PART);

export default async function piPlan(pi: ExtensionAPI): Promise<void> {
  const store = new ModeStore(pi);
  let choiceAtStart: ModelChoice | undefined;
  let levels: ThinkingLevels | undefined;
  let lastLevelEvent: Promise<void> | undefined;
  let isPlannerLoaded = false;

  const loadLevels = lazy(async () => {
    const { ThinkingLevels } = await import("./mode/thinking.ts");
    levels = new ThinkingLevels(pi, store, choiceAtStart);
    return levels;
  });
  const loadPlanner = lazy(async () => {
    const { createPlanner } = await import("./planner.ts");
    isPlannerLoaded = true;
    return createPlanner(pi, store, levels as ThinkingLevels);
  });
  const pausedFlows = lazy(() => import("./flow/paused.ts"));
  const planner = (): Promise<Planner> => loadLevels().then(loadPlanner);

  if (mayBeGivenFlag()) (await import("./flag.ts")).offerFlag(pi);
  pi.registerShortcut("ctrl+alt+p", {
    description: "Toggle plan mode",
    handler: async (ctx) => (await planner()).toggle(ctx),
  });
  for (const name of Object.keys(COMMANDS) as PlanCommand[]) {
    const { description, choices } = COMMANDS[name];
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: (typed) => completeFrom(choices, typed),
      handler: async (args, ctx) => (await planner()).runCommand(name, args, ctx),
    });
  }
  registerOutputRenderer(pi, ENTRY.output);
  removeLeftoversAtStart(pi);
  joinWorkbench(pi, { name: "pi-plan", url: import.meta.url, load: loadWorkbenchPart });
  answer(pi.events, "planMode", () => ({ active: store.state.planning }));

  pi.on("session_start", async ({ reason }, ctx) => {
    store.restore(ctx);
    choiceAtStart = currentChoice(pi, ctx);
    if (existsSync(storageFolder("thinking"))) (await loadLevels()).start(reason, ctx);
    pi.registerFlag("plan", FLAG);
    // The flag stays set in every session that replaces the first.
    const isRequested = reason === "startup" && Boolean(pi.getFlag("plan"));
    if (isRequested || usesPlanning(ctx)) await (await planner()).start({ reason, isRequested }, ctx);
    if (reason === "startup" && ctx.hasUI && holdsBaselines()) await (await pausedFlows()).mentionPausedFlows(ctx);
  });
  pi.on("session_tree", async (_event, ctx) => {
    const previous = store.state;
    store.restore(ctx);
    if (isPlannerLoaded || usesPlanning(ctx)) (await planner()).changeBranch(ctx, previous);
  });
  pi.on("input", async ({ text, source }) => {
    const [, name, args = ""] = TYPED_COMMAND.exec(text) ?? [];
    if (!name || source === "extension") return undefined;
    return (await planner()).claimInput(name as PlanCommand, args);
  });
  pi.on("thinking_level_select", (_event, ctx) => {
    // Pi does not wait for this event, so the model may change, or the session end, while the module loads.
    const choice = currentChoice(pi, ctx);
    if (levels) levels.noteChange(choice, ctx);
    else lastLevelEvent = loadLevels().then((loaded) => loaded.noteChange(choice, ctx));
  });
  pi.on("session_shutdown", () => lastLevelEvent);
  pi.on("model_select", async (_event, ctx) => (levels ?? (await loadLevels())).apply(ctx));
  // Registered here, so that a planner which fails to load blocks the call instead of letting it through.
  pi.on("tool_call", async (call, ctx) => (store.state.planning ? (await planner()).guard(call, ctx) : undefined));
}

function holdsBaselines(): boolean {
  const folder = storageFolder("baselines");
  return existsSync(folder) && readdirSync(folder).length > 0;
}

/** A program that embeds Pi has a title of its own, and may pass flags that are not on its command line. */
function mayBeGivenFlag(): boolean {
  const isPi = /^pi(?:-rpc)?$/.test(process.title);
  return !isPi || process.argv.some((word) => /^(?:--plan(?:=|$)|--help$|-h$)/.test(word));
}
