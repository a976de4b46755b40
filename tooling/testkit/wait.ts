import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

type Falsy = false | undefined | null;

const MAX_PAUSE_MS = 20;
const MAX_SLOW_PAUSE_MS = 120;

/** Polls until `probe` gives something, and returns it. */
export async function waitUntil<T>(
  probe: () => T | Falsy | Promise<T | Falsy>,
  describe: () => string = () => String(probe),
  timeoutMs = 90_000,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 2; ; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    const start = performance.now();
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${describe()}`);
    // A probe that starts a process, as a look at the screen does, must leave the CPU to what it waits for.
    await sleep(Math.max(pause, Math.min(8 * (performance.now() - start), MAX_SLOW_PAUSE_MS)));
  }
}

/** False for a zombie too: it has ended, whether or not anything reaps it. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
