import type { Usage } from "@earendil-works/pi-ai";
import type { AgentJob, AgentResult } from "pi-workbench-core/agents";

/** The tools that change nothing: Pi's own, and then those of the other workbench packages. */
export const READING_TOOLS = ["read", "grep", "find", "ls", "search", "refs", "repo_state"];

/** What every agent of a command or tool call has in common. */
export interface AgentSetting {
  cwd: string;
  thinking: string;
  readOnlyTools: string[];
  /** Whether agents gain by beginning their requests alike. */
  sharesPrefix: boolean;
  signal: AbortSignal;
}

/** All that the pipeline knows of child agents. */
export interface Agents {
  readonly setting: AgentSetting;
  /** What they have used so far, and how many have been started. */
  readonly usage: Usage;
  readonly size: number;
  /** A child that fails is a result, not an exception. */
  run(label: string, job: AgentJob): Promise<AgentResult>;
}
