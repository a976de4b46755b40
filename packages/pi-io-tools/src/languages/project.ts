import type { Bindings } from "../bindings/bindings.ts";
import { listProject, type Project } from "../bindings/project.ts";
import type { QueryContext } from "../bindings/query.ts";
import type { FileSetOptions } from "../files/file-set.ts";
import { type FoundFile, readSnapshot } from "../files/locate.ts";
import { MAX_PARSE_BYTES, TOO_LARGE } from "../syntax/limits.ts";
import { DEPENDENCY_FOLDERS, languageOf, listLanguages, WITH_BINDINGS } from "./index.ts";

/** The project around the working directory. */
export function openProject(context: QueryContext, options: FileSetOptions): Promise<Project> {
  return listProject(context, options, DEPENDENCY_FOLDERS);
}

/** The project and the language of a file that a cursor can be put in. */
export async function openProjectOf(
  file: FoundFile,
  context: QueryContext,
  options: FileSetOptions,
): Promise<{ project: Project; bindings: Bindings }> {
  const bindings = await languageOf(file.real)?.bindings?.();
  if (!bindings)
    throw new Error(`${file.shown} is not ${listLanguages(WITH_BINDINGS)}, so its bindings are unknown; use grep.`);
  if (file.stats.size > MAX_PARSE_BYTES) throw new Error(`${file.shown} ${TOO_LARGE}; use grep.`);
  // This refuses, by name, a file that is not text.
  readSnapshot(file);
  const source = { path: file.real, rootMarkers: bindings.server.rootMarkers };
  return { project: await listProject(context, options, DEPENDENCY_FOLDERS, source), bindings };
}

/** One for each server whose language the project has. */
export async function bindingsIn({ files }: Project): Promise<Bindings[]> {
  const present = new Set(files.map(languageOf));
  const languages = WITH_BINDINGS.filter((language) => present.has(language));
  return [...new Set(await Promise.all(languages.flatMap(({ bindings }) => bindings?.() ?? [])))];
}
