import { join, relative } from "node:path";
import { displayPath, resolveUserPath } from "pi-workbench-core/host";
import { describeNarrowing, type FileSet, type FileSetOptions, listFiles } from "../files/file-set.ts";
import { type FileName, type FoundFile, findPath } from "../files/locate.ts";
import { DEPENDENCY_FOLDERS, LANGUAGES, languageNamed, languageOf, listLanguages } from "../languages/index.ts";
import type { Language } from "../languages/language.ts";
import { requiredWords } from "../syntax/pattern.ts";
import { mayBeCode } from "./file-kinds.ts";
import { findUnanalysed, type UnanalysedLines } from "./unanalysed.ts";

export type Candidate = FileName & { language: Language };

interface Request extends FileSetOptions {
  path?: string | undefined;
  language?: string | undefined;
}

/** The files of a structural search, and the record of those that it cannot take. */
export interface ShapeScope {
  candidates: Candidate[];
  /** Each with its reason. */
  skipped: string[];
  unanalysed: UnanalysedLines | undefined;
  /** Why there is no candidate. */
  refusal: string | undefined;
}

export async function shapeScope(
  request: Request,
  pattern: string,
  keep: number,
  context: { cwd: string; signal?: AbortSignal | undefined },
): Promise<ShapeScope> {
  const { cwd, signal } = context;
  const target = findPath(cwd, request.path || ".");
  const isFile = target.stats.isFile();
  const { files, unlisted }: FileSet = isFile
    ? { files: [target.real], unlisted: [] }
    : await listFiles(target.real, request, DEPENDENCY_FOLDERS, signal);
  const typedRoot = resolveUserPath(cwd, request.path || ".");
  const shownAs = (path: string): string => displayPath(cwd, join(typedRoot, relative(target.real, path)));

  const wanted = request.language ? languageNamed(request.language) : undefined;
  const isWanted = (language: Language): boolean =>
    !request.language || (wanted !== undefined && [language.id, language.dialectOf].includes(wanted.id));
  const candidates = files.flatMap((real) => {
    const language = isFile ? (wanted ?? languageOf(target.shown)) : languageOf(real);
    return language && isWanted(language) ? { real, language, shown: shownAs(real) } : [];
  });
  const skipped = unlisted
    .filter(({ path, isFolder }) => isFolder || languageOf(path))
    .map(({ path, reason }) => `${shownAs(path)} ${reason}`);

  const others = new Set(wanted ? [] : files.filter((path) => !languageOf(path) && (isFile || mayBeCode(path))));
  const words = requiredWords(pattern.split("\n", 1)[0] ?? "");
  if (words.length === 0) for (const path of others) skipped.push(`${shownAs(path)} has no parser`);
  const filter = { accepts: (path: string) => others.has(path), ignored: request.ignored };
  const hasOthers = others.size > 0 && words.length > 0;
  const search = hasOthers ? await findUnanalysed(words, target.real, filter, keep, context) : undefined;
  skipped.push(...(search?.unreadable ?? []));
  const refusal = candidates.length === 0 ? whyNoCandidate(request, wanted, target) : undefined;
  return { candidates, skipped, unanalysed: search?.found, refusal };
}

function whyNoCandidate(request: Request, wanted: Language | undefined, target: FoundFile): string {
  if (request.language && !wanted)
    return `There is no parser for ${request.language}. Use ${listLanguages(LANGUAGES, "id")}, or else grep.`;
  if (target.stats.isFile())
    return `${target.shown} is not ${listLanguages(LANGUAGES)} by its name. Give language, or use grep.`;
  const sentences = [`The file set under ${target.shown} holds no ${wanted?.id ?? listLanguages(LANGUAGES)} files.`];
  if (!request.ignored) sentences.push("Ignored files need ignored: true.");
  return [...sentences, ...describeNarrowing(request)].join(" ");
}
