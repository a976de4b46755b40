import type { AgentJob, AgentResult } from "./job.ts";
import type { AgentParent } from "./launch.ts";
import { maxConcurrentAgents } from "./limits.ts";
import { runAgent } from "./run.ts";
import { WarmUps } from "./warm-up.ts";

/** Runs child agents, first come first served, and never more at once than `PI_MAX_CONCURRENT_SUBAGENTS`. */
export class AgentPool {
  #running = 0;
  readonly #waiting = new Set<() => void>();
  readonly #warmUps = new WarmUps();

  async run(parent: AgentParent, job: AgentJob): Promise<AgentResult> {
    await this.#admit(job.signal);
    // Only after admission, so that no job holds a place while it waits for one that has none.
    const warmUp = this.#warmUps.join(parent, job);
    try {
      return await runAgent(parent, job, warmUp);
    } finally {
      warmUp.onEnd();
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
