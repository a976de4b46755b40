import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { plainText } from "pi-workbench-core/host/text";
import { readLayers } from "pi-workbench-core/settings";
import { type ResolvedSettings, resolveSettings } from "./resolve.ts";
import { SCHEMA } from "./schema.ts";

export type { ResolvedSettings } from "./resolve.ts";
export type { ShellReducerSettings } from "./schema.ts";

/** The settings in force: the defaults, then the global file, then the project's if it is trusted. */
export function loadSettings(ctx: Pick<ExtensionContext, "cwd" | "isProjectTrusted">): ResolvedSettings {
  return resolveSettings(readLayers(ctx, "io-tools", SCHEMA));
}

/** Tells the user what is wrong with the settings. Standard output is left to the run's own result. */
export function warn(ctx: Pick<ExtensionContext, "hasUI" | "ui">, problems: readonly string[]): void {
  if (problems.length === 0) return;
  const text = plainText(`pi-io-tools settings:\n${problems.join("\n")}`);
  if (ctx.hasUI) ctx.ui.notify(text, "warning");
  else console.error(text);
}
