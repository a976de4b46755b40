import { realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { type ProcessResult, type RunOptions, runProcess, succeeded } from "pi-workbench-core/process";
import { type JsonObject, object } from "../reports/json.ts";
import { findOnPath, type Limits } from "./locate.ts";
import { manifestIn } from "./manifest.ts";

export interface NativeBinary {
  path: string;
  /** When the file last changed. A binary that has changed since must be verified again. */
  stamp: number | undefined;
}

export function stampOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
}

/**
 * The binary behind npm's launcher, which costs ten times as much to start. Running the launcher once
 * checks the binary's signature. Undefined for any other launcher, such as a user's wrapper, which must stay in use.
 */
export async function verifiedBinary(launcher: string, limits: Limits): Promise<NativeBinary | undefined> {
  const packages = platformPackages(launcher);
  if (packages.length === 0) return undefined;
  const { outcome, stdout } = await runLauncher(launcher, ["--version"], limits);
  if (!succeeded(outcome) || !/^verified: (?:yes|skipped)/m.test(stdout)) return undefined;
  // With builds for two C libraries installed, only the launcher knows which one it verified.
  const folder = packages.length === 1 ? packages[0] : packages.find((candidate) => stdout.includes(candidate));
  if (!folder) return undefined;
  const path = join(folder, process.platform === "win32" ? "fallow.exe" : "fallow");
  return { path, stamp: stampOf(path) };
}

/** npm's launcher asks for `node`. Where there is none, Pi's own runtime stands in, which in its standalone binary is Bun. */
export function runLauncher(launcher: string, args: readonly string[], options: RunOptions): Promise<ProcessResult> {
  const installed = findOnPath("node") ? undefined : packageBehind(launcher);
  if (!installed) return runProcess(launcher, args, options);
  const env = { ...(options.env ?? process.env), BUN_BE_BUN: "1" };
  return runProcess(process.execPath, [join(installed.folder, "bin", "fallow"), ...args], { ...options, env });
}

function packageBehind(launcher: string): { folder: string; manifest: JsonObject } | undefined {
  try {
    // On Windows and under pnpm, the entry in .bin is a script and not a link.
    const script = realpathSync(launcher);
    const folder = realpathSync(join(script, basename(dirname(script)) === ".bin" ? "../../fallow" : "../.."));
    const manifest = manifestIn(folder);
    return manifest.name === "fallow" ? { folder, manifest } : undefined;
  } catch {
    return undefined;
  }
}

function platformPackages(launcher: string): string[] {
  const installed = packageBehind(launcher);
  if (!installed) return [];
  return Object.keys(object(installed.manifest.optionalDependencies))
    .filter((name) => name.startsWith(`@fallow-cli/${process.platform}-${process.arch}`))
    .flatMap((name) => packageFolder(name, join(installed.folder, "package.json")) ?? []);
}

/** Where the package `name` is installed, as seen from the file `from`. */
function packageFolder(name: string, from: string): string | undefined {
  try {
    return dirname(createRequire(from).resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}
