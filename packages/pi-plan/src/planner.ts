// Everything that is loaded, and every tool and handler that is registered, only once planning is used.
import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
  InputEventResult,
  SessionStartEvent,
  ToolCallEvent,
  ToolCallEventResult,
} from "@earendil-works/pi-coding-agent";
import { isChildAgent } from "pi-workbench-core/entry";
import { oneLine } from "pi-workbench-core/host";
import { onRequestMessages } from "pi-workbench-core/host/request-messages";
import { runTurn, waitIfOneShot } from "pi-workbench-core/host/turn";
import { approvePlan } from "./approval/approve.ts";
import { takeOver } from "./approval/hand-over.ts";
import { describeOtherPlanMode, invocationName } from "./clashes.ts";
import { promptAfterFlag } from "./flag.ts";
import { FlowRunner } from "./flow/runner.ts";
import { Guard } from "./gate/guard.ts";
import { whyNoTrial } from "./gate/trial-runs.ts";
import { addInstructions } from "./mode/instructions.ts";
import { PlanMode } from "./mode/mode.ts";
import { hasLevelArgument, type ThinkingLevels } from "./mode/thinking.ts";
import { say, showError, warn, warnOnce } from "./output.ts";
import { registerAskQuestion } from "./plans/ask-question.ts";
import { remindOfPlan } from "./plans/reminder.ts";
import { registerWritePlan } from "./plans/write-plan.ts";
import { explainProblem, loadSettings, type PlanSettings } from "./settings.ts";
import { ENTRY, type ModeState, type ModeStore, type PlanCommand } from "./state.ts";

type CommandHandler = (args: string, ctx: ExtensionCommandContext) => Promise<void>;

export interface Planner {
  start(how: { reason: SessionStartEvent["reason"]; isRequested: boolean }, ctx: ExtensionContext): Promise<void>;
  changeBranch(ctx: ExtensionContext, previous: ModeState): void;
  guard(call: ToolCallEvent, ctx: ExtensionContext): Promise<ToolCallEventResult | undefined>;
  toggle(ctx: ExtensionContext): Promise<void>;
  runCommand(name: PlanCommand, args: string, ctx: ExtensionCommandContext): Promise<void>;
  /** Runs a command that was typed by its plain name after Pi numbered it, and would otherwise go to the model. */
  claimInput(name: PlanCommand, args: string): Promise<InputEventResult | undefined>;
}

export function createPlanner(pi: ExtensionAPI, store: ModeStore, levels: ThinkingLevels): Planner {
  const mode = new PlanMode(pi, store, levels);
  const session = new AbortController();
  const runner = new FlowRunner(pi, session.signal);
  const services = { pi, store, levels, mode, closed: session.signal };
  const guard = new Guard(pi, store);
  const warnOfSettings = warnOnce();

  const activeTools = pi.getActiveTools();
  registerWritePlan(pi, store, readSettings);
  registerAskQuestion(pi);
  // Registering activates a tool, and `defaultActive` is unknown to older hosts.
  if (!store.state.planning) pi.setActiveTools(activeTools);
  onRequestMessages(pi, (messages, ctx) => remindOfPlan(messages, { pi, ctx, state: store.state }));
  pi.on("before_agent_start", async (event, ctx) => {
    if (!store.state.planning) return undefined;
    const triesCommands = readSettings(ctx).trialRuns === "always" && !(await whyNoTrial(ctx.cwd));
    return addInstructions(event, triesCommands);
  });
  pi.on("session_before_tree", (_event, ctx) => runner.suspend(ctx));
  pi.on("session_shutdown", async (_event, ctx) => {
    const suspended = runner.suspend(ctx);
    session.abort();
    await suspended;
    // An RPC client would go on showing these in the next session.
    if (ctx.hasUI) for (const key of [ENTRY.mode, ENTRY.flow]) ctx.ui.setStatus(key, undefined);
  });

  function readSettings(ctx: ExtensionContext): PlanSettings {
    const { settings, problems } = loadSettings(ctx);
    for (const problem of problems) warnOfSettings(ctx, `pi-plan: ${explainProblem(problem)}`);
    return settings;
  }

  async function toggle(ctx: ExtensionContext): Promise<void> {
    if (runner.isRunning) throw new Error("A flow is running. End it with /flow stop before you plan again.");
    if (store.state.planning) mode.leave(ctx);
    else await mode.resume(ctx);
    if (store.state.planning) readSettings(ctx);
    await say(pi, ctx, store.state.planning ? "Plan mode is on: the agent reads and plans." : "Plan mode is off.");
  }

  const handlers: Record<PlanCommand, CommandHandler> = {
    async plan(args, ctx) {
      if (!args || !store.state.planning) await toggle(ctx);
      if (args) await waitIfOneShot(ctx, runTurn(pi, ctx, args));
    },
    async "plan-approve"(args, ctx) {
      if (runner.isRunning) throw new Error("A flow is running. End it with /flow stop before you approve a plan.");
      return approvePlan(args, readSettings(ctx), ctx, services);
    },
    async flow(args, ctx) {
      if (args === "" || args === "status") return runner.status(ctx);
      if (args === "stop") return runner.stop(ctx);
      if (args !== "resume") {
        throw new Error(`"${oneLine(args, 40)}" is not an action. Use /flow status, stop or resume.`);
      }
      if (store.state.planning) throw new Error("The flow changes files. Leave plan mode with /plan first.");
      return runner.resume(ctx);
    },
  };
  /** Those who wait for a command that they have sent through Pi, in order. */
  const claims: (() => void)[] = [];

  return {
    // The settings are read at each call, so that an addition counts at once.
    guard: (call, ctx) => guard.admit(call, readSettings(ctx), ctx),

    changeBranch(ctx, previous) {
      mode.followBranch(ctx, previous);
      runner.showStatus(ctx);
    },

    async start({ reason, isRequested }, ctx) {
      if (reason === "new") await takeOver(ctx, services);
      if (isRequested && !store.state.planning) mode.enter(ctx, { keepLevel: hasLevelArgument() });
      mode.show(ctx);
      runner.showStatus(ctx);
      if (store.state.planning) readSettings(ctx);
      if (!isRequested) return;
      const otherPlanMode = describeOtherPlanMode(pi);
      if (otherPlanMode) warn(ctx, otherPlanMode);
      const prompt = promptAfterFlag();
      if (prompt === undefined) return;
      // This event comes once, after every extension has started.
      pi.on("resources_discover", (_event, started) => waitIfOneShot(started, runTurn(pi, started, prompt)));
    },

    toggle: (ctx) => toggle(ctx).catch((error) => showError(pi, ctx, error)),

    async runCommand(name, args, ctx) {
      const release = claims.shift();
      await handlers[name](args.trim(), ctx)
        .catch((error) => showError(pi, ctx, error))
        .finally(release);
    },

    async claimInput(name, args) {
      const invocation = invocationName(pi, name);
      // A child's prompt is only ever text.
      if (invocation === name || isChildAgent()) return undefined;
      // Only Pi can make the context that a command needs.
      await new Promise<void>((release) => {
        claims.push(release);
        pi.sendUserMessage(`/${invocation} ${args}`, { expandPromptTemplates: true });
      });
      return { action: "handled" };
    },
  };
}
