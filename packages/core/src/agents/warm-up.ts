import { createHash } from "node:crypto";
import type { AgentJob } from "./job.ts";
import { type AgentParent, childTools } from "./launch.ts";

/** One job's part in filling a provider's cache. */
export interface WarmUp {
  /** Settles when the job may send its first request. */
  ready: Promise<void>;
  onRequest(): void;
  /** Call it when an answer has begun or failed. */
  onResponse(): void;
  onEnd(): void;
}

// Past this, a slow first answer costs the user more in waiting than the cache saves.
const MAX_WAIT_MS = 15_000;

const nothing = (): void => {};

/** The warm-up of a job that shares nothing. */
export const NO_WARM_UP: WarmUp = { ready: Promise.resolve(), onRequest: nothing, onResponse: nothing, onEnd: nothing };

/**
 * A cache entry can be read only once the answer that wrote it has begun, so requests that start together each pay to
 * write it. The first job with a given prefix therefore goes ahead alone.
 */
export class WarmUps {
  /** By prefix, for as long as its first job runs. After that the entry may have expired, so the next job leads. */
  readonly #warmed = new Map<string, Promise<void>>();

  join(parent: AgentParent, job: AgentJob): WarmUp {
    if (!job.shared) return NO_WARM_UP;
    const prefix = JSON.stringify([
      job.model ?? parent.model,
      job.thinking ?? parent.thinking,
      childTools(job),
      job.shared,
    ]);
    const key = createHash("sha256").update(prefix).digest("hex");
    const ready = this.#warmed.get(key);
    return ready ? { ...NO_WARM_UP, ready } : this.#lead(key);
  }

  #lead(key: string): WarmUp {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#warmed.set(key, promise);
    let deadline: NodeJS.Timeout | undefined;
    return {
      ready: Promise.resolve(),
      onRequest: () => {
        deadline ??= setTimeout(resolve, MAX_WAIT_MS);
      },
      onResponse: resolve,
      onEnd: () => {
        clearTimeout(deadline);
        this.#warmed.delete(key);
        resolve();
      },
    };
  }
}
