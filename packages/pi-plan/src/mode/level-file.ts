// One file for each model and mode. No write has to merge with another, so Pi processes need no lock between them.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { storageFolder, type ThinkingLevel } from "../state.ts";

export const LEVELS: readonly string[] = ["off", "minimal", "low", "medium", "high", "xhigh", "max"];

export function levelFile(model: { provider: string; id: string }, planning: boolean): string {
  const name = `${encodeURIComponent(`${model.provider}/${model.id}`)}.${planning ? "plan" : "normal"}.json`;
  return join(storageFolder("thinking"), name);
}

/** Undefined when nothing is saved. Throws when the file is there and cannot be used. */
export function readLevel(path: string): ThinkingLevel | undefined {
  try {
    const { version, level } = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    if (version !== 1 || !LEVELS.includes(level)) throw new Error("it is not in a format that this version knows");
    return level;
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") return undefined;
    throw new Error(`${path} cannot be used (${message}). It is left as it is; fix or delete it.`, { cause });
  }
}

/** Synchronous, because Pi does not wait for the event that leads here, and quick changes must land in order. */
export function saveLevel(path: string, level: ThinkingLevel): void {
  // Reading first also keeps a damaged file from being overwritten.
  if (readLevel(path) === level) return;
  mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}.tmp`;
  writeFileSync(temporary, `${JSON.stringify({ version: 1, level })}\n`, { flush: true });
  renameSync(temporary, path);
}
