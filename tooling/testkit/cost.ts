import { readFileSync } from "node:fs";

export interface Cost {
  cpuSeconds: number;
  /** By the kit. Child agents are not counted. */
  piStarts: number;
}

declare module "vitest" {
  interface TaskMeta {
    cost?: Cost;
  }
}

const TICKS_A_SECOND = 100;

let piStarts = 0;

export function countPiStart(): void {
  piStarts++;
}

/** On Linux this includes every descendant that was waited for, which leaves out a Pi inside tmux. */
export function costSoFar(): Cost {
  const { user, system } = process.cpuUsage();
  return { cpuSeconds: (user + system) / 1e6 + childrensSeconds(), piStarts };
}

function childrensSeconds(): number {
  if (process.platform !== "linux") return 0;
  const stat = readFileSync("/proc/self/stat", "utf8");
  const [user, system] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(13);
  return (Number(user) + Number(system)) / TICKS_A_SECOND;
}
