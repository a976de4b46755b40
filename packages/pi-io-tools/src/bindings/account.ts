import type { Bindings } from "./bindings.ts";
import type { Project } from "./project.ts";
import { findRelation, type Relation } from "./relation.ts";
import type { Answer, Resolver } from "./resolver.ts";
import type { Token } from "./sources.ts";
import { isText } from "./token.ts";

/** Every token of a name, each in exactly one class as seen from one binding. */
export interface Account {
  relation: Relation;
  /** Tokens that are proven neither way, with the reason. */
  unresolved: Map<Token, string>;
  /** Proven to be other bindings. */
  others: Token[];
  /** In strings and comments, with no sign that they refer to the binding. */
  mentions: Token[];
}

const IN_EXAMPLE = "it is in a doc test, which the server does not read";

export async function accountFor(
  resolver: Resolver,
  seed: Token,
  project: Project,
  thorough: boolean,
): Promise<Account> {
  const { bindings } = resolver;
  const relation = await findRelation(resolver, seed, thorough);
  const { isMember, isParameter, isExposed } = relation.reach;
  const outsiders = [...relation.doubts].filter(([token]) => !relation.members.has(token));
  const unresolved = new Map([...outsiders, ...relation.memberDoubts]);
  for (const [token, answer] of await resolver.allDefinitions(relation.candidatesAmong(resolver.tokens))) {
    const reason = doubtAbout(answer, project, bindings) ?? structuralDoubt(bindings, token, answer, relation);
    if (reason && !relation.strangers.has(token)) unresolved.set(token, reason);
  }
  const rest = resolver.tokens.filter((token) => !relation.members.has(token));
  for (const token of rest) {
    if (token.reflects === "member" ? isMember || isExposed : token.reflects === "parameter" && isParameter)
      unresolved.set(token, token.isInExample ? IN_EXAMPLE : "the name is looked up at run time");
  }
  const settled = rest.filter((token) => !unresolved.has(token));
  return { relation, unresolved, others: settled.filter((token) => !isText(token)), mentions: settled.filter(isText) };
}

/** Why a definition proves nothing, if it does not. */
export function doubtAbout(
  { tokens, outside, others }: Answer,
  { isOwn }: Project,
  bindings: Bindings,
): string | undefined {
  const paths = [...tokens.map(({ source }) => source.real), ...outside.map(({ path }) => path)];
  if (paths.length === 0 && others.length === 0) return "the server finds no definition";
  if (tokens.length > 0 && tokens.every(({ role }) => role === "import")) return "its import cannot be resolved";
  if (paths.some((path) => isOwn(path) && bindings.declarationFile?.test(path)))
    return "it leads to a declaration file, which hides its source";
  return outside.some(({ path }) => isOwn(path)) ? "it leads to a file outside the file set" : undefined;
}

// Declarations that the server takes for separate, and that may be one all the same.
function structuralDoubt(bindings: Bindings, token: Token, { tokens }: Answer, relation: Relation): string | undefined {
  if (!tokens.includes(token)) return undefined;
  // The server takes the keys of a destructuring assignment for declarations when it cannot place them.
  if (token.isPatternKey) return "the server cannot tell whose member it reads";
  const declarations = [...relation.declarations];
  const paths = declarations.map(({ source }) => source.real);
  if ((token.isExposed || token.role === "key") && paths.some((path) => bindings.declarationFile?.test(path)))
    return "a declaration file may describe it";
  if (token.isExposed && paths.some((path) => bindings.areStubAndSource?.(path, token.source.real)))
    return "a stub file may describe it";
  // An object that lacks an optional member still type-checks, so no error would show that these two had parted.
  const mayMeet = token.isOptional
    ? declarations.some(({ isOptional }) => !isOptional)
    : declarations.some(({ isOptional }) => isOptional);
  return token.role === "key" &&
    mayMeet &&
    (token.isLiteralKey || declarations.some(({ isLiteralKey }) => isLiteralKey))
    ? "it may fill an optional member by its shape"
    : undefined;
}
