import type { ExtensionContext, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { lazy } from "pi-workbench-core/entry";
import type { ShellReducerSettings } from "../settings/index.ts";
import { type BashToolResultEvent, type PiResult, parsePiResult } from "./pi-result.ts";
import type { Anchoring } from "./replace.ts";

const replacement = lazy(() => import("./replace.ts"));

/** The replacement for a `bash` result, or undefined to leave it as it is. Never rejects. */
export async function reduceBashResult(
  event: BashToolResultEvent,
  ctx: ExtensionContext,
  settings: ShellReducerSettings,
  ledger?: Anchoring["ledger"],
): Promise<ToolResultEventResult | undefined> {
  try {
    const result = parsePiResult(event);
    if (!result || isSmall(result, settings.passthrough)) return undefined;
    const anchoring = ledger && { cwd: ctx.cwd, ledger };
    return await (await replacement()).replaceResult(
      event,
      result,
      ctx.sessionManager.getSessionId(),
      settings,
      anchoring,
    );
  } catch {
    // Pi's result is always a sound answer, and a fault of ours must not cost the agent that.
    return undefined;
  }
}

function isSmall({ shown, cut }: PiResult, { maxBytes, maxLines }: ShellReducerSettings["passthrough"]): boolean {
  return !cut && Buffer.byteLength(shown) <= maxBytes && shown.replace(/\n$/, "").split("\n").length <= maxLines;
}
