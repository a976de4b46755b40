import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { withProgress } from "pi-workbench-core/ui";
import type { KnownProject } from "./commands/branches.ts";
import type { FallowCall } from "./commands/request.ts";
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
  lastCall?: FallowCall;
}

/** One use of `/fallow` or of the tool. It ends with that, so its `ctx` is never stale. */
export interface Invocation {
  session: Session;
  ctx: ExtensionContext;
}

export function createSession(pi: ExtensionAPI, ending: AbortSignal, project: KnownProject): Session {
  return { pi, ending, project, runner: new Runner(), history: new History() };
}

/** Runs `work` behind a view that Esc cancels, where there is a terminal. */
export function withLoader<T>(
  { ctx, session }: Invocation,
  title: string,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return withProgress(ctx, { title: `${title}…`, closed: session.ending }, ({ signal }) => work(signal));
}
