import type { ExtensionAPI, ExtensionContext, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import type { ToolCall } from "pi-workbench-core/protocol";
import type { PlanSettings } from "../settings.ts";
import type { ModeStore } from "../state.ts";
import { askPermission, explain, permissionKey } from "./permission.ts";
import type { Objection } from "./ruling.ts";
import { judgeCall, unwrap } from "./tools.ts";

export type Guard = (call: ToolCall, ctx: ExtensionContext) => Promise<ToolCallEventResult | undefined>;

export function createGuard(
  pi: ExtensionAPI,
  store: ModeStore,
  readSettings: (ctx: ExtensionContext) => PlanSettings,
): Guard {
  let lastDialog: Promise<unknown> = Promise.resolve();

  /** Why the call may not run, or undefined when it may. */
  async function seekPermission(call: ToolCall, doubt: Objection, ctx: ExtensionContext): Promise<string | undefined> {
    const key = permissionKey(call);
    const wasAllowed = !doubt.asksEveryTime && store.state.allowed.includes(key);
    if (!store.state.planning || wasAllowed) return undefined;
    if (!ctx.hasUI) {
      return `Denied in plan mode: ${explain(doubt, call)}. That needs the user's confirmation, and there is no UI to ask in. Use read-only tools and commands instead.`;
    }
    const permission = await askPermission(call, doubt, ctx);
    if (permission === "always") store.update({ allowed: [...store.state.allowed, key] });
    return permission === "denied" ? "The user did not allow this call in plan mode. Carry on without it." : undefined;
  }

  return async ({ toolName, input }, ctx) => {
    // Read at each call, so that an addition counts at once.
    const settings = readSettings(ctx);
    const doubts: [ToolCall, Objection][] = [];
    for (const call of unwrap({ toolName, input })) {
      const ruling = await judgeCall(call, settings, pi);
      if (ruling.action === "confirm") doubts.push([call, ruling]);
      if (ruling.action === "block") {
        const reason = `Blocked in plan mode: ${explain(ruling, call)}. Describe the change in your plan instead.`;
        return { block: true, reason };
      }
    }
    for (const [call, doubt] of doubts) {
      // Nested calls can arrive together. One dialog at a time also lets an earlier answer cover a repeat.
      const refusal = lastDialog.then(() => seekPermission(call, doubt, ctx));
      lastDialog = refusal.catch(() => {});
      const reason = await refusal;
      if (reason) return { block: true, reason };
    }
    return undefined;
  };
}
