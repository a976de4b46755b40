import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_DIR_NAME, getAgentDir } from "@earendil-works/pi-coding-agent";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import type { TObject } from "typebox";
import { messageOf } from "../host/text.ts";
import { type ProjectContext, trustsProject, whyUntrusted } from "../host/trust.ts";
import { faultsIn, isRecord, type Overrides, type SettingSchema } from "./schema.ts";

export type SettingsScope = "global" | "project";

/** `message` is whole sentences that name the file. `key` leads to the value at fault. */
export type SettingsProblem =
  { kind: "untrusted" | "unreadable"; message: string } | { kind: "invalid"; key: string[]; message: string };

/** One settings file. One that is missing, unreadable or untrusted gives no overrides. */
export interface SettingsLayer {
  path: string;
  /** As written, invalid values too. */
  overrides: Overrides;
  problems: SettingsProblem[];
}

/** `folder` is the package's own, such as `plan`. */
export function settingsPath(scope: SettingsScope, folder: string, cwd: string): string {
  return join(scope === "global" ? getAgentDir() : join(cwd, CONFIG_DIR_NAME), folder, "settings.json");
}

/** The user's file, then the project's, which is read only if the project is trusted. */
export function readLayers(ctx: ProjectContext, folder: string, schema: TObject): [SettingsLayer, SettingsLayer] {
  const global = readLayer(settingsPath("global", folder, ctx.cwd), schema);
  const path = settingsPath("project", folder, ctx.cwd);
  if (!existsSync(path) || trustsProject(ctx)) return [global, readLayer(path, schema)];
  const message = `${path} is ignored because ${whyUntrusted(ctx)}`;
  return [global, { path, overrides: {}, problems: [{ kind: "untrusted", message }] }];
}

/** Reads JSON that may have comments and trailing commas. Never throws. */
export function readLayer(path: string, schema: TObject): SettingsLayer {
  try {
    const { $schema: _forEditors, ...overrides } = parseObject(readText(path));
    const problems = faultsIn(schema as SettingSchema, overrides).map(
      ({ key, message }): SettingsProblem => ({ kind: "invalid", key, message: `${path}: ${message}.` }),
    );
    return { path, overrides, problems };
  } catch (error) {
    return { path, overrides: {}, problems: [{ kind: "unreadable", message: `${path}: ${messageOf(error)}.` }] };
  }
}

function readText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return "";
    throw new Error(`it cannot be read as UTF-8 text (${messageOf(cause)})`, { cause });
  }
}

function parseObject(text: string): Overrides {
  const errors: ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(error.error)})`);
  }
  if (parsed === undefined) return {};
  if (!isRecord(parsed)) throw new Error("it must hold a JSON object");
  return parsed;
}
