import { cp, lstat, mkdir, readdir, realpath, symlink } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { gitOutput } from "pi-workbench-core/git/run";
import { isInside } from "pi-workbench-core/host";

// Fallow reads no larger source unless it is told to, and then the comparison with its preview notices.
const MAX_FILE_BYTES = 5 * 1024 * 1024;
const LEFT_OUT = new Set([".git", ".fallow"]);

/**
 * Copies what Fallow reads of a project. Installed packages, which it never fixes, are linked. No other link leads
 * out of the copy, so nothing that is written there can reach the project.
 */
export async function copyProject(project: string, copy: string, signal?: AbortSignal): Promise<void> {
  const root = await realpath(project);
  const query = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const listing = await gitOutput(root, query, { signal }).catch(() => "");
  const ignored = new Set(
    listing
      .split("\0")
      .filter(Boolean)
      .map((path) => join(root, path, ".")),
  );
  const inCopy = (path: string): string => join(copy, relative(root, path));

  const link = async (path: string, mayLeave: boolean): Promise<void> => {
    const target = await realpath(path).catch(() => undefined);
    const isOwn = target && isInside(root, target) && !relative(root, target).includes("node_modules");
    if (!target || !(isOwn || mayLeave)) return;
    await mkdir(dirname(inCopy(path)), { recursive: true });
    await symlink(isOwn ? inCopy(target) : target, inCopy(path), "junction");
  };
  // One by one, since a workspace's link must lead to its copy.
  const linkPackages = async (folder: string): Promise<void> => {
    await mkdir(inCopy(folder), { recursive: true });
    const names = await readdir(folder).catch(() => []);
    await Promise.all(
      names.map((name) => (name.startsWith("@") ? linkPackages(join(folder, name)) : link(join(folder, name), true))),
    );
  };
  const filter = async (path: string): Promise<boolean> => {
    signal?.throwIfAborted();
    const name = basename(path);
    if (name === "node_modules") return linkPackages(path).then(() => false);
    if (LEFT_OUT.has(name) || ignored.has(path)) return false;
    const stats = await lstat(path);
    if (stats.isSymbolicLink()) return link(path, false).then(() => false);
    return stats.isDirectory() || (stats.isFile() && stats.size <= MAX_FILE_BYTES);
  };
  await cp(root, copy, { recursive: true, filter });
}
