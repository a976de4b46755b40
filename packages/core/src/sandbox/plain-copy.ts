import { constants, existsSync } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readFile, readlink, rm, symlink, utimes, writeFile } from "node:fs/promises";
import { basename, delimiter, dirname, join, posix, relative, resolve } from "node:path";
import { decodeName, statIfPresent } from "../git/working-files.ts";
import { isInside } from "../host/paths.ts";
import { deletionsOf } from "./deletions.ts";
import { foldersOf, type Layer } from "./layer.ts";

/** A copy of a tree, with its dependencies, in which nothing that we know of leads back to the original. */
export interface PlainCopy {
  /** Turns each mention of the original's path into the copy's. */
  repoint(text: string): string;
  /** The other way, for what a command printed. */
  pointBack(text: string): string;
  environment(env: Record<string, string>): Record<string, string>;
}

interface Copying {
  root: string;
  copy: string;
  repoint(text: string): string;
  /** The folders of the copy from which Python projects are imported. */
  pythonRoots: string[];
  signal?: AbortSignal;
}

// A linked worktree's .git leads to the user's own index and refs, and bytecode may be stale.
const NEVER_COPIED = new Set([".git", "__pycache__"]);
// An editable install and an environment's scripts name the original by its full path.
const NAMES_THE_TREE = /\.(?:pth|egg-link)$|(?:^|\/)(?:__editable__|_editable_impl_)[^/]*\.py$|(?:^|\/)\.?bin\/[^/]+$/;
const MAX_SCRIPT_BYTES = 1024 * 1024;

export async function makePlainCopy(layer: Layer, scratch: string, signal?: AbortSignal): Promise<PlainCopy> {
  const { root } = layer;
  const copy = join(scratch, "copy", basename(root));
  const repoint = (text: string): string => replacePath(text, root, copy);
  const copying: Copying = { root, copy, repoint, pythonRoots: [], signal };
  const skipped = new Set([...layer.written, ...layer.removed].map(decodeName));
  // A link that stood where the layer has a folder would lead the layer's files out of the copy.
  for (const folder of new Set([...layer.written].map(decodeName).flatMap(foldersOf))) {
    if (!statIfPresent(Buffer.from(join(root, folder)))?.isDirectory()) skipped.add(folder);
  }
  await copyFolder(copying, root, "", skipped);
  await removeEmptied(copy, deletionsOf(layer).map(decodeName));
  await copyFolder(copying, layer.folder, "", new Set());

  const environment = ({ CARGO_TARGET_DIR: _sharedWithTheOriginal, ...given }: Record<string, string>) => {
    const env = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, repoint(value)]));
    // For an editable install in an environment outside the tree, as Poetry's and conda's are.
    const paths = [...copying.pythonRoots, env.PYTHONPATH ?? []].flat();
    return paths.length > 0 ? { ...env, PYTHONPATH: paths.join(delimiter) } : env;
  };
  return { repoint, pointBack: (text) => replacePath(text, copy, root), environment };
}

async function copyFolder(copying: Copying, top: string, folder: string, skipped: Set<string>): Promise<void> {
  copying.signal?.throwIfAborted();
  const entries = await readdir(join(top, folder), { withFileTypes: true });
  const names = new Set(entries.map(({ name }) => name));
  // A CMake build folder would go on compiling the original's sources.
  if (folder && names.has("CMakeCache.txt")) return;
  const target = join(copying.copy, folder);
  await mkdir(target, { recursive: true });
  if (isPythonProject(folder, names))
    copying.pythonRoots.push(...["src", "lib", "."].map((name) => join(target, name)));

  const ownScratch = dirname(dirname(copying.copy));
  const wanted = entries
    .map((entry) => ({ entry, path: posix.join(folder, entry.name) }))
    .filter(({ entry, path }) => !NEVER_COPIED.has(entry.name) && !skipped.has(path) && join(top, path) !== ownScratch);
  const pathsOf = (kind: "isFile" | "isSymbolicLink" | "isDirectory"): string[] =>
    wanted.filter(({ entry }) => entry[kind]()).map(({ path }) => path);
  await Promise.all([
    ...pathsOf("isFile").map((path) => copyOneFile(copying, top, path)),
    ...pathsOf("isSymbolicLink").map((path) => copyLink(copying, top, path)),
  ]);
  for (const path of pathsOf("isDirectory")) await copyFolder(copying, top, path, skipped);
}

function isPythonProject(folder: string, names: Set<string>): boolean {
  const isInstalled = /site-packages|node_modules/.test(folder);
  return !isInstalled && (names.has("pyproject.toml") || names.has("setup.py"));
}

async function copyOneFile({ copy, repoint }: Copying, top: string, path: string): Promise<void> {
  const source = join(top, path);
  const target = join(copy, path);
  const { size, mode, atime, mtime } = await lstat(source);
  const text = NAMES_THE_TREE.test(path) && size < MAX_SCRIPT_BYTES ? await readFile(source, "utf8") : "";
  const isScript = !text.includes("\0") && repoint(text) !== text;
  if (isScript) await writeFile(target, repoint(text), { mode });
  else await copyFile(source, target, constants.COPYFILE_FICLONE);
  // Build tools go by these times, and would otherwise take an old product for a new one.
  await utimes(target, atime, mtime);
}

async function copyLink({ root, copy }: Copying, top: string, path: string): Promise<void> {
  const destination = resolve(root, dirname(path), await readlink(join(top, path)));
  const inCopy = isInside(root, destination) ? join(copy, relative(root, destination)) : destination;
  await symlink(inCopy, join(copy, path), "junction");
}

async function removeEmptied(copy: string, deleted: string[]): Promise<void> {
  const innermostFirst = [...new Set(deleted.flatMap(foldersOf))].sort((a, b) => b.length - a.length);
  for (const folder of innermostFirst.map((path) => join(copy, path))) {
    if (existsSync(folder) && (await readdir(folder)).length === 0) await rm(folder, { recursive: true });
  }
}

/** Not where `from` is only the start of another name, or the end of another path. */
function replacePath(text: string, from: string, to: string): string {
  const literal = from.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w.-])`, "g"), () => to);
}
