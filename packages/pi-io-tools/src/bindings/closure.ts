import { basename, dirname, parse } from "node:path";
import { countOf, displayPath } from "pi-workbench-core/host";
import type { Project } from "./project.ts";
import type { Query } from "./query.ts";
import type { Relation } from "./relation.ts";
import type { Site } from "./sites.ts";

/** What may hide a use, though no token is known to. It is told, and does not block a rename. */
export interface Caveat {
  reason: string;
  sites: Site[];
}

const MAX_NAMED = 10;

/** The only place that calls a result complete: it is, when nothing on record speaks against it. */
export function describeClosure(gaps: readonly string[]): string {
  if (gaps.length === 0) return "Closure: complete.";
  const more = gaps.length > MAX_NAMED ? [`${gaps.length - MAX_NAMED} more`] : [];
  return `Closure: degraded (${[...gaps.slice(0, MAX_NAMED), ...more].join("; ")}).`;
}

/** The parts of the project that could not be looked into, and may hold code. */
export function unlistedGaps({ root, unlisted }: Project, isSource: (path: string) => boolean): string[] {
  return unlisted
    .filter(({ path, isFolder }) => isFolder || isSource(path))
    .map(({ path, reason }) => `${displayPath(root, path)} ${reason}`);
}

export function caveatsFor({ lookups, resolver }: Query, project: Project, relation: Relation): Caveat[] {
  if (relation.isLocal) return [];
  const { isMember, isExposed } = relation.reach;
  const homes = new Set([...relation.declarations].map(({ source }) => source.real));
  // A module is named for its file, or for the folder that it opens.
  const homeNames = [...homes].flatMap((path) => [parse(path).name, basename(dirname(path))]);
  const sites = lookups.filter(({ reach, file, imported = "" }) => {
    if (reach === "anywhere") return isMember || isExposed;
    if (reach === "import") return (isMember || isExposed) && homeNames.includes(imported);
    return homes.has(file.real) && (reach === "module" ? isExposed : isMember);
  });
  const caveats = unlistedGaps(project, resolver.bindings.server.isSource).map(
    (reason): Caveat => ({ reason, sites: [] }),
  );
  if (sites.length > 0) caveats.unshift({ reason: describeLookups(sites), sites });
  return caveats;
}

export function describeLookups(sites: readonly Site[]): string {
  return `${countOf(sites.length, "lookup")} by a computed name may reach it`;
}
