import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG_DIR_NAME, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { messageOf, splitArguments, trustsProject } from "pi-workbench-core/host";

export interface PlanSettings {
  /** Tool names, in which `*` stands for any text. */
  readOnlyTools: string[];
  /** The first words of shell commands. */
  readOnlyCommands: string[];
  verifyCommand: string | undefined;
  verifyTimeoutSeconds: number;
  reviewIdleSeconds: number;
  reviewLimitSeconds: number;
}

export interface LoadedSettings {
  settings: PlanSettings;
  /** One sentence for each file that could not be used. Nothing in such a file counts. */
  problems: string[];
}

const DEFAULTS: PlanSettings = {
  readOnlyTools: [],
  readOnlyCommands: [],
  verifyCommand: undefined,
  verifyTimeoutSeconds: 30 * 60,
  reviewIdleSeconds: 3 * 60,
  reviewLimitSeconds: 20 * 60,
};

interface Check {
  expected: string;
  accepts(value: unknown): boolean;
}

const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";
const isCommand = (value: unknown): boolean =>
  isText(value) && !splitArguments(value).some((word) => /^(?:[|&;<>]+|)$/.test(word));
const listOf = (expected: string, accepts: Check["accepts"]): Check => ({
  expected,
  accepts: (value) => Array.isArray(value) && value.every(accepts),
});
const SECONDS: Check = {
  expected: "a number of seconds above 0 and at most 86400",
  accepts: (value) => typeof value === "number" && value > 0 && value <= 86_400,
};

const CHECKS: Record<keyof PlanSettings, Check> = {
  readOnlyTools: listOf("a list of tool names", isText),
  readOnlyCommands: listOf("a list of single commands, without pipes or redirections", isCommand),
  verifyCommand: { expected: "a shell command", accepts: isText },
  verifyTimeoutSeconds: SECONDS,
  reviewIdleSeconds: SECONDS,
  reviewLimitSeconds: SECONDS,
};

/** The user's settings, then a trusted project's. Lists add up; otherwise the project wins. */
export async function loadSettings(ctx: Pick<ExtensionContext, "cwd" | "isProjectTrusted">): Promise<LoadedSettings> {
  const problems: string[] = [];
  const read = (folder: string): Promise<Partial<PlanSettings> | undefined> => {
    const path = join(folder, "plan", "settings.json");
    return readSettings(path).catch((error) => void problems.push(`${path} cannot be used: ${messageOf(error)}`));
  };
  const user = await read(getAgentDir());
  const project = trustsProject(ctx) ? await read(join(ctx.cwd, CONFIG_DIR_NAME)) : undefined;
  const both = (key: "readOnlyTools" | "readOnlyCommands"): string[] => [user, project].flatMap((s) => s?.[key] ?? []);
  const lists = { readOnlyTools: both("readOnlyTools"), readOnlyCommands: both("readOnlyCommands") };
  return { settings: { ...DEFAULTS, ...user, ...project, ...lists }, problems };
}

async function readSettings(path: string): Promise<Partial<PlanSettings> | undefined> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
  });
  return bytes ? parseSettings(new TextDecoder("utf-8", { fatal: true }).decode(bytes)) : undefined;
}

function parseSettings(text: string): Partial<PlanSettings> {
  const errors: ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  if (typeof parsed !== "object" || Array.isArray(parsed)) throw new Error("it must hold one JSON object.");
  for (const [key, value] of Object.entries(parsed as object)) {
    if (!Object.hasOwn(CHECKS, key)) {
      throw new Error(`"${key}" is not a setting. The settings are ${Object.keys(CHECKS).join(", ")}.`);
    }
    const { accepts, expected } = CHECKS[key as keyof PlanSettings];
    if (!accepts(value)) throw new Error(`"${key}" must be ${expected}.`);
  }
  return parsed as Partial<PlanSettings>;
}
