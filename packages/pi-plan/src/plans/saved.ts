import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { resolveUserPath } from "pi-workbench-core/host";
import type { PlanSettings } from "../settings.ts";
import { readPlan } from "./files.ts";
import { titleOf } from "./quote.ts";

export interface SavedPlan {
  path: string;
  title: string;
}

export function planFolder({ planDirectory }: PlanSettings, cwd: string): string {
  return resolveUserPath(cwd, planDirectory);
}

/** The newest plans of any session. Their names start with the time. */
export async function savedPlans(folder: string, limit: number): Promise<{ plans: SavedPlan[]; total: number }> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException): string[] => {
    if (error.code === "ENOENT") return [];
    throw error;
  });
  const paths = names.filter((name) => name.toLowerCase().endsWith(".md")).map((name) => join(folder, name));
  const newest = paths.sort().reverse().slice(0, limit);
  const plans = await Promise.all(
    newest.map(async (path) => ({ path, title: await readPlan(path).then(titleOf, () => "(cannot be read)") })),
  );
  return { plans, total: paths.length };
}
