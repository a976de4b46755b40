import { constants, realpathSync } from "node:fs";
import { copyFile, mkdir, readdir, readlink, realpath, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { withScratch } from "pi-workbench-core/scratch";
import type { Project } from "../bindings/project.ts";
import { isAtOrUnder, pathAfter } from "../files/layout.ts";
import { DEPENDENCY_FOLDERS } from "../languages/index.ts";

/** Gives a path of the project in its copy. */
export type InCopy = (path: string) => string;

/**
 * Runs `work` on a throw-away copy, for what a server cannot be shown in memory.
 * Files that `isCopied` turns down, and whatever git ignores, are links to the originals.
 */
export function withProjectCopy<T>(
  project: Project,
  isCopied: (path: string) => boolean,
  work: (inCopy: InCopy) => Promise<T>,
): Promise<T> {
  return withScratch("pi-io-tools", async (scratch) => {
    const { root } = project;
    const toCopy = [{ from: root, to: join(realpathSync.native(scratch), basename(root) || "root") }];
    const inCopy: InCopy = (path) => pathAfter(toCopy, path);
    const files = new Set(project.files);
    const parents = [...new Set(project.files.map((path) => dirname(path)))].flatMap(foldersUpFrom);
    const folders = new Set([root, ...parents.filter((folder) => isAtOrUnder(root, folder))]);

    const copyEntry = async (path: string, isLink: boolean, isFolder: boolean): Promise<void> => {
      if (isLink && files.has(path)) return symlink(await readlink(path), inCopy(path));
      if (files.has(path) && isCopied(path)) return copyFile(path, inCopy(path), constants.COPYFILE_FICLONE);
      if (isFolder && DEPENDENCY_FOLDERS.includes(basename(path))) return linkDependencies(path, project, inCopy);
      return symlink(path, inCopy(path), isFolder ? "junction" : "file");
    };
    for (const folder of folders) {
      await mkdir(inCopy(folder), { recursive: true });
      const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
      const own = entries.filter(({ name }) => name !== ".git" && !folders.has(join(folder, name)));
      await Promise.all(
        own.map((entry) =>
          copyEntry(join(folder, entry.name), entry.isSymbolicLink(), entry.isDirectory()).catch(skipUnreadable),
        ),
      );
    }
    return work(inCopy);
  });
}

/** A dependency that is a link to one of the project's own packages must lead to the copy of that package. */
async function linkDependencies(folder: string, project: Project, inCopy: InCopy): Promise<void> {
  await mkdir(inCopy(folder));
  const entries = await readdir(folder, { withFileTypes: true });
  const link = async (entry: (typeof entries)[number]): Promise<void> => {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name.startsWith("@")) return linkDependencies(path, project, inCopy);
    const target = entry.isSymbolicLink() ? await realpath(path).catch(() => path) : path;
    return symlink(project.isOwn(target) ? inCopy(target) : path, inCopy(path), "junction");
  };
  await Promise.all(entries.map(link));
}

/** The server could not read such a file in the project either. */
function skipUnreadable(error: NodeJS.ErrnoException): void {
  if (error.code !== "EACCES" && error.code !== "ENOENT") throw error;
}
