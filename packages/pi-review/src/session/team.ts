import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { AgentPool, agentParent, recordUsage } from "pi-workbench-core/agents";
import type { Progress } from "pi-workbench-core/ui";
import { type Agents, READING_TOOLS } from "../agents/agents.ts";
import { reusesPrefix } from "../agents/caching.ts";
import { Team } from "../agents/team.ts";
import { loadSettings } from "../store/settings.ts";
import type { ReviewSession } from "./state.ts";

// A child can have these even where `--tools` has withheld them from this session.
const BUILT_IN = ["read", "grep", "find", "ls"];

export function readOnlyTools(pi: ExtensionAPI): string[] {
  const known = pi.getAllTools().map(({ name }) => name);
  return READING_TOOLS.filter((name) => known.includes(name) || BUILT_IN.includes(name));
}

export function startTeam(session: ReviewSession, ctx: ExtensionContext, progress: Partial<Progress>): Agents {
  const { pi, closed } = session;
  const parent = agentParent(pi, ctx, session.hadProjectResources);
  const setting = {
    cwd: parent.cwd,
    thinking: parent.thinking,
    readOnlyTools: readOnlyTools(pi),
    sharesPrefix: reusesPrefix(ctx.model),
    models: loadSettings(ctx).settings.models,
    signal: AbortSignal.any([closed, progress.signal ?? closed]),
  };
  session.pool ??= new AgentPool();
  return new Team(session.pool, parent, setting, progress.onProgress);
}

/** Adds the agents' cost to the session's, where no tool result carries it. */
export function chargeSession({ pi, closed }: ReviewSession, ctx: ExtensionContext, { usage }: Agents): void {
  if (!closed.aborted) recordUsage(pi, ctx, usage);
}

/** Runs agents outside any tool call. */
export async function withTeam<T>(
  session: ReviewSession,
  ctx: ExtensionContext,
  progress: Progress,
  work: (team: Agents) => Promise<T>,
): Promise<T> {
  const team = startTeam(session, ctx, progress);
  try {
    return await work(team);
  } finally {
    chargeSession(session, ctx, team);
  }
}
