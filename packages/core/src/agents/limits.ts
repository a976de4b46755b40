export const DEFAULT_MAX_TURNS = 25;

const DEFAULT_SPAWN_DEPTH = 2;
const HARD_SPAWN_DEPTH = 5;

/** How many agents lie between this process and the user's own Pi. */
export function spawnDepth(): number {
  return positiveInteger("PI_SUBAGENT_DEPTH") ?? 0;
}

export function maxSpawnDepth(): number {
  return Math.min(positiveInteger("PI_SUBAGENT_MAX_SPAWN_DEPTH") ?? DEFAULT_SPAWN_DEPTH, HARD_SPAWN_DEPTH);
}

/** Whether a child of this process could start children of its own. */
export function mayNest(): boolean {
  return spawnDepth() + 1 < maxSpawnDepth();
}

export function maxConcurrentAgents(): number {
  return positiveInteger("PI_MAX_CONCURRENT_SUBAGENTS") ?? 8;
}

/** How long a child may run in all, and how long it may stay silent. */
export function timeLimits(): { totalSeconds: number; idleSeconds: number } {
  return {
    totalSeconds: positiveInteger("PI_SUBAGENT_TIMEOUT_SECONDS") ?? 1800,
    idleSeconds: positiveInteger("PI_SUBAGENT_IDLE_SECONDS") ?? 600,
  };
}

function positiveInteger(variable: string): number | undefined {
  const text = process.env[variable]?.trim() ?? "";
  return /^[1-9]\d{0,5}$/.test(text) ? Number(text) : undefined;
}
