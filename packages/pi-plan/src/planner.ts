// Everything that is loaded, and every tool and handler that is registered, only once planning is used.
import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
  SessionStartEvent,
} from "@earendil-works/pi-coding-agent";
import { oneLine } from "pi-workbench-core/host";
import { onRequestMessages } from "pi-workbench-core/host/request-messages";
import { FlowRunner } from "./flow/runner.ts";
import { createGuard, type Guard } from "./gate/guard.ts";
import { addInstructions } from "./mode/instructions.ts";
import { PlanMode } from "./mode/mode.ts";
import { ENTRY, type ModeState, type ModeStore } from "./mode/state.ts";
import { hasLevelArgument, type ThinkingLevels } from "./mode/thinking.ts";
import { say, showError } from "./output.ts";
import { approvePlan, takeOver } from "./plans/approve.ts";
import { registerAskQuestion } from "./plans/ask-question.ts";
import { restorePlan } from "./plans/context.ts";
import { registerWritePlan } from "./plans/write-plan.ts";
import { createTurnRunner, waitIfOneShot } from "./turns.ts";

type Command<Context> = (args: string, ctx: Context) => Promise<void>;

export interface Planner {
  start(how: { reason: SessionStartEvent["reason"]; isRequested: boolean }, ctx: ExtensionContext): Promise<void>;
  changeBranch(ctx: ExtensionContext, previous: ModeState): void;
  guard: Guard;
  toggle: Command<ExtensionContext>;
  approve: Command<ExtensionCommandContext>;
  flow: Command<ExtensionCommandContext>;
}

export function createPlanner(pi: ExtensionAPI, store: ModeStore, levels: ThinkingLevels): Planner {
  const mode = new PlanMode(pi, store, levels);
  const runTurn = createTurnRunner(pi);
  const runner = new FlowRunner(pi, runTurn);
  const services = { pi, store, levels, mode, runTurn };

  const activeTools = pi.getActiveTools();
  registerWritePlan(pi, store);
  registerAskQuestion(pi);
  // Registering activates a tool, and `defaultActive` is unknown to older hosts.
  if (!store.state.planning) pi.setActiveTools(activeTools);
  onRequestMessages(pi, (messages) => restorePlan(messages, store.state));
  pi.on("before_agent_start", (event) => (store.state.planning ? addInstructions(event) : undefined));
  pi.on("session_before_tree", (_event, ctx) => runner.suspend(ctx));
  pi.on("session_shutdown", async (_event, ctx) => {
    await runner.suspend(ctx);
    // An RPC client would go on showing these in the next session.
    if (ctx.hasUI) for (const key of [ENTRY.mode, ENTRY.flow]) ctx.ui.setStatus(key, undefined);
  });

  function command<Context extends ExtensionContext>(handler: Command<Context>): Command<Context> {
    return (args, ctx) => handler(args.trim(), ctx).catch((error) => showError(pi, ctx, error));
  }

  return {
    guard: createGuard(pi, store),

    changeBranch(ctx, previous) {
      mode.followBranch(ctx, previous);
      runner.showStatus(ctx);
    },

    async start({ reason, isRequested }, ctx) {
      if (reason === "new") await takeOver(ctx, services);
      if (isRequested && !store.state.planning) mode.enter(ctx, { keepLevel: hasLevelArgument() });
      mode.show(ctx);
      runner.showStatus(ctx);
      const prompt = isRequested ? promptAfterFlag() : undefined;
      if (prompt === undefined) return;
      // This event comes once, after every extension has started.
      pi.on("resources_discover", (_event, started) => waitIfOneShot(started, runTurn(prompt, started)));
    },

    toggle: command(async (args, ctx) => {
      if (args) throw new Error("/plan takes no arguments. Turn plan mode on with it, then send your request.");
      if (runner.isRunning) throw new Error("A flow is running. End it with /flow stop before you plan again.");
      if (store.state.planning) mode.leave(ctx);
      else mode.enter(ctx);
      await say(pi, ctx, store.state.planning ? "Plan mode is on: the agent reads and plans." : "Plan mode is off.");
    }),

    approve: command((args, ctx) => approvePlan(args, ctx, services)),

    flow: command(async (args, ctx) => {
      if (args === "" || args === "status") return runner.status(ctx);
      if (args === "stop") return runner.stop(ctx);
      if (args !== "resume")
        throw new Error(`"${oneLine(args, 40)}" is not an action. Use /flow status, stop or resume.`);
      if (store.state.planning) throw new Error("The flow changes files. Leave plan mode with /plan first.");
      return runner.resume(ctx);
    }),
  };
}

/** In `pi --plan "task"`, Pi takes the task for the flag's value and then drops it. */
function promptAfterFlag(): string | undefined {
  const index = process.argv.indexOf("--plan");
  const next = index < 0 ? undefined : process.argv[index + 1];
  return next && !/^(?:[-@]|true$)/.test(next) ? next : undefined;
}
