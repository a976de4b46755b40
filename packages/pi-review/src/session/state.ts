import type { Usage } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AgentPool } from "pi-workbench-core/agents";
import { ask } from "pi-workbench-core/protocol";
import type { ReportInput } from "../findings/schemas.ts";

/** What the commands and tools share during one Pi session. */
export interface ReviewSession {
  pi: ExtensionAPI;
  /** Aborted when the Pi session ends or is replaced, after which `pi` and every context throw. */
  closed: AbortSignal;
  cwd: string;
  /** Whether the user had to trust the project for this session to start as it did. */
  hadProjectResources: boolean;
  /** Holds a note for each run of the safety net that has not ended. */
  journalDirectory: string;
  /** One for the session, so that the limit on children holds across calls. */
  pool?: AgentPool;
  /** What the tools' children have used since the last `review_report`. */
  unreported: Usage[];
  /** The tools that are active for this run of the agent, but left out of its requests. */
  undeclared: Set<string>;
  /** The user has agreed to run reproductions of their own work with no sandbox. */
  allowsPlainCopy?: boolean;
  /** The command that is running. */
  command?: { name: string; cancel: AbortController };
  /** The safety net's latest step. Pi waits for it before it exits, so that no file is left half restored. */
  changingFiles?: Promise<unknown>;
  /** The latest review. Pi waits for it too, so that what it had found is kept. */
  remembering?: Promise<unknown>;
  /** Set while the agent edits under the safety net: takes its `review_report` call. */
  takeReport?: (input: ReportInput) => Promise<void>;
}

/** Whom a step can ask and warn. */
export interface Audience {
  session: ReviewSession;
  ctx: ExtensionContext;
  warn(text: string): Promise<void>;
}

/** An answer that cannot be understood counts as yes: the mistake that way round harms nothing. */
export async function isPlanning(pi: ExtensionAPI): Promise<boolean> {
  const reply = await ask(pi.events, "planMode", {});
  return reply.status === "answered" ? reply.value.active : reply.status !== "absent";
}
