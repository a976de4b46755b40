import { join } from "node:path";
import { CONFIG_DIR_NAME, getAgentDir } from "@earendil-works/pi-coding-agent";

export type Scope = "global" | "project";

/** The type of the session entries that show our messages. */
export const OUTPUT_TYPE = "io-tools";

export function settingsPath(scope: Scope, cwd: string): string {
  return join(scope === "global" ? getAgentDir() : join(cwd, CONFIG_DIR_NAME), "io-tools", "settings.json");
}

/** Holds a folder for each file that is being changed. */
export function lockDirectory(): string {
  return join(getAgentDir(), "io-tools", "locks");
}

/** Holds a file for each change of several steps that is being written, so it is empty unless one was cut short. */
export function journalDirectory(): string {
  return join(getAgentDir(), "io-tools", "journal");
}

/** Holds a folder for each recent prompt, with what `/undo-edits` needs to take its changes back. */
export function undoDirectory(): string {
  return join(getAgentDir(), "io-tools", "undo");
}

/** Holds what language servers build, which would otherwise land in the project. */
export function serverCacheDirectory(): string {
  return join(getAgentDir(), "io-tools", "servers");
}
