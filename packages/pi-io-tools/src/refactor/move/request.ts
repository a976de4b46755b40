import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { resolveUserPath } from "pi-workbench-core/host";
import { listProject, type Project } from "../../bindings/project.ts";
import type { QueryContext } from "../../bindings/query.ts";
import { isAtOrUnder } from "../../files/layout.ts";
import { type FileName, type FoundFile, findPath, nameFile } from "../../files/locate.ts";
import { DEPENDENCY_FOLDERS } from "../../languages/index.ts";

interface MoveRequest {
  source: FoundFile;
  target: FileName;
  project: Project;
}

/** Refuses, by name, a move that cannot be made. */
export async function openMove(from: string, to: string, context: QueryContext): Promise<MoveRequest> {
  const { cwd } = context;
  if (!from.trim() || !to.trim()) throw new Error("from and to must each name a path.");
  const source = findPath(cwd, from);
  if (lstatSync(resolveUserPath(cwd, from), { throwIfNoEntry: false })?.isSymbolicLink())
    throw new Error(`${source.shown} is a symbolic link. Move what it leads to, or move the link with bash.`);
  const target = targetOf(source, to, cwd);
  if (target.real === source.real) throw new Error(`${source.shown} is there already.`);
  if (isAtOrUnder(source.real, target.real)) throw new Error(`${source.shown} cannot be moved into itself.`);
  if (existsSync(target.real)) throw new Error(`${target.shown} exists, and move replaces nothing. Give a new path.`);
  const parent = foldersUpFrom(dirname(target.real)).find((folder) => existsSync(folder)) ?? "";
  if (!lstatSync(parent).isDirectory()) throw new Error(`A part of ${target.shown} is a file, not a folder.`);

  const listed = await listProject(context, {}, DEPENDENCY_FOLDERS, { path: source.real, rootMarkers: [] });
  const project = { ...listed, files: listed.files.filter((path) => path !== source.real || source.stats.isFile()) };
  const stranger = [source, target].find(({ real }) => !project.isOwn(real) || real.split(/[\\/]/).includes(".git"));
  if (stranger) throw new Error(`${stranger.shown} is not among the project's own files. Use bash for this move.`);
  if (existsSync(join(source.real, ".git")))
    throw new Error(`${source.shown} is a repository of its own. Use git mv, which keeps its links.`);
  return { source, target, project };
}

/** As with `mv`, a folder is the place to move into. A folder's own new name may end in a slash. */
function targetOf(source: FoundFile, to: string, cwd: string): FileName {
  const named = nameFile(cwd, to);
  const isFolder = /[\\/]$/.test(to) || lstatSync(named.real, { throwIfNoEntry: false })?.isDirectory();
  return source.stats.isFile() && isFolder ? nameFile(cwd, join(to, basename(source.real))) : named;
}
