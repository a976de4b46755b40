import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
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
  const parent = dirname(folder);
  return parent === folder || existsSync(join(folder, ".git")) ? [] : [parent, ...foldersAbove(parent)];
}

function isPackage(folder: string): boolean {
  return existsSync(join(folder, "package.json"));
}

function hasWorkspaces(folder: string): boolean {
  return existsSync(join(folder, "pnpm-workspace.yaml")) || "workspaces" in manifestIn(folder);
}
