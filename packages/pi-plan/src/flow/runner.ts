import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, setExitStatus, showOutput } from "pi-workbench-core/host";
import { waitIfOneShot } from "pi-workbench-core/host/turn";
import { describeChecks } from "pi-workbench-core/verify";
import { say, showError, showWarningStatus } from "../output.ts";
import { ENTRY, latestEntry } from "../state.ts";
import { discardBaseline, keepBaseline, makeProvisional } from "./baseline.ts";
import { advance, type FlowEvent, type FlowProgress } from "./machine.ts";
import { describePausedFlows } from "./paused.ts";
import { describeFlow, describePosition, hasSucceeded } from "./report.ts";
import { requireReviewer } from "./setup.ts";
import type { StepContext } from "./steps/context.ts";
import { performStep } from "./steps/index.ts";
import { type Flow, readFlow } from "./stored.ts";
import { triage } from "./triage.ts";
import { watchStep } from "./watch.ts";

/** Drives the flow that is stored in the session. The session holds all its state; this holds only the live run. */
export class FlowRunner {
  readonly #pi: ExtensionAPI;
  readonly #closed: AbortSignal;
  #run: { controller: AbortController; done: Promise<void> } | undefined;

  constructor(pi: ExtensionAPI, closed: AbortSignal) {
    this.#pi = pi;
    this.#closed = closed;
  }

  get isRunning(): boolean {
    return this.#run !== undefined;
  }

  async status(ctx: ExtensionContext): Promise<void> {
    const flow = readFlow(ctx.sessionManager.getBranch());
    if (flow) await this.#report(flow, ctx, { isRunning: this.isRunning });
    else await say(this.#pi, ctx, await describeNoFlow(ctx));
  }

  async resume(ctx: ExtensionCommandContext): Promise<void> {
    await requireReviewer(this.#pi.events);
    const flow = await requireOpenFlow(ctx);
    if (this.#run) throw new Error("The flow is already running. See /flow status.");
    if (!existsSync(flow.setup.baseline.objectDirectory)) {
      throw new Error("This flow's baseline is gone, so its change cannot be reviewed. End it with /flow stop.");
    }
    const controller = new AbortController();
    const done = this.#drive(flow, ctx, controller.signal)
      .catch((error) => showError(this.#pi, ctx, error))
      .finally(() => {
        this.#run = undefined;
      });
    this.#run = { controller, done };
    await waitIfOneShot(ctx, done);
  }

  async stop(ctx: ExtensionContext): Promise<void> {
    await this.suspend(ctx);
    const flow = await requireOpenFlow(ctx);
    await this.#end(this.#record(flow, { type: "stopped" }), ctx);
  }

  /** Ends the live run, and leaves the stored flow where it is. */
  async suspend(ctx: ExtensionContext): Promise<void> {
    const run = this.#run;
    if (!run) return;
    run.controller.abort();
    await run.done;
    this.showStatus(ctx);
  }

  /** For a flow that is not running. */
  showStatus(ctx: ExtensionContext): void {
    const progress = latestEntry(ctx, ENTRY.progress) as FlowProgress | undefined;
    const position = progress?.version === 1 ? describePosition(progress) : undefined;
    showWarningStatus(ctx, ENTRY.flow, position && `flow paused while ${position} · /flow resume`);
  }

  async #drive(stored: Flow, ctx: ExtensionCommandContext, signal: AbortSignal): Promise<void> {
    const { checks } = stored.setup;
    if (checks && !stored.hasBegun) {
      const text = [describeChecks(checks), ...checks.warnings].join("\n");
      await say(this.#pi, ctx, text, checks.commands.length > 0 ? "info" : "warning");
    }
    let flow: Flow | undefined = this.#record(stored, { type: "resumed" });
    while (flow) {
      const event = await this.#step(flow, ctx, signal);
      if (signal.aborted) return;
      flow = { ...this.#record(flow, event), hasBegun: false };
      if (!isUnderWay(flow)) flow = await this.#conclude(flow, ctx, signal);
    }
  }

  /** Returns the flow if the user wants another pass. */
  async #conclude(flow: Flow, ctx: ExtensionContext, signal: AbortSignal): Promise<Flow | undefined> {
    if (!hasSucceeded(flow.progress)) setExitStatus(ctx, 1);
    // A finished flow cannot be resumed, so a kill while its findings are open must not leave its baseline for good.
    if (isFinished(flow)) makeProvisional(flow.setup.baseline);
    const choice = await triage(flow, this.#pi.events, ctx, signal);
    if (signal.aborted) {
      if (isFinished(flow)) await discardBaseline(flow.setup.baseline);
      return undefined;
    }
    const triaged = choice ? this.#record(flow, choice) : flow;
    if (!isUnderWay(triaged)) {
      await this.#end(triaged, ctx);
      return undefined;
    }
    keepBaseline(flow.setup.baseline);
    return triaged;
  }

  #step({ setup, progress, hasBegun }: Flow, ctx: ExtensionCommandContext, signal: AbortSignal): Promise<FlowEvent> {
    const closed = this.#closed;
    const title = `flow: ${describePosition(progress)}`;
    const watch: StepContext["watch"] = (work) => watchStep(ctx, { title, signal, closed }, work);
    const done = performStep(progress, { pi: this.#pi, ctx, setup, closed, isResumed: hasBegun, watch });
    return done.catch((error): FlowEvent => ({ type: "paused", reason: messageOf(error) }));
  }

  #record(flow: Flow, event: FlowEvent): Flow {
    let { setup } = flow;
    if (event.type === "prechecked" && event.baseline.tree !== setup.baseline.tree) {
      setup = { ...setup, baseline: event.baseline, dirtyAtStart: event.dirtyAtStart };
      this.#pi.appendEntry(ENTRY.flow, setup);
    }
    const progress = advance(flow.progress, event);
    this.#pi.appendEntry(ENTRY.progress, progress);
    return { ...flow, setup, progress };
  }

  async #end(flow: Flow, ctx: ExtensionContext): Promise<void> {
    if (isFinished(flow)) await discardBaseline(flow.setup.baseline);
    this.showStatus(ctx);
    await this.#report(flow, ctx, { isRunning: false, tellModel: isFinished(flow) });
  }

  #report(flow: Flow, ctx: ExtensionContext, how: { isRunning: boolean; tellModel?: boolean }): Promise<void> {
    const { setup, progress } = flow;
    const text = describeFlow(setup, progress, ctx.cwd, how.isRunning);
    return showOutput(this.#pi, ctx, {
      type: ENTRY.output,
      level: how.isRunning || hasSucceeded(progress) ? "info" : "warning",
      text,
      data: progress,
      forModel: how.tellModel ? text : undefined,
    });
  }
}

function isFinished({ progress }: Flow): boolean {
  return progress.step.phase === "finished";
}

function isUnderWay(flow: Flow): boolean {
  return !isFinished(flow) && flow.progress.paused === undefined;
}

async function describeNoFlow(ctx: ExtensionContext): Promise<string> {
  const wayOn = (await describePausedFlows(ctx)) ?? "Approve a plan with /plan-approve flow to start one.";
  return `This session has no flow. ${wayOn}`;
}

async function requireOpenFlow(ctx: ExtensionContext): Promise<Flow> {
  const flow = readFlow(ctx.sessionManager.getBranch());
  if (!flow) throw new Error(await describeNoFlow(ctx));
  if (isFinished(flow)) throw new Error("The flow has already ended. See /flow status.");
  return flow;
}
