import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { showWarningStatus, warn } from "../output.ts";
import { ENTRY, type ModelChoice, type ModeState, type ModeStore } from "../state.ts";
import { isOwnTool, PLAN_TOOLS } from "./own-tools.ts";
import { isSameModel, type ThinkingLevels } from "./thinking.ts";

/** Pi has these but leaves them off by default. */
const EXPLORING_TOOLS = ["grep", "find", "ls"];

const NO_PERMISSIONS: Partial<ModeState> = { allowed: [], allowedPrefixes: undefined, triesCommands: undefined };

/** Turns plan mode on and off, and keeps Pi's tools, thinking level and footer in step with it. */
export class PlanMode {
  readonly #pi: ExtensionAPI;
  readonly #store: ModeStore;
  readonly #levels: ThinkingLevels;
  #borrowed: readonly string[] = [];

  constructor(pi: ExtensionAPI, store: ModeStore, levels: ThinkingLevels) {
    this.#pi = pi;
    this.#store = store;
    this.#levels = levels;
  }

  enter(ctx: ExtensionContext, { keepLevel = false } = {}): void {
    const active = this.#pi.getActiveTools();
    const borrowedTools = EXPLORING_TOOLS.filter((name) => !active.includes(name));
    const before = this.#levels.current(ctx);
    this.#store.update({ ...NO_PERMISSIONS, planning: true, borrowedTools, before });
    if (!keepLevel) this.#levels.apply(ctx);
    this.show(ctx);
    if (!this.#pi.getActiveTools().includes("write_plan")) {
      warn(ctx, "No plan can be saved, because Pi's tool options leave out write_plan. Add it to --tools.");
    } else if (!isOwnTool(this.#pi, "write_plan")) {
      warn(ctx, "No plan can be approved, because another extension's write_plan is in use. Disable one of the two.");
    }
  }

  /** Enters plan mode with the model that last planned, unless the user has picked another since. */
  async resume(ctx: ExtensionContext): Promise<void> {
    const { loan } = this.#store.state;
    if (loan && isSameModel(loan.builder, ctx.model)) await this.useModel({ ...loan.planner, level: undefined }, ctx);
    if (loan) this.#store.update({ loan: undefined });
    this.enter(ctx);
  }

  /** Switches to the model that builds, until planning is resumed. */
  async lendModel(builder: ModelChoice, ctx: ExtensionContext): Promise<void> {
    const planner = this.#levels.current(ctx);
    await this.useModel(builder, ctx);
    this.#store.update({ loan: planner && { planner, builder } });
  }

  async useModel({ provider, id, level }: ModelChoice, ctx: ExtensionContext): Promise<void> {
    const model = ctx.modelRegistry.find(provider, id);
    if (model && !isSameModel(model, ctx.model)) await this.#pi.setModel(model);
    if (level) this.#levels.set(level, ctx);
  }

  leave(ctx: ExtensionContext, change: Partial<ModeState> = {}): void {
    const { planning, before } = this.#store.state;
    this.#store.update({ ...change, ...NO_PERMISSIONS, planning: false, before: undefined });
    if (!planning) return;
    if (isSameModel(before, ctx.model)) this.#levels.set(before?.level, ctx);
    else this.#levels.apply(ctx, before?.level);
    this.show(ctx);
  }

  /** After `/tree`, which changes neither the thinking level nor the footer by itself. */
  followBranch(ctx: ExtensionContext, previous: ModeState): void {
    const { planning } = this.#store.state;
    if (planning !== previous.planning) {
      this.#levels.apply(ctx, previous.before?.level);
      if (ctx.hasUI) ctx.ui.notify(`Plan mode is ${planning ? "on" : "off"} at this point of the session.`, "info");
    }
    this.show(ctx);
  }

  /** Makes the tools and the footer match the stored state. */
  show(ctx: ExtensionContext): void {
    const { planning, borrowedTools } = this.#store.state;
    const own = Object.keys(PLAN_TOOLS).filter((name) => isOwnTool(this.#pi, name));
    const wanted = planning ? [...borrowedTools, ...own] : [];
    const unwanted = [...own, ...this.#borrowed];
    if (!answeredSinceLastChange(ctx)) unwanted.push(...borrowedTools);
    const active = this.#pi.getActiveTools();
    const kept = active.filter((name) => !unwanted.includes(name));
    const next = [...new Set([...kept, ...wanted])];
    if (next.toSorted().join() !== active.toSorted().join()) this.#pi.setActiveTools(next);
    this.#borrowed = planning ? borrowedTools : [];
    showWarningStatus(ctx, ENTRY.mode, planning ? "plan mode" : undefined);
  }
}

// Pi restores the tools of the last request, which still include the borrowed ones if none was made since planning ended.
function answeredSinceLastChange(ctx: ExtensionContext): boolean {
  const last = ctx.sessionManager
    .getBranch()
    .findLast((entry) => entry.type === "message" || (entry.type === "custom" && entry.customType === ENTRY.mode));
  return last?.type === "message";
}
