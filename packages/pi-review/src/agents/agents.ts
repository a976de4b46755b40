import type { Usage } from "@earendil-works/pi-ai";
import type { AgentJob, AgentResult } from "pi-workbench-core/agents";
import type { Verdict } from "../findings/finding.ts";

/** The tools that change nothing: Pi's own, and then those of the other workbench packages. */
export const READING_TOOLS = ["read", "grep", "find", "ls", "search", "refs", "repo_state"];

/** What every agent of a command or tool call has in common. */
export interface AgentSetting {
  cwd: string;
  thinking: string;
  readOnlyTools: string[];
  /** Whether agents gain by beginning their requests alike. */
  sharesPrefix: boolean;
  /** Patterns as for `pi --model`. A role without one has the session's model. */
  models: { finder?: string; verifier?: string };
  signal: AbortSignal;
}

export type FindingNews = Verdict | "found" | "reproduced";

/** All that the pipeline knows of child agents. */
export interface Agents {
  readonly setting: AgentSetting;
  /** What they have used so far, and how many have been started. */
  readonly usage: Usage;
  readonly size: number;
  /** A child that fails is a result, not an exception. */
  run(label: string, job: AgentJob): Promise<AgentResult>;
  /** Adds a finding to the progress that is shown, or changes what is said of it. */
  showFinding(title: string, news: FindingNews): void;
}
