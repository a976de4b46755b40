import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf, oneLine, setExitStatus, showOutput } from "pi-workbench-core/host";
import { waitIfOneShot } from "pi-workbench-core/host/turn";
import { fromVersioned } from "pi-workbench-core/reports/versioned";
import { withProgress } from "pi-workbench-core/ui";
import { showError, showWarningStatus } from "../output.ts";
import { ENTRY, latestEntry } from "../state.ts";
import { discardBaseline } from "./baseline.ts";
import { advance, type FlowEvent, type FlowProgress, START } from "./machine.ts";
import { describeFlow, describePosition, hasSucceeded } from "./report.ts";
import { type FlowSetup, requireReviewer } from "./setup.ts";
import { performStep } from "./steps.ts";

interface Flow {
  setup: FlowSetup;
  progress: FlowProgress;
  /** Whether the current step was begun in an earlier run. */
  hasBegun: boolean;
}

const NO_FLOW = "This session has no flow. Approve a plan with /plan-approve flow to start one.";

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

  /** For a flow that is not running. */
  showStatus(ctx: ExtensionContext): void {
    const progress = latestEntry(ctx, ENTRY.progress) as FlowProgress | undefined;
    const position = progress?.version === 1 ? describePosition(progress) : undefined;
    showWarningStatus(ctx, ENTRY.flow, position && `flow paused while ${position} · /flow resume`);
  }

  async #drive(stored: Flow, ctx: ExtensionCommandContext, signal: AbortSignal): Promise<void> {
    let flow = this.#record(stored, { type: "resumed" });
    while (flow.progress.step.phase !== "finished" && flow.progress.paused === undefined) {
      const event = await this.#step(flow, ctx, signal);
      if (signal.aborted) return;
      flow = { ...this.#record(flow, event), hasBegun: false };
    }
    if (!hasSucceeded(flow.progress)) setExitStatus(ctx, 1);
    await this.#conclude(flow, ctx);
  }

  #step({ setup, progress, hasBegun }: Flow, ctx: ExtensionCommandContext, signal: AbortSignal): Promise<FlowEvent> {
    const closed = this.#closed;
    const view = { title: `flow: ${describePosition(progress)}`, key: ENTRY.flow, inFooter: true, closed };
    return withProgress(ctx, view, (shown) => {
      const onProgress = (status: string): void => shown.onProgress([oneLine(status, 120)]);
      return performStep(progress, { pi: this.#pi, ctx, setup, signal, closed, isResumed: hasBegun, onProgress });
    }).catch((error): FlowEvent => ({ type: "paused", reason: messageOf(error) }));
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
      forModel: how.tellModel ? text : undefined,
    });
  }
}

function readFlow(ctx: ExtensionContext): Flow | undefined {
  const setup = readEntry<FlowSetup>(ctx, ENTRY.flow);
  if (!setup) return undefined;
  const stored = readEntry<FlowProgress>(ctx, ENTRY.progress);
  return { setup, progress: stored ?? START, hasBegun: stored !== undefined };
}

function readEntry<T>(ctx: ExtensionContext, type: string): T | undefined {
  const stored = latestEntry(ctx, type);
  if (stored === undefined) return undefined;
  const entry = fromVersioned(stored, { 1: (value: T) => value });
  if (entry.status === "ok") return entry.value;
  throw new Error(`This session's flow cannot be used, because ${entry.reason}. Update pi-plan, or start a new flow.`);
}

function requireOpenFlow(ctx: ExtensionContext): Flow {
  const flow = readFlow(ctx);
  if (!flow) throw new Error(NO_FLOW);
  if (flow.progress.step.phase === "finished") throw new Error("The flow has already ended. See /flow status.");
  return flow;
}
