import { countOf, displayPath, isInside } from "pi-workbench-core/host";
import { type Account, accountFor, doubtAbout } from "./account.ts";
import { caveatsFor, describeLookups } from "./closure.ts";
import type { Project } from "./project.ts";
import { describeAuthority, type Query } from "./query.ts";
import { findRelation, type Relation } from "./relation.ts";
import { listPlaces, opaqueSite, orderSites, type Site, siteAt, siteOf } from "./sites.ts";
import type { Token } from "./sources.ts";
import { isText } from "./token.ts";

type Tier = "binding-proven" | "name match" | "unresolved";

export interface ReferenceReport {
  authority: string;
  sections: { tier: Tier; about: string; sites: Site[] }[];
  /** Why the closure is degraded. Empty if it is complete. */
  gaps: string[];
  notes: string[];
  /** Whether only one file can refer to what was asked for. */
  isLocal: boolean;
}

/** Each binding costs a search of its own, and a common name has hundreds. */
const MAX_BINDINGS = 40;

/** The references of the binding at `seed`. */
export async function referencesOf(query: Query, project: Project, seed: Token, cwd: string): Promise<ReferenceReport> {
  const account = await accountFor(query.resolver, seed, project, false);
  const { relation, unresolved } = account;
  const outside = [...relation.outside.values()];

  const opaque = opaqueFor(query, account);
  const isChosen = (site: Site): boolean => project.chosen.has(site.file.real) || site.file.real === seed.source.real;
  const proven = provenSites(relation, cwd).filter(
    ({ file }) => project.isOwn(file.real) || isChosen({ file, line: 1, column: 1 }),
  );
  const leftOut =
    orderSites(proven.filter((site) => !isChosen(site))).length +
    outside.filter(({ path }) => project.isOwn(path)).length;
  const caveats = caveatsFor(query, project, relation);
  const isDeclared = relation.declarations.size > 0 || outside.length > 0;
  const gaps = serverGaps(query);
  if (!isDeclared) gaps.push("the server finds no declaration");
  gaps.push(...gapsOf(unresolved.size, leftOut, opaque), ...caveats.map(({ reason }) => reason));
  return {
    authority: describeAuthority(
      query,
      [...relation.members].map(({ source }) => source.real),
    ),
    sections: [
      {
        tier: isDeclared ? "binding-proven" : "unresolved",
        about: isDeclared ? declaredAt(relation, project.root) : "",
        sites: proven.filter(isChosen),
      },
      {
        tier: "unresolved",
        about: "",
        sites: [
          ...[...unresolved].map(([token, reason]) => siteOf(token, reason)),
          ...opaque.flatMap(opaqueSite),
          ...caveats.flatMap(({ sites }) => sites),
        ],
      },
    ],
    gaps,
    isLocal: relation.isLocal,
    notes: [...describeInferred(relation), ...describeUnlisted(account)],
  };
}

function describeUnlisted({ others, mentions }: Account): string[] {
  if (others.length + mentions.length === 0) return [];
  return [
    `Not listed: ${countOf(others.length, "token")} of other bindings, ${mentions.length} in strings or comments.`,
  ];
}

export function describeInferred({ inferred }: Relation): string[] {
  if (inferred.size === 0) return [];
  const uses = `${countOf(inferred.size, "use")} that the server cannot place (${listPlaces([...inferred].map((token) => siteOf(token)))})`;
  return [`By elimination: ${uses}. Nothing else in reach has this name.`];
}

/** Every binding of the name that has a token in `folder`. */
export async function allReferences(
  query: Query,
  project: Project,
  folder: string,
  cwd: string,
): Promise<ReferenceReport> {
  const { resolver } = query;
  const isWanted = ({ real }: { real: string }): boolean => project.chosen.has(real) && isInside(folder, real);
  const tokens = resolver.tokens.filter(({ source }) => isWanted(source));
  const answers = await resolver.allDefinitions(tokens.filter((token) => !isText(token)));
  const sections: ReferenceReport["sections"] = [];
  const proven = new Set<Token>();
  const relations: Relation[] = [];
  const doubts = new Map<Token, string | undefined>(
    [...answers].map(([token, answer]) => [token, doubtAbout(answer, project, resolver.bindings)]),
  );
  // Bindings that other files can use come first.
  const seeds = [...answers.keys()].sort((a, b) => Number(b.isExposed ?? false) - Number(a.isExposed ?? false));
  for (const token of seeds) {
    if (proven.has(token) || (doubts.get(token) && !token.isAttached) || sections.length >= MAX_BINDINGS) continue;
    const relation = await findRelation(resolver, token, false);
    for (const member of relation.members) proven.add(member);
    relations.push(relation);
    sections.push({
      tier: "binding-proven",
      about: declaredAt(relation, project.root),
      sites: provenSites(relation, cwd).filter(({ file }) => isWanted(file)),
    });
  }
  const rest = tokens.filter((token) => !proven.has(token));
  const unresolved = rest.filter((token) => doubts.get(token));
  const unexamined = rest.filter((token) => !isText(token) && !doubts.get(token));
  const opaque = query.opaque.filter(isWanted);
  const lookups = query.lookups.filter(({ reach, file }) => reach === "anywhere" && isWanted(file));
  const unlisted = countUnlisted(resolver.tokens, relations, project, folder);
  sections.push(
    {
      tier: "unresolved",
      about: "",
      sites: [
        ...unresolved.map((token) => siteOf(token, doubts.get(token))),
        ...opaque.flatMap(opaqueSite),
        ...lookups,
      ],
    },
    { tier: "name match", about: "in strings and comments", sites: rest.filter(isText).map((token) => siteOf(token)) },
    { tier: "name match", about: "not examined; give path and line", sites: unexamined.map((token) => siteOf(token)) },
  );
  const gaps = [...serverGaps(query), ...gapsOf(unresolved.length, unlisted, opaque)];
  if (lookups.length > 0) gaps.push(describeLookups(lookups));
  if (unexamined.length > 0) gaps.push(`only the first ${MAX_BINDINGS} bindings were examined`);
  return {
    authority: describeAuthority(
      query,
      tokens.map(({ source }) => source.real),
    ),
    sections,
    gaps,
    notes: [],
    isLocal: false,
  };
}

/** The places under `folder` that are the project's own and outside the file set. */
function countUnlisted(tokens: readonly Token[], relations: Relation[], project: Project, folder: string): number {
  const found = relations
    .flatMap(({ outside }) => [...outside])
    .filter(([, { path }]) => project.isOwn(path) && isInside(folder, path))
    .map(([key]) => key);
  const surveyed = tokens
    .filter(({ source }) => !project.chosen.has(source.real) && isInside(folder, source.real))
    .map(({ source, offset }) => `${source.real}:${offset}`);
  return new Set([...found, ...surveyed]).size;
}

/** What speaks against the server's answers as a whole. */
export function serverGaps({ resolver, sources }: Query): string[] {
  return resolver.client.problemsWith(sources.map(({ real }) => real)).map((problem) => problem.replace(/\.$/, ""));
}

function gapsOf(unresolved: number, outside: number, opaque: Query["opaque"]): string[] {
  const gaps: string[] = [];
  if (unresolved > 0) gaps.push(`${countOf(unresolved, "token")} unresolved`);
  if (outside > 0) gaps.push(`${countOf(outside, "reference")} outside the file set`);
  return [...gaps, ...opaque.map(({ shown, reason }) => `${shown} ${reason}`)];
}

/** The files that cannot be analysed and could use the binding, which no file can if it is local. */
export function opaqueFor({ opaque }: Query, { relation }: Account): Query["opaque"] {
  return relation.isLocal ? [] : opaque;
}

function provenSites({ members, aliases, declarations }: Relation, cwd: string): Site[] {
  const files = new Map([...members].map(({ source }): [string, Site["file"] | undefined] => [source.real, source]));
  const renamed = [...aliases.values()].flatMap((place) => {
    if (!files.has(place.path)) files.set(place.path, siteAt(cwd, place)?.file);
    const file = files.get(place.path);
    return file ? { file, line: place.line + 1, column: place.character + 1 } : [];
  });
  const roleOf = (token: Token): Site["role"] => {
    if (token.role === "import" || token.role === "export") return "import";
    return declarations.has(token) ? "declaration" : undefined;
  };
  return [...[...members].map((token) => ({ ...siteOf(token), role: roleOf(token) })), ...renamed];
}

function declaredAt({ declarations, outside }: Relation, root: string): string {
  const own = [...declarations].map(({ source, line }) => `${source.shown}:${line}`);
  const places =
    own.length > 0
      ? own
      : [...outside.values()].slice(0, 1).map(({ path, line }) => `${displayPath(root, path)}:${line + 1}`);
  return places.length > 0
    ? `declared at ${[...new Set(places)].slice(0, 3).join(", ")}${new Set(places).size > 3 ? " and elsewhere" : ""}`
    : "";
}
