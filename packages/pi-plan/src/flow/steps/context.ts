import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Progress } from "pi-workbench-core/ui";
import type { FlowSetup } from "../setup.ts";

export interface StepContext {
  pi: ExtensionAPI;
  ctx: ExtensionCommandContext;
  setup: FlowSetup;
  /** Aborted when Pi ends or replaces the session. */
  closed: AbortSignal;
  /** Whether this step was begun before. */
  isResumed: boolean;
  /** Does the step's work with its progress on show, once the agent is idle. Esc and `/flow stop` abort its signal. */
  watch<T>(work: (progress: Progress) => Promise<T>): Promise<T>;
}
