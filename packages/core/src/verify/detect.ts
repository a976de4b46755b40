import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { foldersUpFrom } from "../entry/index.ts";

/** Plain JSON, so that it can be stored. */
export interface VerificationCommand {
  /** As a person would type it: `pnpm run check`. */
  display: string;
  program: string;
  args: string[];
  cwd: string;
}

interface Manifest {
  scripts?: Record<string, unknown>;
  packageManager?: unknown;
}

const SCRIPTS = ["check", "test", "lint", "typecheck"];
const LOCKFILES = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["package-lock.json", "npm"],
] as const;

/**
 * The first of the scripts `check`, `test`, `lint` and `typecheck` in the nearest `package.json` that has one, looking
 * from `cwd` up to the top of its repository. Throws when a manifest on the way cannot be read.
 */
export async function detectVerification(cwd: string): Promise<VerificationCommand | undefined> {
  const folders = foldersUpToRepository(cwd);
  for (const [index, folder] of folders.entries()) {
    const scripts = (await readManifest(folder))?.scripts;
    const script = SCRIPTS.find((name) => isRealScript(scripts?.[name]));
    if (!script) continue;
    const program = await packageManager(folders.slice(index));
    return { display: `${program} run ${script}`, program, args: ["run", script], cwd: folder };
  }
  return undefined;
}

/** A command line that the user wrote, to be run by the system's shell. */
export function shellVerification(line: string, cwd: string): VerificationCommand {
  return process.platform === "win32"
    ? { display: line, program: process.env.ComSpec ?? "cmd.exe", args: ["/d", "/s", "/c", line], cwd }
    : { display: line, program: "/bin/sh", args: ["-c", line], cwd };
}

/** Outside a repository only `cwd` counts: a manifest further up belongs to something else. */
function foldersUpToRepository(cwd: string): string[] {
  const folders = foldersUpFrom(cwd);
  const top = folders.findIndex((folder) => existsSync(join(folder, ".git")));
  return folders.slice(0, Math.max(top, 0) + 1);
}

// `npm init` writes a test script that only fails.
function isRealScript(script: unknown): boolean {
  return typeof script === "string" && script.trim() !== "" && !script.includes("Error: no test specified");
}

async function packageManager(folders: string[]): Promise<string> {
  for (const folder of folders) {
    const declared = /^(npm|pnpm|yarn|bun)(?:@|$)/.exec(String((await readManifest(folder))?.packageManager))?.[1];
    const manager = declared ?? LOCKFILES.find(([name]) => existsSync(join(folder, name)))?.[1];
    if (manager) return manager;
  }
  return "npm";
}

async function readManifest(folder: string): Promise<Manifest | undefined> {
  const path = join(folder, "package.json");
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path))) ?? undefined;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new Error(`${path} cannot be read, so its scripts are unknown. Repair it: ${(cause as Error).message}`, {
      cause,
    });
  }
}
