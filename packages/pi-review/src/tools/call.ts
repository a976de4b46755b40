import type { AgentToolResult, AgentToolUpdateCallback, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Line } from "pi-workbench-core/ui";
import type { Agents } from "../agents/agents.ts";
import type { ReviewSession } from "../session/state.ts";
import { chargeSession, startTeam } from "../session/team.ts";

export interface RunningCall {
  ctx: ExtensionContext;
  signal: AbortSignal | undefined;
  onUpdate: AgentToolUpdateCallback<unknown> | undefined;
}

/** Runs a tool's agents with live progress, and counts what they cost whether or not the call succeeds. */
export async function withCallTeam(
  session: ReviewSession,
  { ctx, signal, onUpdate }: RunningCall,
  work: (team: Agents) => Promise<{ text: string; details: unknown }>,
): Promise<AgentToolResult<unknown>> {
  const onProgress = (lines: readonly Line[]): void => {
    const text = lines.map((line) => (typeof line === "string" ? line : line.text)).join("\n");
    onUpdate?.({ content: [{ type: "text", text }], details: { progress: lines } });
  };
  const team = startTeam(session, ctx, { signal, onProgress });
  try {
    const { text, details } = await work(team);
    return { content: [{ type: "text", text }], details, usage: team.usage };
  } catch (error) {
    chargeSession(session, ctx, team);
    throw error;
  } finally {
    session.unreported.push(team.usage);
  }
}
