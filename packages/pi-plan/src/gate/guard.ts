import type { ExtensionAPI, ExtensionContext, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { splitArguments } from "pi-workbench-core/host";
import type { ToolCall } from "pi-workbench-core/protocol";
import { warnOnce } from "../output.ts";
import type { PlanSettings } from "../settings.ts";
import type { ModeStore } from "../state.ts";
import { askPermission, explain, type Permission, permissionKey } from "./permission.ts";
import type { Objection, Ruling } from "./ruling.ts";
import { judgeCall, unwrap } from "./tools.ts";
import { TrialRuns, whyNoTrial } from "./trial-runs.ts";

type Fate = { kind: "runs" | "trial" } | { kind: "refused"; reason: string };

/** Decides what becomes of each tool call in plan mode. */
export class Guard {
  readonly #pi: ExtensionAPI;
  readonly #store: ModeStore;
  readonly #trials: TrialRuns;
  readonly #warnOnce = warnOnce();
  #lastDialog: Promise<unknown> = Promise.resolve();

  constructor(pi: ExtensionAPI, store: ModeStore) {
    this.#pi = pi;
    this.#store = store;
    this.#trials = new TrialRuns(pi);
  }

  async admit(
    event: ToolCall & { toolCallId: string },
    settings: PlanSettings,
    ctx: ExtensionContext,
  ): Promise<ToolCallEventResult | undefined> {
    const doubtful: ToolCall[] = [];
    for (const call of unwrap({ toolName: event.toolName, input: event.input })) {
      const ruling = await this.#judge(call, settings, ctx);
      if (ruling.action === "confirm") doubtful.push(call);
      if (ruling.action === "block") {
        const reason = `Blocked in plan mode: ${explain(ruling, call)}. Describe the change in your plan instead.`;
        return { block: true, reason };
      }
    }
    for (const call of doubtful) {
      // Nested calls can arrive together. One dialog at a time also lets an earlier answer cover a repeat.
      const settled = this.#lastDialog.then(() => this.#settle(call, settings, ctx));
      this.#lastDialog = settled.catch(() => {});
      const fate = await settled;
      if (fate.kind === "refused") return { block: true, reason: fate.reason };
      if (fate.kind === "trial") await this.#trials.confine(event.toolCallId, call, ctx.cwd);
    }
    return undefined;
  }

  #judge(call: ToolCall, settings: PlanSettings, ctx: ExtensionContext, prefix?: string[]): Promise<Ruling> {
    const { allowedPrefixes = [] } = this.#store.state;
    const trustedCommands = [...settings.readOnlyCommands.map(splitArguments), ...allowedPrefixes];
    if (prefix) trustedCommands.push(prefix);
    return judgeCall(call, { readOnlyTools: settings.readOnlyTools, trustedCommands }, this.#pi, ctx.cwd);
  }

  async #settle(call: ToolCall, settings: PlanSettings, ctx: ExtensionContext): Promise<Fate> {
    const doubt = await this.#judge(call, settings, ctx);
    const { planning, allowed, triesCommands } = this.#store.state;
    if (!planning || doubt.action === "allow") return { kind: "runs" };
    if (!doubt.asksEveryTime && allowed.includes(permissionKey(call))) return { kind: "runs" };
    const trial = await this.#canTry(call, settings, ctx);
    if (trial && (triesCommands || settings.trialRuns === "always")) return { kind: "trial" };
    if (!ctx.hasUI) {
      const reason = `Denied in plan mode: ${explain(doubt, call)}. That needs the user's confirmation, and there is no UI to ask in. Use read-only tools and commands instead.`;
      return { kind: "refused", reason };
    }
    const prefix = await this.#sufficientPrefix(call, doubt, settings, ctx);
    const permission = await askPermission(call, doubt, { prefix, trial }, ctx);
    this.#remember(permission, call);
    if (permission.kind === "denied") return { kind: "refused", reason: describeDenial(permission.why) };
    return { kind: permission.kind === "trial" || permission.kind === "trials" ? "trial" : "runs" };
  }

  async #canTry({ toolName, input }: ToolCall, { trialRuns }: PlanSettings, ctx: ExtensionContext): Promise<boolean> {
    if (toolName !== "bash" || typeof input.command !== "string" || trialRuns === "off") return false;
    const obstacle = await whyNoTrial(ctx.cwd);
    if (obstacle && trialRuns === "always") this.#warnOnce(ctx, `Trial runs are not possible. ${obstacle}`);
    return !obstacle;
  }

  /** A prefix is offered only where it covers all that is in doubt. */
  async #sufficientPrefix(
    call: ToolCall,
    { prefix }: Objection,
    settings: PlanSettings,
    ctx: ExtensionContext,
  ): Promise<string[] | undefined> {
    const ruling = prefix && (await this.#judge(call, settings, ctx, prefix));
    return ruling?.action === "allow" ? prefix : undefined;
  }

  #remember(permission: Permission, call: ToolCall): void {
    const { allowed, allowedPrefixes = [] } = this.#store.state;
    if (permission.kind === "always") this.#store.update({ allowed: [...allowed, permissionKey(call)] });
    if (permission.kind === "trials") this.#store.update({ triesCommands: true });
    if (permission.kind === "prefix") this.#store.update({ allowedPrefixes: [...allowedPrefixes, permission.prefix] });
  }
}

function describeDenial(why: string | undefined): string {
  const denial = "The user did not allow this call in plan mode";
  return why ? `${denial}, and said: ${why}` : `${denial}. Carry on without it.`;
}
