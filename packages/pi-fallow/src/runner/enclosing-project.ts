import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { manifestIn } from "./manifest.ts";

/**
 * The project that `root` is only a part of: a monorepo above it, or else the package that it is a subfolder of.
 * Fallow looks no higher than its root, so it takes for unused what only the rest of that project uses.
 */
export function enclosingProject(root: string): string | undefined {
  if (hasWorkspaces(root)) return undefined;
  const above = foldersAbove(root);
  return above.find(hasWorkspaces) ?? (isPackage(root) ? undefined : above.find(isPackage));
}

/** Nearest first, as far as the top of the repository. */
function foldersAbove(folder: string): string[] {
  const folders = foldersUpFrom(folder);
  const top = folders.findIndex((candidate) => existsSync(join(candidate, ".git")));
  return folders.slice(1, top < 0 ? undefined : top + 1);
}

function isPackage(folder: string): boolean {
  return existsSync(join(folder, "package.json"));
}

function hasWorkspaces(folder: string): boolean {
  return existsSync(join(folder, "pnpm-workspace.yaml")) || "workspaces" in manifestIn(folder);
}
