import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { resolveUserPath } from "pi-workbench-core/host";
import { runProcess, succeeded } from "pi-workbench-core/process";
import { namesIn } from "../files/locate.ts";
import type { Launch } from "./spec.ts";

export interface Wanted {
  name: string;
  /** Arguments that make it print its version. Without them it is not tried out. */
  probe?: string[];
  env?: NodeJS.ProcessEnv;
  /** The command that installs it. */
  install: string;
}

const PROBE_TIMEOUT_MS = 20_000;

/** The program that the settings name, or else the first on PATH that runs: a toolchain manager's stub may not. */
export async function findProgram(
  { name, probe, env, install }: Wanted,
  { root, programs, signal }: Launch,
): Promise<{ path: string; name: string } | { missing: string }> {
  const named = programs[name];
  const candidates = named && /[\\/]/.test(named) ? [resolveUserPath(root, named)] : onPath(named || name);
  for (const path of candidates) {
    if (!probe && existsSync(path)) return { path, name };
    if (!probe) continue;
    const options = { cwd: root, env: { ...process.env, ...env }, timeoutMs: PROBE_TIMEOUT_MS, signal };
    const { outcome, stdout } = await runProcess(path, probe, options);
    signal?.throwIfAborted();
    if (succeeded(outcome)) return { path, name: `${name} ${/\d+\.\d+(?:\.\d+)?/.exec(stdout)?.[0] ?? ""}`.trim() };
  }
  if (named)
    return {
      missing: `${named}, which the setting fileTools.servers.${name} names, does not run. Correct the setting.`,
    };
  const state = candidates.length > 0 ? `on PATH does not run` : "is not on PATH";
  return {
    missing: `${name} ${state}. Install it with \`${install}\`, or name it in the setting fileTools.servers.${name}.`,
  };
}

/** Also under a name with a version, such as `clangd-19`, though after every plain one. */
export function onPath(name: string): string[] {
  const folders = [...new Set((process.env.PATH ?? "").split(delimiter))].filter(isAbsolute);
  const found = folders.flatMap((folder) =>
    namesIn(folder)
      .filter((entry) => entry.startsWith(name))
      .map((entry) => ({ folder, entry })),
  );
  const ending = (form: RegExp): string[] =>
    found.filter(({ entry }) => form.test(entry.slice(name.length))).map(({ folder, entry }) => join(folder, entry));
  return [...ending(process.platform === "win32" ? /^\.(?:exe|bat|cmd)$/i : /^$/), ...ending(/^-\d+$/).reverse()];
}
