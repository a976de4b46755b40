import type { Usage } from "@earendil-works/pi-ai";
import {
  type AgentJob,
  type AgentParent,
  type AgentPool,
  type AgentResult,
  addUsage,
  NO_USAGE,
} from "pi-workbench-core/agents";
import { countOf, oneLine } from "pi-workbench-core/host/text";
import type { Line, Progress } from "pi-workbench-core/ui";
import type { AgentSetting, Agents } from "./agents.ts";

interface Member {
  label: string;
  state: "waiting" | "running" | AgentResult["status"];
  detail: string;
}

const MARKS = { waiting: "·", running: "▸", done: "✓", failed: "✗", cancelled: "✗" };
const COLOURS = { waiting: "muted", running: "text", done: "muted", failed: "error", cancelled: "error" } as const;
const MAX_PROGRESS_ROWS = 12;
const REPEAT_PROGRESS_MS = 1000;

/** Real child processes. Progress is a headline and then a line for each, sent when one has done something. */
export class Team implements Agents {
  usage: Usage = NO_USAGE;
  readonly setting: AgentSetting;
  readonly #pool: AgentPool;
  readonly #parent: AgentParent;
  readonly #members: Member[] = [];
  readonly #onProgress: Progress["onProgress"] | undefined;
  #reportedAt = 0;

  constructor(pool: AgentPool, parent: AgentParent, setting: AgentSetting, onProgress?: Progress["onProgress"]) {
    this.#pool = pool;
    this.#parent = parent;
    this.setting = setting;
    this.#onProgress = onProgress;
  }

  get size(): number {
    return this.#members.length;
  }

  async run(label: string, job: AgentJob): Promise<AgentResult> {
    const member: Member = { label, state: "waiting", detail: "waiting" };
    this.#members.push(member);
    const result = await this.#pool.run(this.#parent, {
      ...job,
      // A signal of its own, as Node warns on standard error when one signal has many listeners.
      signal: AbortSignal.any([this.setting.signal]),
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
    if (!this.setting.signal.aborted) this.#onProgress?.(this.#progressLines());
  }

  #progressLines(): Line[] {
    const all = this.#members;
    const among = (...states: Member["state"][]): Member[] => all.filter(({ state }) => states.includes(state));
    const failed = among("failed");
    const byInterest = [...among("running"), ...failed, ...among("waiting"), ...among("done").reverse()];
    const shown = new Set(byInterest.slice(0, MAX_PROGRESS_ROWS));
    const finished = `${among("done", "failed").length} of ${countOf(all.length, "agent")} finished`;
    const lines: Line[] = [failed.length > 0 ? `${finished}, ${failed.length} failed` : finished];
    for (const { label, state, detail } of all.filter((member) => shown.has(member))) {
      lines.push({ text: oneLine(`${MARKS[state]} ${label}: ${detail}`, 160), colour: COLOURS[state] });
    }
    if (all.length > shown.size) lines.push(`  and ${all.length - shown.size} more`);
    return lines;
  }
}
