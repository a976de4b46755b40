import { countOf, displayPath } from "pi-workbench-core/host";
import type { Project } from "../../bindings/project.ts";
import type { Relation } from "../../bindings/relation.ts";
import { opaqueSite, type Site, siteAt, siteOf } from "../../bindings/sites.ts";
import type { Token } from "../../bindings/sources.ts";
import { isText } from "../../bindings/token.ts";
import type { Choice } from "./choose.ts";

/** One reason why a rename cannot go ahead, with the lines that show it. */
export interface Blocker {
  reason: string;
  sites: Site[];
}

const MAX_NAMED = 10;
const BY_HAND = "Settle each as path:line, or a whole path, in include (renamed) or exclude (left)";

export function blocker(reason: string, sites: readonly (Site | undefined)[]): Blocker[] {
  return sites.length > 0 ? [{ reason, sites: sites.filter((site) => site !== undefined) }] : [];
}

/** What keeps the account of the old name from being complete. */
export function accountBlockers(project: Project, relation: Relation, choice: Choice, cwd: string): Blocker[] {
  const { opaque } = choice;
  const members = [...relation.members];
  const outside = [...relation.outside.values()];
  const foreign = outside.filter(({ path }) => !project.isOwn(path));
  const unlisted = outside.filter(({ path }) => project.isOwn(path));
  const unchosen = members.filter(({ source }) => !project.chosen.has(source.real));
  const inDependency = members.filter(({ source }) => !project.isOwn(source.real));
  const conventional = [...choice.unresolved.keys()]
    .filter(({ convention }) => convention)
    .filter((token) => relation.members.has(token));
  const unresolved = [...choice.unresolved].filter(([token]) => !conventional.includes(token));
  const stringsHint = unresolved.some(([token]) => isText(token) && token.reflects)
    ? " (strings: true renames those in strings)"
    : "";
  const isUndeclared = relation.declarations.size + outside.length + choice.byHand.include.size === 0;
  return [
    ...blocker(
      "It has no declaration in the project that the server can find. Start from its declaration, or list that in include",
      isUndeclared ? members.slice(0, 3).map((token) => siteOf(token)) : [],
    ),
    ...blocker(
      `It is declared outside the project, in ${displayPath(cwd, foreign[0]?.path ?? inDependency[0]?.source.real ?? cwd)}`,
      [
        ...foreign.slice(0, 3).map((place) => siteAt(cwd, place)),
        ...inDependency.slice(0, 3).map((token) => siteOf(token)),
      ],
    ),
    ...blocker("It occurs outside the file set; widen that with cached, others or ignored", [
      ...unlisted.slice(0, 20).map((place) => siteAt(cwd, place)),
      ...unchosen.filter((token) => !inDependency.includes(token)).map((token) => siteOf(token)),
    ]),
    ...blocker(
      "Its name is used without being mentioned. To rename it all the same, list these in include",
      conventional.map((token) => siteOf(token, token.convention)),
    ),
    ...blocker(
      `${countOf(unresolved.length, "token")} unresolved: proven neither to belong nor to be another binding${stringsHint}. ${BY_HAND}`,
      unresolved.map(([token, reason]) => siteOf(token, reason)),
    ),
    ...(opaque.length > MAX_NAMED
      ? [{ reason: `${opaque.length} files cannot be analysed; the first follow`, sites: [] }]
      : []),
    ...opaque.slice(0, MAX_NAMED).map((file) => ({
      reason: `${file.shown} ${file.mentions ? "holds" : "may hold"} the name, and ${file.reason}. ${file.isEditable ? BY_HAND : "To leave it, list its path in exclude"}`,
      sites: opaqueSite({ ...file, reason: "" }).map((site) => ({ ...site, note: undefined })),
    })),
  ];
}

/** Declarations of the new name in a scope, class or object where the binding is declared too. */
export function clashes(members: ReadonlySet<Token>, existing: readonly Token[], newName: string): Blocker[] {
  const keyOf = ({ source, scope, role }: Token): string => `${source.real}:${scope}:${role === "key"}`;
  const taken = new Set([...members].filter(({ scope }) => scope !== undefined).map(keyOf));
  const spaces = new Set([...members].flatMap(({ space }) => space ?? []));
  const clashing = existing.filter(
    (token) => taken.has(keyOf(token)) || (!isText(token) && spaces.has(token.space ?? "")),
  );
  return [
    ...blocker(
      `Collision: ${newName} is already declared in the same scope`,
      clashing.filter(({ role }) => role !== "key").map((token) => siteOf(token)),
    ),
    ...blocker(
      `Collision: a member named ${newName} already exists`,
      clashing.filter(({ role }) => role === "key").map((token) => siteOf(token)),
    ),
  ];
}
