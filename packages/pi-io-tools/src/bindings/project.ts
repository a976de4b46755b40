import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { isInside } from "pi-workbench-core/host";
import { type FileSetOptions, listFiles, type Unlisted } from "../files/file-set.ts";
import { findUp, repositoryAround } from "../files/find-up.ts";

/** The files of one project that a call may look at. */
export interface Project {
  root: string;
  /** What the caller chose. */
  chosen: Set<string>;
  /** Those and the usual file set: a narrower choice must not hide a use from the proof. */
  files: string[];
  unlisted: Unlisted[];
  /** Whether a path is the project's own, and no dependency's. */
  isOwn(path: string): boolean;
}

/** Lists the project around a source file, or else around the working directory. */
export async function listProject(
  { cwd, signal }: { cwd: string; signal?: AbortSignal | undefined },
  options: FileSetOptions,
  dependencyFolders: readonly string[],
  source?: { path: string; rootMarkers: readonly string[] },
): Promise<Project> {
  const root = projectRoot(cwd, source?.path, source?.rootMarkers ?? []);
  const { files: chosen, unlisted } = await listFiles(root, options, dependencyFolders, signal);
  const isNarrowed = options.cached === false || options.others === false;
  const usual = isNarrowed ? (await listFiles(root, {}, dependencyFolders, signal)).files : [];
  const files = new Set([...chosen, ...usual]);
  if (source) files.add(source.path);
  const isDependency = (path: string): boolean =>
    relative(root, dirname(path))
      .split(sep)
      .some((folder) => dependencyFolders.includes(folder));
  const isOwn = (path: string): boolean => isInside(root, path) && !isDependency(path);
  return { root, chosen: new Set(chosen), files: [...files].sort(), unlisted, isOwn };
}

/** The whole repository, even when Pi runs in a part of it: a binding's users may be anywhere in there. */
function projectRoot(cwd: string, file: string | undefined, markers: readonly string[]): string {
  const here = realpathSync.native(cwd);
  const folder = file ? dirname(file) : here;
  const repository = repositoryAround(folder);
  if (repository) return withSuperprojects(repository);
  if (isInside(here, folder)) return here;
  const marker = findUp(folder, ...markers);
  return marker ? dirname(marker) : folder;
}

// A submodule's users are in the repository that holds it.
function withSuperprojects(repository: string): string {
  const outer = repositoryAround(dirname(repository));
  if (!outer || !existsSync(join(outer, ".gitmodules"))) return repository;
  const paths = readFileSync(join(outer, ".gitmodules"), "utf8").matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
  const own = relative(outer, repository).replaceAll(sep, "/");
  return [...paths].some(([, path]) => path === own) ? withSuperprojects(outer) : repository;
}
