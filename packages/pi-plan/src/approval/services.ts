import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { PlanMode } from "../mode/mode.ts";
import type { ThinkingLevels } from "../mode/thinking.ts";
import type { ModeStore } from "../state.ts";

export interface ApprovalServices {
  pi: ExtensionAPI;
  store: ModeStore;
  levels: ThinkingLevels;
  mode: PlanMode;
  /** Aborted when Pi ends or replaces the session. */
  closed: AbortSignal;
}
