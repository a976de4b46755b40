import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { lazy, registerOutputRenderer } from "pi-workbench-core/entry";
import { answer } from "pi-workbench-core/protocol";
import { ENTRY, ModeStore, usesPlanning } from "./mode/state.ts";
import { ThinkingLevels } from "./mode/thinking.ts";

function completions(...choices: string[]): (typed: string) => { value: string; label: string }[] {
  return (typed) => choices.filter((value) => value.startsWith(typed)).map((value) => ({ value, label: value }));
}

export default function piPlan(pi: ExtensionAPI): void {
  const store = new ModeStore(pi);
  const levels = new ThinkingLevels(pi, store);
  let isLoaded = false;
  const planner = lazy(async () => {
    const { createPlanner } = await import("./planner.ts");
    isLoaded = true;
    return createPlanner(pi, store, levels);
  });

  pi.registerFlag("plan", { type: "boolean", description: "Start in plan mode" });
  pi.registerShortcut("ctrl+alt+p", {
    description: "Toggle plan mode",
    handler: async (ctx) => (await planner()).toggle("", ctx),
  });
  pi.registerCommand("plan", {
    description: "Toggle plan mode: explore and write a plan, with no changes to the project",
    handler: async (args, ctx) => (await planner()).toggle(args, ctx),
  });
  pi.registerCommand("plan-approve", {
    description: "Approve the latest plan and implement it: current, new or flow",
    getArgumentCompletions: completions("current", "new", "flow"),
    handler: async (args, ctx) => (await planner()).approve(args, ctx),
  });
  pi.registerCommand("flow", {
    description: "The implement, verify, review flow: status, stop or resume",
    getArgumentCompletions: completions("status", "stop", "resume"),
    handler: async (args, ctx) => (await planner()).flow(args, ctx),
  });
  registerOutputRenderer(pi, ENTRY.output);
  answer(pi.events, "planMode", () => ({ active: store.state.planning }));

  pi.on("session_start", async ({ reason }, ctx) => {
    store.restore(ctx);
    levels.start(reason, ctx);
    // The flag stays set in every session that replaces the first.
    const isRequested = reason === "startup" && pi.getFlag("plan") === true;
    if (isRequested || usesPlanning(ctx)) await (await planner()).start({ reason, isRequested }, ctx);
  });
  pi.on("session_tree", async (_event, ctx) => {
    const previous = store.state;
    store.restore(ctx);
    if (isLoaded || usesPlanning(ctx)) (await planner()).changeBranch(ctx, previous);
  });
  pi.on("thinking_level_select", (_event, ctx) => levels.noteChange(ctx));
  pi.on("model_select", (_event, ctx) => levels.apply(ctx));
  // Registered here, so that a planner which fails to load blocks the call instead of letting it through.
  pi.on("tool_call", async (call, ctx) => (store.state.planning ? (await planner()).guard(call, ctx) : undefined));
}
