// The suite's packages in this Pi, found from Pi's own lists, so that a release from before `/workbench` is among them.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { foldersUpFrom } from "../entry/index.ts";
import type { WorkbenchMember } from "../protocol/workbench.ts";

export const SUITE = ["pi-io-tools", "pi-fallow", "pi-review", "pi-plan", "pi-repo-state"];

export interface InstalledPackage {
  name: string;
  version: string;
  folder: string;
  /** Under the names that Pi runs them by. */
  commands: string[];
  tools: string[];
}

type Manifest = { name?: string; version?: string; dependencies?: Record<string, string> };

export function installedPackages(pi: ExtensionAPI, members: readonly WorkbenchMember[]): InstalledPackage[] {
  const byFolder = new Map<string, InstalledPackage>();
  const ownerOf = (file: string): InstalledPackage | undefined => {
    const found = packageAround(file);
    if (found && !byFolder.has(found.folder)) byFolder.set(found.folder, found);
    return found && byFolder.get(found.folder);
  };
  for (const { url } of members) ownerOf(fileURLToPath(url));
  for (const { name, source, sourceInfo } of pi.getCommands()) {
    if (source === "extension" && !/^workbench(?::|$)/.test(name)) ownerOf(sourceInfo.path)?.commands.push(name);
  }
  for (const { name, sourceInfo } of pi.getAllTools()) ownerOf(sourceInfo.path)?.tools.push(name);
  return [...byFolder.values()].sort((a, b) => SUITE.indexOf(a.name) - SUITE.indexOf(b.name));
}

/** Other authors have used some of these names, so a package is ours only if it stands on core. */
function packageAround(file: string): InstalledPackage | undefined {
  // A built-in tool has a label in place of a path.
  if (!existsSync(file)) return undefined;
  const folder = foldersUpFrom(realpathSync(file)).find((each) => existsSync(join(each, "package.json")));
  if (!folder) return undefined;
  const { name = "", version = "", dependencies } = readManifest(folder);
  const isOurs = SUITE.includes(name) && dependencies?.["pi-workbench-core"] !== undefined;
  return isOurs ? { name, version, folder, commands: [], tools: [] } : undefined;
}

function readManifest(folder: string): Manifest {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) ?? {};
  } catch {
    return {};
  }
}
