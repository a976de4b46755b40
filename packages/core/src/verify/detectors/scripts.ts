import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../host/text.ts";
import { commandIn, type VerificationCommand } from "../command.ts";
import type { Language } from "../languages.ts";
import { type Detector, has, textIn } from "./detector.ts";

interface Manifest {
  name?: string;
  dependencies?: object;
  devDependencies?: object;
  scripts?: Record<string, unknown>;
  packageManager?: unknown;
  workspaces?: unknown;
}

type Scripts = Partial<Record<string, string>>;

const LOCKFILES = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["package-lock.json", "npm"],
] as const;

const OTHER_TOOLS: [Language, RegExp][] = [
  ["python", /\b(?:pytest|python[\d.]*|tox)\b/],
  ["go", /\bgo (?:test|build|vet)\b/],
  ["rust", /\bcargo\b/],
  ["jvm", /\b(?:mvnw?|gradlew?)\b/],
  ["other", /\b(?:make|ctest|node-gyp|dotnet|rspec|rake|phpunit)\b/],
];

const RUNS_MEMBERS = /--workspaces\b|\s-ws\b|\bpnpm (?:run )?(?:-r|--recursive)\b|\byarn workspaces\b/;

export const packageScripts: Detector = {
  language: "javascript",
  markers: /^package\.json$/,
  detect({ folder, parents }) {
    const scripts = scriptsIn(folder);
    const strong = ["check", "test"].filter((name) => scripts[name]);
    const names = strong.length > 0 ? withoutRepeats(strong, scripts) : ["lint", "typecheck"];
    const present = names.filter((name) => scripts[name]);
    if (present.length === 0) return undefined;
    const lines = strong.map((name) => scripts[name]).join("\n");
    const isWeak = strong.length === 0;
    const workspace = parents.find(isWorkspace);
    const { name, dependencies, devDependencies } = readManifest(folder);
    return {
      commands: present.map((script) => scriptCommand(script, folder, parents)),
      isWeak,
      alsoVouchesFor: OTHER_TOOLS.filter(([, tool]) => tool.test(lines)).map(([language]) => language),
      // A package that only lints is tested from further up, if at all.
      workspace: workspace ?? (isWeak ? parents.find((parent) => scriptsIn(parent).test) : undefined),
      name,
      uses: workspace ? workspaceNames({ ...dependencies, ...devDependencies }, workspace, folder) : [],
      runsMembers: RUNS_MEMBERS.test(scripts.test ?? ""),
    };
  },
};

/** Drops the script that the other one runs anyway. */
function withoutRepeats(names: string[], { check = "", test = "" }: Scripts): string[] {
  if (check === test || calls(check, "test")) return ["check"];
  return calls(test, "check") ? ["test"] : names;
}

function calls(script: string, name: string): boolean {
  return new RegExp(`(?:^|&&)\\s*(?:npm|pnpm|yarn|bun run) (?:run )?${name}\\s*(?:$|&&)`).test(script);
}

export function scriptsIn(folder: string): Scripts {
  const entries = Object.entries(readManifest(folder).scripts ?? {});
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => isRealScript(entry[1])));
}

export function scriptCommand(name: string, folder: string, parents: string[]): VerificationCommand {
  return commandIn(folder, packageManager([folder, ...parents]), "run", name);
}

// `npm init` writes a test script that only fails.
function isRealScript(script: unknown): boolean {
  return typeof script === "string" && script.trim() !== "" && !script.includes("Error: no test specified");
}

function isWorkspace(folder: string): boolean {
  return has(folder, "pnpm-workspace.yaml") || readManifest(folder).workspaces !== undefined;
}

/** A member is linked into `node_modules`, where any other dependency is a folder, or leads to one in a store. */
function workspaceNames(dependencies: object, workspace: string, folder: string): string[] {
  return Object.keys(dependencies).filter((name) => {
    const installed = [folder, workspace].map((place) => join(place, "node_modules", name)).find(existsSync);
    return !installed || !realpathSync(installed).includes("node_modules");
  });
}

function packageManager(folders: string[]): string {
  for (const folder of folders) {
    const declared = /^(npm|pnpm|yarn|bun)(?:@|$)/.exec(String(readManifest(folder).packageManager))?.[1];
    const manager = declared ?? LOCKFILES.find(([name]) => has(folder, name))?.[1];
    if (manager) return manager;
  }
  return "npm";
}

function readManifest(folder: string): Manifest {
  if (!has(folder, "package.json")) return {};
  try {
    return JSON.parse(textIn(folder, "package.json")) ?? {};
  } catch (cause) {
    const path = join(folder, "package.json");
    throw new Error(`${path} cannot be read, so its scripts are unknown. Repair it: ${messageOf(cause)}`, { cause });
  }
}
