import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, oneLine, setExitStatus, showOutput } from "pi-workbench-core/host";
import { paint } from "../mode/mode.ts";
import { showError } from "../output.ts";
import { ENTRY, latestEntry } from "../state.ts";
import { type RunTurn, waitIfOneShot } from "../turns.ts";
import { advance, type FlowEvent, type FlowProgress, START } from "./machine.ts";
import { describeFlow, describePosition, hasSucceeded } from "./report.ts";
import { discardBaseline, type FlowSetup, requireReviewer, requireSettings } from "./setup.ts";
import { performStep } from "./steps.ts";

interface Flow {
  setup: FlowSetup;
  progress: FlowProgress;
  hasBegun: boolean;
}

const NO_FLOW = "This session has no flow. Approve a plan with /plan-approve flow to start one.";

/** Drives the flow that is stored in the session. The session holds all its state; this holds only the live run. */
export class FlowRunner {
  readonly #pi: ExtensionAPI;
  readonly #runTurn: RunTurn;
  #run: { controller: AbortController; done: Promise<void> } | undefined;

  constructor(pi: ExtensionAPI, runTurn: RunTurn) {
    this.#pi = pi;
    this.#runTurn = runTurn;
  }

  get isRunning(): boolean {
    return this.#run !== undefined;
  }

  async status(ctx: ExtensionContext): Promise<void> {
    const flow = readFlow(ctx);
    if (flow) await this.#report(flow, ctx, { isRunning: this.isRunning });
    else await showOutput(this.#pi, ctx, { type: ENTRY.output, text: NO_FLOW });
  }

  async resume(ctx: ExtensionCommandContext): Promise<void> {
    await requireReviewer(this.#pi.events);
    if (this.#run) throw new Error("The flow is already running. See /flow status.");
    const flow = requireOpenFlow(ctx);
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
    const flow = requireOpenFlow(ctx);
    await this.#conclude(this.#record(flow, { type: "stopped" }), ctx);
  }

  /** Ends the live run, and leaves the stored flow where it is. */
  async suspend(ctx: ExtensionContext): Promise<void> {
    const run = this.#run;
    if (!run) return;
    run.controller.abort();
    await run.done;
    this.showStatus(ctx);
  }

  showStatus(ctx: ExtensionContext, detail?: string): void {
    if (!ctx.hasUI) return;
    const progress = latestEntry(ctx, ENTRY.progress) as FlowProgress | undefined;
    const position = progress?.version === 1 ? describePosition(progress) : undefined;
    const text =
      detail === undefined
        ? paint(ctx, "warning", `flow paused while ${position} · /flow resume`)
        : paint(ctx, "accent", `flow: ${position}${detail && ` · ${oneLine(detail, 120)}`}`);
    ctx.ui.setStatus(ENTRY.flow, position && text);
  }

  async #drive(stored: Flow, ctx: ExtensionCommandContext, signal: AbortSignal): Promise<void> {
    let flow = this.#record(stored, { type: "resumed" });
    let isResumed = stored.hasBegun;
    const onProgress = (detail: string): void => this.showStatus(ctx, detail);
    const shared = { setup: flow.setup, ctx, events: this.#pi.events, runTurn: this.#runTurn, signal, onProgress };
    while (flow.progress.step.phase !== "finished" && flow.progress.paused === undefined) {
      onProgress("");
      const { progress } = flow;
      const event = await requireSettings(ctx)
        .then((settings) => performStep(progress, { ...shared, settings, isResumed }))
        .catch((error): FlowEvent => ({ type: "paused", reason: messageOf(error) }));
      if (signal.aborted) return;
      flow = this.#record(flow, event);
      isResumed = false;
    }
    if (!hasSucceeded(flow.progress)) setExitStatus(ctx, 1);
    await this.#conclude(flow, ctx);
  }

  #record(flow: Flow, event: FlowEvent): Flow {
    const progress = advance(flow.progress, event);
    this.#pi.appendEntry(ENTRY.progress, progress);
    return { ...flow, progress };
  }

  async #conclude(flow: Flow, ctx: ExtensionContext): Promise<void> {
    const isFinished = flow.progress.step.phase === "finished";
    if (isFinished) await discardBaseline(flow.setup.baseline);
    this.showStatus(ctx);
    await this.#report(flow, ctx, { isRunning: false, tellModel: isFinished });
  }

  #report(flow: Flow, ctx: ExtensionContext, how: { isRunning: boolean; tellModel?: boolean }): Promise<void> {
    const { setup, progress } = flow;
    const text = describeFlow(setup, progress, ctx.cwd, how.isRunning);
    return showOutput(this.#pi, ctx, {
      type: ENTRY.output,
      level: how.isRunning || hasSucceeded(progress) ? "info" : "warning",
      text,
      data: progress,
      ...(how.tellModel && { forModel: text }),
    });
  }
}

function readFlow(ctx: ExtensionContext): Flow | undefined {
  const setup = latestEntry(ctx, ENTRY.flow) as FlowSetup | undefined;
  const stored = latestEntry(ctx, ENTRY.progress) as FlowProgress | undefined;
  if (!setup) return undefined;
  const progress = stored ?? START;
  if (setup.version !== 1 || progress.version !== 1) {
    throw new Error("This flow was stored by a later version of pi-plan. Update pi-plan to use it.");
  }
  return { setup, progress, hasBegun: stored !== undefined };
}

function requireOpenFlow(ctx: ExtensionContext): Flow {
  const flow = readFlow(ctx);
  if (!flow) throw new Error(NO_FLOW);
  if (flow.progress.step.phase === "finished") throw new Error("The flow has already ended. See /flow status.");
  return flow;
}
