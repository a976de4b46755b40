import type { AgentToolResult, AgentToolUpdateCallback, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { recordUsage } from "pi-workbench-core/agents";
import { Team } from "../agents/team.ts";
import type { ReviewSession } from "../session.ts";

export interface ToolCall {
  ctx: ExtensionContext;
  signal: AbortSignal | undefined;
  onUpdate: AgentToolUpdateCallback<unknown> | undefined;
}

/** Runs a tool's agents with live progress, and counts what they cost whether or not the call succeeds. */
export async function withTeam(
  session: ReviewSession,
  { ctx, signal, onUpdate }: ToolCall,
  work: (team: Team) => Promise<{ text: string; details: unknown }>,
): Promise<AgentToolResult<unknown>> {
  const team = new Team(session, ctx, {
    signal,
    onProgress: (lines) => onUpdate?.({ content: [{ type: "text", text: lines.join("\n") }], details: undefined }),
  });
  try {
    const { text, details } = await work(team);
    return { content: [{ type: "text", text }], details, usage: team.usage };
  } catch (error) {
    if (!session.closed.aborted) recordUsage(session.pi, ctx, team.usage);
    throw error;
  } finally {
    session.unreported.push(team.usage);
  }
}
