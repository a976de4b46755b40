import { existsSync, readFileSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { messageOf, plainText, trustsProject } from "pi-workbench-core/host";
import { settingsPath } from "../locations.ts";
import { isRecord, type Layer, type ResolvedSettings, resolveSettings } from "./resolve.ts";

export type { ResolvedSettings } from "./resolve.ts";
export type { ShellReducerSettings } from "./schema.ts";

/** The settings in force: the defaults, then the global file, then the project's if it is trusted. */
export function loadSettings(ctx: Pick<ExtensionContext, "cwd" | "isProjectTrusted">): ResolvedSettings {
  const global = readLayer(settingsPath("global", ctx.cwd));
  const project = settingsPath("project", ctx.cwd);
  if (!existsSync(project)) return resolveSettings([global]);
  if (trustsProject(ctx)) return resolveSettings([global, readLayer(project)]);
  const settings = resolveSettings([global]);
  settings.problems.push(`${project} is ignored because the project is not trusted. Run /trust, then restart Pi.`);
  return settings;
}

export function readLayer(path: string): Layer {
  if (!existsSync(path)) return { path, overrides: {} };
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    return { path, error: `it cannot be read as UTF-8 text (${messageOf(error)})` };
  }
  const errors: ParseError[] = [];
  const overrides: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    return { path, error: `line ${line} is not valid JSON (${printParseErrorCode(error.error)})` };
  }
  if (overrides === undefined) return { path, overrides: {} };
  return isRecord(overrides) ? { path, overrides } : { path, error: "it must hold a JSON object" };
}

/** Tells the user what is wrong with the settings. Standard output is left to the run's own result. */
export function warn(ctx: Pick<ExtensionContext, "hasUI" | "ui">, problems: readonly string[]): void {
  if (problems.length === 0) return;
  const text = plainText(`pi-io-tools settings:\n${problems.join("\n")}`);
  if (ctx.hasUI) ctx.ui.notify(text, "warning");
  else console.error(text);
}
