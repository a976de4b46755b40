import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";

/** The path of the first of `names` in the closest folder, at or above `folder`, that holds one. */
export function findUp(folder: string, ...names: string[]): string | undefined {
  return foldersUpFrom(folder)
    .flatMap((parent) => names.map((name) => join(parent, name)))
    .find((path) => existsSync(path));
}

/** The top of the working tree that holds `folder`. */
export function repositoryAround(folder: string): string | undefined {
  return foldersUpFrom(folder).find((parent) => existsSync(join(parent, ".git")));
}
