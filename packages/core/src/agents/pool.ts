import type { AgentJob, AgentResult } from "./job.ts";
import type { AgentParent } from "./launch.ts";
import { maxConcurrentAgents } from "./limits.ts";
import { runAgent } from "./run.ts";

/** Runs child agents, first come first served, and never more at once than `PI_MAX_CONCURRENT_SUBAGENTS`. */
export class AgentPool {
  #running = 0;
  readonly #waiting = new Set<() => void>();

  async run(parent: AgentParent, job: AgentJob): Promise<AgentResult> {
    await this.#admit(job.signal);
    try {
      return await runAgent(parent, job);
    } finally {
      this.#running--;
      const [next] = this.#waiting;
      if (this.#running < maxConcurrentAgents()) next?.();
    }
  }

  /** A cancelled job is let in at once, since it will start nothing. */
  #admit(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve) => {
      const enter = (): void => {
        this.#waiting.delete(enter);
        signal?.removeEventListener("abort", enter);
        this.#running++;
        resolve();
      };
      if (signal?.aborted || this.#running < maxConcurrentAgents()) return enter();
      this.#waiting.add(enter);
      signal?.addEventListener("abort", enter);
    });
  }
}
