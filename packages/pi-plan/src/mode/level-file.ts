// One file for each model and mode. No write has to merge with another, so Pi processes need no lock between them.
import { join } from "node:path";
import { writeFileAtomicallySync } from "pi-workbench-core/reports";
import { readVersioned } from "pi-workbench-core/reports/versioned";
import { storageFolder, type ThinkingLevel } from "../state.ts";

export const LEVELS: readonly string[] = ["off", "minimal", "low", "medium", "high", "xhigh", "max"];

export function levelFile(model: { provider: string; id: string }, planning: boolean): string {
  const name = `${encodeURIComponent(`${model.provider}/${model.id}`)}.${planning ? "plan" : "normal"}.json`;
  return join(storageFolder("thinking"), name);
}

/** Undefined when nothing is saved. Throws when the file is there and cannot be used. */
export function readLevel(path: string): ThinkingLevel | undefined {
  const file = readVersioned(path, {
    1: ({ level }: { level: ThinkingLevel }) => (LEVELS.includes(level) ? level : undefined),
  });
  if (file.status === "ok") return file.value;
  if (file.status === "missing") return undefined;
  throw new Error(`${path} cannot be used, because ${file.reason}. It is left as it is; fix or delete it.`);
}

/** Synchronous, because Pi does not wait for the event that leads here, and quick changes must land in order. */
export function saveLevel(path: string, level: ThinkingLevel): void {
  // Reading first also keeps a damaged file from being overwritten.
  if (readLevel(path) === level) return;
  writeFileAtomicallySync(path, `${JSON.stringify({ version: 1, level })}\n`);
}
