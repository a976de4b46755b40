import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { gitOutput } from "pi-workbench-core/git/run";

export const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|g[jt]s|vue|svelte|astro|mdx)$/;
const NOT_THE_PROJECT = new Set([".git", "node_modules"]);

/** It is the whole answer, and the only thing to say. */
export class NothingToAnalyse extends Error {
  override readonly name = "NothingToAnalyse";

  constructor(root: string) {
    super(`There is no JavaScript or TypeScript in ${root}, and Fallow analyses nothing else.`);
  }
}

/** Looks before Fallow is found, since that may download it, and it leaves a cache in the project. */
export async function assertHasSources(root: string): Promise<void> {
  // Fallow explains a root that does not exist.
  if (!existsSync(root)) return;
  // A package of styles and pages has dependencies and imports that a gate may fail on.
  if (existsSync(join(root, "package.json"))) return;
  if (!(await holdsSource(root))) throw new NothingToAnalyse(root);
}

// Level by level, since a project that has sources has some near its top.
async function holdsSource(root: string): Promise<boolean> {
  const folders = [root];
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const isVirtualEnvironment = entries.some(({ name }) => name === "pyvenv.cfg");
    for (const entry of isVirtualEnvironment && folder !== root ? [] : entries) {
      if (!entry.isDirectory() && SOURCE_FILE.test(entry.name)) return true;
      if (entry.isDirectory() && !NOT_THE_PROJECT.has(entry.name)) folders.push(join(folder, entry.name));
    }
  }
  return false;
}

/** For when Fallow found no source either: what the look above saw may all be ignored, as built documentation is. */
export async function assertHasOwnSources(root: string): Promise<void> {
  const listing = await gitOutput(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).catch(
    () => "",
  );
  if (listing && !listing.split("\0").some((path) => SOURCE_FILE.test(path))) throw new NothingToAnalyse(root);
}
