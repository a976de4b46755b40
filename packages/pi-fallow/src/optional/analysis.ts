import type { ProcessResult } from "pi-workbench-core/process";
import type { Line } from "pi-workbench-core/ui";
import type { CheckedCall } from "../commands/request.ts";
import type { Invocation } from "../session.ts";

export interface Readiness {
  ready: boolean;
  lines: Line[];
}

/** What setting up would do. Making one installs nothing. */
interface SetupPlan {
  preview: Line[];
  /** Absent when there is nothing that we can or need to do; the preview says why. */
  install?(signal: AbortSignal): Promise<ProcessResult>;
}

/** An analysis that needs a download before it can run. */
export interface OptionalAnalysis {
  name: string;
  status(invocation: Invocation, signal: AbortSignal): Promise<Readiness>;
  plan(invocation: Invocation, signal: AbortSignal): Promise<SetupPlan>;
  /** Asks the user what to run on. Undefined when they back out. */
  ask(invocation: Invocation): Promise<CheckedCall | undefined>;
}

export const QUERY_TIMEOUT_MS = 120_000;
export const SETUP_TIMEOUT_MS = 60 * 60_000;

export function warning(text: string): Line {
  return { text: `! ${text}`, colour: "warning" };
}
