import { dirname, join } from "node:path";
import { foldersUpFrom } from "../entry/index.ts";
import { isInside } from "../host/paths.ts";
import type { VerificationCommand } from "./command.ts";
import { type FileKind, isSource, kindOf, type Language } from "./languages.ts";
import type { Project } from "./projects.ts";

/** All that a choice goes by. Plain JSON. */
export interface Survey {
  root: string;
  /** Where Pi was started. */
  cwd: string;
  projects: Project[];
}

export interface Selection {
  commands: VerificationCommand[];
  /** Changed source files that none of the commands vouches for. */
  uncovered: string[];
  /** Damaged manifests that were in the way. */
  problems: string[];
}

/** The projects in each folder from one up to the top, the nearest first. */
type Above = (folder: string) => Project[];

/** The checks for these paths from the top, or, before anything has changed, those around `cwd`. */
export function select(survey: Survey, changed: readonly string[] = []): Selection {
  const byFolder = Map.groupBy(survey.projects, ({ folder }) => folder);
  const above: Above = (folder) => foldersUpFrom(folder).flatMap((parent) => byFolder.get(parent) ?? []);
  const chosen = new Set(changed.length > 0 ? [] : around(survey, above));
  const uncovered: string[] = [];

  // Beside code, a change of prose needs no check of its own.
  const code = changed.filter((path) => kindOf(path) !== "prose");
  for (const path of code.length > 0 ? code : changed) {
    const { projects, isUncovered } = projectsFor(kindOf(path), above(dirname(join(survey.root, path))));
    if (isUncovered) uncovered.push(path);
    for (const project of projects) chosen.add(project);
  }
  // A set visits what is added to it, so the users of users come too.
  for (const project of chosen) for (const user of usersOf(project, survey)) chosen.add(user);
  const projects = [...chosen].flatMap((project) => withWorkspace(project, survey, above));
  const commands = projects.flatMap((project) => project.commands);
  const distinct = new Map(commands.map((command) => [`${command.cwd}\0${command.display}`, command]));
  const problems = new Set(projects.flatMap(({ problem }) => problem ?? []));
  return { commands: [...distinct.values()], uncovered, problems: [...problems] };
}

/** Those of the `candidates` above a file whose checks run for it. */
function projectsFor(kind: FileKind, candidates: Project[]): { projects: Project[]; isUncovered: boolean } {
  if (!isSource(kind)) return { projects: nearest(candidates), isUncovered: false };
  const voucher = vouching(candidates, kind);
  return { projects: voucher ? [voucher] : lastResort(candidates), isUncovered: !voucher?.commands.length };
}

function vouching(candidates: Project[], language: Language): Project | undefined {
  const own = candidates.find((project) => project.language === language);
  if (own && !own.isWeak) return own;
  const general = candidates.find((project) => !project.language || project.alsoVouchesFor?.includes(language));
  // A Makefile far above may know nothing of this project.
  const isBeside = general && (!own || isInside(own.folder, general.folder));
  return isBeside ? general : own;
}

/** A `test` script may do anything, so it is run for code of another language, although it cannot vouch for it. */
function lastResort(candidates: Project[]): Project[] {
  return candidates.filter(({ language, isWeak }) => language === "javascript" && !isWeak).slice(0, 1);
}

/** For a file of no language: a check for each language in the nearest folder that has any. */
function nearest(candidates: Project[]): Project[] {
  const here = candidates.filter(({ folder }) => folder === candidates[0]?.folder);
  const languages = here.flatMap(({ language }) => language ?? []);
  return languages.length > 0 ? languages.flatMap((language) => vouching(here, language) ?? []) : here.slice(0, 1);
}

/** The nearest checks, and the outermost below `cwd` for the languages that those leave out. */
function around({ cwd, projects }: Survey, above: Above): Project[] {
  const isOutermost = ({ folder, language }: Project): boolean =>
    !above(dirname(folder)).some((outer) => !language || outer.language === language);
  const below = projects.filter(({ folder }) => folder !== cwd && isInside(cwd, folder));
  const outermost = below.flatMap(({ folder }) => nearest(above(folder))).filter(isOutermost);
  return [...nearest(above(cwd)), ...outermost];
}

/** Only under `cwd`: whoever starts Pi inside one project asks for no run of all the others. */
function usersOf({ name, language }: Project, { cwd, projects }: Survey): Project[] {
  if (!name) return [];
  return projects.filter(
    (user) => user.language === language && user.uses?.includes(name) && isInside(cwd, user.folder),
  );
}

/** A member's change can break the others, unless the user works inside one member. */
function withWorkspace(project: Project, { cwd }: Survey, above: Above): Project[] {
  const { workspace, language } = project;
  if (!workspace || isInside(project.folder, cwd)) return [project];
  const top = above(workspace).find((other) => other.folder === workspace && other.language === language);
  if (!top) return [project];
  return top.runsMembers ? [top] : [project, top];
}
