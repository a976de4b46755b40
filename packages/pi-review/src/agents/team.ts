import type { Usage } from "@earendil-works/pi-ai";
import {
  type AgentJob,
  type AgentParent,
  type AgentPool,
  type AgentResult,
  addUsage,
  NO_USAGE,
} from "pi-workbench-core/agents";
import { countOf } from "pi-workbench-core/host/text";
import type { Progress } from "pi-workbench-core/ui";
import type { AgentSetting, Agents, FindingNews } from "./agents.ts";
import { type Member, progressLines } from "./progress-lines.ts";

const REPEAT_PROGRESS_MS = 1000;

/** Real child processes. Progress is sent when one has done something. */
export class Team implements Agents {
  usage: Usage = NO_USAGE;
  readonly setting: AgentSetting;
  readonly #pool: AgentPool;
  readonly #parent: AgentParent;
  readonly #members: Member[] = [];
  readonly #findings = new Map<string, FindingNews>();
  readonly #onProgress: Progress["onProgress"] | undefined;
  #reportedAt = 0;

  constructor(pool: AgentPool, parent: AgentParent, setting: AgentSetting, onProgress?: Progress["onProgress"]) {
    this.#pool = pool;
    this.#parent = parent;
    this.setting = setting;
    this.#onProgress = onProgress;
  }

  get size(): number {
    // One that was cancelled while it waited never ran.
    return this.#members.filter(({ state, usage }) => state !== "cancelled" || usage.totalTokens > 0).length;
  }

  async run(label: string, job: AgentJob): Promise<AgentResult> {
    const member: Member = { label, state: "waiting", detail: "waiting", usage: NO_USAGE };
    this.#members.push(member);
    const result = await this.#pool.run(this.#parent, {
      ...job,
      // A signal of its own, as Node warns on standard error when one signal has many listeners.
      signal: AbortSignal.any([this.setting.signal]),
      onProgress: ({ turns, activity, usage }) => {
        const detail = turns > 0 ? `${activity} (${countOf(turns, "turn")})` : activity;
        this.#update(member, { state: "running", detail, usage });
      },
    });
    this.usage = addUsage(this.usage, result.usage);
    const detail = result.status === "done" ? countOf(result.turns, "turn") : result.reason;
    this.#update(member, { state: result.status, detail, usage: result.usage });
    return result;
  }

  showFinding(title: string, news: FindingNews): void {
    // Set anew, so that the latest news is last.
    this.#findings.delete(title);
    this.#findings.set(title, news);
    this.#report();
  }

  #update(member: Member, news: Omit<Member, "label">): void {
    // A streaming answer reports every token.
    const isRepeat = member.state === news.state && member.detail === news.detail;
    Object.assign(member, news);
    if (!isRepeat || Date.now() - this.#reportedAt >= REPEAT_PROGRESS_MS) this.#report();
  }

  #report(): void {
    this.#reportedAt = Date.now();
    if (!this.setting.signal.aborted) this.#onProgress?.(progressLines(this.#members, this.#findings));
  }
}
