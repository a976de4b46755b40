import type { Usage } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import {
  type AgentJob,
  type AgentParent,
  AgentPool,
  type AgentResult,
  addUsage,
  agentParent,
  NO_USAGE,
} from "pi-workbench-core/agents";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import { READING_TOOLS, type ReviewSession } from "../session.ts";
import { reusesPrefix } from "./caching.ts";

interface Member {
  label: string;
  state: "waiting" | "running" | AgentResult["status"];
  detail: string;
}

export interface TeamOptions {
  signal?: AbortSignal;
  /** Called when an agent has done something, with a headline and then a line for each agent. */
  onProgress?(lines: string[]): void;
}

const MARKS = { waiting: "·", running: "▸", done: "✓", failed: "✗", cancelled: "✗" };
const BUILT_IN = ["read", "grep", "find", "ls"];
const MAX_PROGRESS_ROWS = 12;
const REPEAT_PROGRESS_MS = 1000;

/** The tools that change nothing: Pi's own, and those of the other workbench packages that are installed. */
export function readOnlyTools(pi: ExtensionAPI): string[] {
  const known = new Set(pi.getAllTools().map(({ name }) => name));
  return READING_TOOLS.filter((name) => known.has(name) || BUILT_IN.includes(name));
}

/** The agents of one command or tool call, with their progress and their cost. */
export class Team {
  usage: Usage = NO_USAGE;
  readonly parent: AgentParent;
  readonly readOnlyTools: string[];
  /** Whether agents gain by beginning their requests alike. */
  readonly sharesPrefix: boolean;
  readonly signal: AbortSignal;
  readonly #pool: AgentPool;
  readonly #members: Member[] = [];
  readonly #onProgress: TeamOptions["onProgress"];
  #reportedAt = 0;

  constructor(session: ReviewSession, ctx: ExtensionContext, { signal, onProgress }: TeamOptions) {
    session.pool ??= new AgentPool();
    this.#pool = session.pool;
    this.parent = agentParent(session.pi, ctx, session.hadProjectResources);
    this.readOnlyTools = readOnlyTools(session.pi);
    this.sharesPrefix = reusesPrefix(ctx.model);
    this.signal = AbortSignal.any([session.closed, ...(signal ? [signal] : [])]);
    this.#onProgress = onProgress;
  }

  get size(): number {
    return this.#members.length;
  }

  async run(label: string, job: AgentJob): Promise<AgentResult> {
    const member: Member = { label, state: "waiting", detail: "waiting" };
    this.#members.push(member);
    const result = await this.#pool.run(this.parent, {
      ...job,
      // A signal of its own, as Node warns on standard error when one signal has many listeners.
      signal: AbortSignal.any([this.signal]),
      onProgress: ({ turns, activity }) =>
        this.#update(member, "running", turns > 0 ? `${activity} (${countOf(turns, "turn")})` : activity),
    });
    this.usage = addUsage(this.usage, result.usage);
    this.#update(member, result.status, result.status === "done" ? countOf(result.turns, "turn") : result.reason);
    return result;
  }

  #update(member: Member, state: Member["state"], detail: string): void {
    // A streaming answer reports every token.
    const isRepeat = member.state === state && member.detail === detail;
    if (isRepeat && Date.now() - this.#reportedAt < REPEAT_PROGRESS_MS) return;
    Object.assign(member, { state, detail });
    this.#reportedAt = Date.now();
    if (!this.signal.aborted) this.#onProgress?.(this.#progressLines());
  }

  #progressLines(): string[] {
    const all = this.#members;
    const among = (...states: Member["state"][]): Member[] => all.filter(({ state }) => states.includes(state));
    const failed = among("failed");
    const byInterest = [...among("running"), ...failed, ...among("waiting"), ...among("done").reverse()];
    const shown = new Set(byInterest.slice(0, MAX_PROGRESS_ROWS));
    const finished = `${among("done", "failed").length} of ${countOf(all.length, "agent")} finished`;
    return [
      failed.length > 0 ? `${finished}, ${failed.length} failed` : finished,
      ...all
        .filter((member) => shown.has(member))
        .map(({ label, state, detail }) => oneLine(`${MARKS[state]} ${label}: ${detail}`, 160)),
      ...(all.length > shown.size ? [`  and ${all.length - shown.size} more`] : []),
    ];
  }
}
