import { readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { runProcess, succeeded } from "pi-workbench-core/process";
import { object } from "../reports/json.ts";
import type { Limits } from "./locate.ts";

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
  const { outcome, stdout } = await runProcess(launcher, ["--version"], limits);
  if (!succeeded(outcome) || !/^verified: (?:yes|skipped)/m.test(stdout)) return undefined;
  // With builds for two C libraries installed, only the launcher knows which one it verified.
  const folder = packages.length === 1 ? packages[0] : packages.find((candidate) => stdout.includes(candidate));
  if (!folder) return undefined;
  const path = join(folder, process.platform === "win32" ? "fallow.exe" : "fallow");
  return { path, stamp: stampOf(path) };
}

function platformPackages(launcher: string): string[] {
  try {
    // On Windows and under pnpm, the entry in .bin is a script and not a link.
    const script = realpathSync(launcher);
    const home = basename(dirname(script)) === ".bin" ? join(script, "../../fallow") : join(script, "../..");
    const manifestPath = realpathSync(join(home, "package.json"));
    const manifest = object(JSON.parse(readFileSync(manifestPath, "utf8")));
    if (manifest.name !== "fallow") return [];
    return Object.keys(object(manifest.optionalDependencies))
      .filter((name) => name.startsWith(`@fallow-cli/${process.platform}-${process.arch}`))
      .flatMap((name) => packageFolder(name, manifestPath) ?? []);
  } catch {
    return [];
  }
}

/** Where the package `name` is installed, as seen from the file `from`. */
function packageFolder(name: string, from: string): string | undefined {
  try {
    return dirname(createRequire(from).resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}
