import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { oneLine, resolveUserPath } from "pi-workbench-core/host";
import { describeOutcome, runProcess, succeeded } from "pi-workbench-core/process";

export interface Launcher {
  route: "FALLOW_BIN" | "PATH" | "local installation" | "npx";
  path: string;
}

export interface Limits {
  signal?: AbortSignal;
  timeoutMs: number;
}

interface Search extends Limits {
  cwd: string;
  /** Where this package is installed: Fallow may have been installed beside it. */
  ownDirectory: string;
  /** A launcher that has just failed to start. */
  except?: string;
}

/** The first Fallow on the routes, in their order. Throws when there is none. */
export async function locateLauncher(search: Search): Promise<Launcher> {
  return installedLauncher(search) ?? { route: "npx", path: await locateThroughNpx(search) };
}

/** The same, on the routes that download nothing. */
export function installedLauncher(search: Omit<Search, keyof Limits>): Launcher | undefined {
  const explicit = process.env.FALLOW_BIN?.trim();
  if (explicit) {
    const isPath = /[\\/]/.test(explicit);
    const path = isPath ? resolveUserPath(search.cwd, explicit) : findOnPath(explicit);
    return { route: "FALLOW_BIN", path: path ?? explicit };
  }
  const onPath = findOnPath("fallow", search.except);
  if (onPath) return { route: "PATH", path: onPath };
  const above = [search.cwd, search.ownDirectory].flatMap((folder) => foldersUpFrom(folder));
  const binFolders = above.map((folder) => join(folder, "node_modules", ".bin"));
  const local = findProgram("fallow", binFolders, search.except);
  return local ? { route: "local installation", path: local } : undefined;
}

// npx puts the package's bin folder on its child's PATH, so asking for that PATH finds Fallow for every later call.
async function locateThroughNpx({ cwd, signal, timeoutMs }: Search): Promise<string> {
  const args = ["-y", "--package=fallow", "--", "node", "-p", "process.env.PATH"];
  const { outcome, stdout, stderr } = await runProcess("npx", args, { cwd, signal, timeoutMs });
  const path = succeeded(outcome) && findProgram("fallow", folders(stdout.trim().split("\n").at(-1)));
  if (path) return path;
  if (outcome.kind === "cancelled") throw new Error("Fallow was cancelled.");
  const detail = stderr.trim() && `: ${oneLine(stderr.trim().split("\n")[0] ?? "", 200)}`;
  throw new Error(
    `Fallow is not on PATH or in node_modules, and npx could not supply it (${describeOutcome("npx", outcome)}${detail}). Run "npm install --save-dev fallow", or set FALLOW_BIN.`,
  );
}

export function findOnPath(name: string, except?: string): string | undefined {
  return findProgram(name, folders(process.env.PATH), except);
}

// A relative entry would run whatever the project under analysis keeps under that name.
function folders(path = ""): string[] {
  return path.split(delimiter).filter((folder) => isAbsolute(folder));
}

function findProgram(name: string, directories: string[], except?: string): string | undefined {
  const names = process.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  return directories
    .flatMap((directory) => names.map((file) => join(directory, file)))
    .find((path) => path !== except && isExecutable(path));
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
