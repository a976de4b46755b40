import type { ProcessResult } from "pi-workbench-core/process";
import type { Request } from "../commands/request.ts";
import type { Invocation } from "../surfaces/present.ts";

export interface Readiness {
  ready: boolean;
  /** For the user. A line that starts with `!` is a warning. */
  lines: string[];
}

/** What setting up would do. Making one installs nothing. */
interface SetupPlan {
  preview: string[];
  /** Absent when there is nothing that we can or need to do; the preview says why. */
  install?(signal: AbortSignal): Promise<ProcessResult>;
}

/** An analysis that needs a download before it can run. */
export interface OptionalAnalysis {
  name: string;
  status(invocation: Invocation, signal: AbortSignal): Promise<Readiness>;
  plan(invocation: Invocation, signal: AbortSignal): Promise<SetupPlan>;
  /** Asks the user what to run on. Undefined when they back out. */
  ask(invocation: Invocation): Promise<Request | undefined>;
}

export const QUERY_TIMEOUT_MS = 120_000;
export const SETUP_TIMEOUT_MS = 60 * 60_000;
