import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { KnownProject } from "./commands/branches.ts";
import type { Call } from "./commands/request.ts";
import { History } from "./history/history.ts";
import { Runner } from "./runner/runner.ts";

/** All that lasts from one call to the next. It holds no report and no `ctx`. */
export interface Session {
  readonly pi: ExtensionAPI;
  /** Aborted when Pi ends or replaces the session, after which `pi` must not be used. */
  readonly ending: AbortSignal;
  readonly runner: Runner;
  readonly history: History;
  readonly project: KnownProject;
  /** What `rerun` repeats. */
  lastCall?: Call;
}

export function createSession(pi: ExtensionAPI, ending: AbortSignal, project: KnownProject): Session {
  return { pi, ending, project, runner: new Runner(), history: new History() };
}
