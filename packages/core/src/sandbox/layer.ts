import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { PRIVATE_INDEX } from "../git/capture.ts";
import { seeing, type TreeSource } from "../git/compare.ts";
import { type GitOptions, gitBytes, gitOutput } from "../git/run.ts";
import { SUBMODULE_MODE } from "../git/working-files.ts";

/** How a view differs from the working tree. Only what differs is written, so its size does not depend on the tree's. */
export interface Layer {
  root: string;
  /** Holds the files that replace or add to the tree's. */
  folder: string;
  /** The paths of those files. Here and below, a name has one character for each byte, since it need not be UTF-8. */
  written: Set<string>;
  /** The paths that the view lacks. */
  removed: Set<string>;
}

/** A commit or a snapshot. The files that a snapshot left out stay as they are. */
export type ViewSource = TreeSource & { leftOut?: readonly string[] };

// Installed dependencies stay in every view, also where nobody has told git to ignore them.
const DEPENDENCIES = ["node_modules", ".venv", "venv", "*.egg-info"].map((name) => `--exclude=${name}`);
const ABSENT_MODE = "000000";

export function nameOf(path: string): string {
  return Buffer.from(path).toString("latin1");
}

export async function emptyLayer(root: string, scratch: string): Promise<Layer> {
  const folder = join(scratch, "layer");
  await mkdir(folder);
  return { root, folder, written: new Set(), removed: new Set() };
}

/** Makes the view hold `source` in place of the working tree's tracked and untracked files. Ignored files stay. */
export async function layTree(layer: Layer, source: ViewSource, signal?: AbortSignal): Promise<void> {
  const options = { signal, env: seeing(source) };
  const [differences, untracked] = await Promise.all([
    listNames(layer.root, ["diff-index", "--raw", "-z", "--ignore-submodules", source.tree, "--"], options),
    listNames(layer.root, ["ls-files", "-z", "--others", "--exclude-standard", ...DEPENDENCIES], options),
  ]);
  // A repository nested in ours is listed with a final slash. Like a submodule, it stays as it is.
  for (const name of untracked) if (!name.endsWith("/")) layer.removed.add(name);

  const leftOut = new Set(source.leftOut?.map(nameOf));
  const entries: string[] = [];
  for (let index = 0; index < differences.length; index += 2) {
    const [mode, modeNow, id] = differences[index]?.slice(1).split(" ") ?? [];
    const name = differences[index + 1] ?? "";
    if (mode === SUBMODULE_MODE || modeNow === SUBMODULE_MODE) continue;
    if (mode === ABSENT_MODE) {
      layer.removed.add(name);
    } else if (!leftOut.has(name)) {
      layer.written.add(name);
      entries.push(`${mode} ${id}\t${name}\0`);
    }
  }
  for (const name of leftOut) layer.removed.delete(name);
  if (entries.length > 0) await checkOut(layer, entries, options);
}

async function checkOut({ root, folder }: Layer, entries: string[], { signal, env }: GitOptions): Promise<void> {
  const apart = { signal, env: { ...env, GIT_INDEX_FILE: `${folder}.index`, GIT_LFS_SKIP_SMUDGE: "1" } };
  const input = Buffer.from(entries.join(""), "latin1");
  await gitOutput(root, [...PRIVATE_INDEX, "update-index", "-z", "--index-info"], { ...apart, input });
  await gitOutput(root, [...PRIVATE_INDEX, "checkout-index", "--all", `--prefix=${folder}/`], apart);
}

export async function listNames(root: string, args: string[], options: GitOptions): Promise<string[]> {
  // A file monitor would start a daemon, and leave its socket in the repository.
  const listing = await gitBytes(root, ["-c", "core.fsmonitor=false", ...args], options);
  return listing.toString("latin1").split("\0").slice(0, -1);
}

/** `a` and `a/b` for `a/b/c`. */
export function foldersOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}
