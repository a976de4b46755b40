import { isInside } from "pi-workbench-core/host";
import { findRelation, type Relation } from "./relation.ts";
import type { Answer, Resolver } from "./resolver.ts";
import type { Token } from "./sources.ts";
import { isText } from "./tokens/token.ts";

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

const DECLARATION_FILE = /\.d\.[cm]?ts$/;
const DEPENDENCY = /[\\/](?:node_modules|site-packages|dist-packages|typeshed-fallback)[\\/]/;
export const LOOKED_UP = "the name is looked up at run time";

export async function accountFor(resolver: Resolver, seed: Token, root: string, thorough: boolean): Promise<Account> {
  const relation = await findRelation(resolver, seed, thorough);
  const { isMember, isParameter, isExposed } = relation.reach;
  const unresolved = new Map(
    [...relation.doubts].filter(([token, reason]) => !relation.members.has(token) || reason.startsWith("it may")),
  );
  for (const [token, answer] of await resolver.allDefinitions(relation.candidatesAmong(resolver.tokens))) {
    const reason = doubtAbout(answer, root) ?? structuralDoubt(token, answer, relation);
    if (reason) unresolved.set(token, reason);
  }
  const rest = resolver.tokens.filter((token) => !relation.members.has(token));
  for (const token of rest) {
    if (token.reflects === "member" ? isMember || isExposed : token.reflects === "parameter" && isParameter)
      unresolved.set(token, LOOKED_UP);
  }
  const settled = rest.filter((token) => !unresolved.has(token));
  return { relation, unresolved, others: settled.filter((token) => !isText(token)), mentions: settled.filter(isText) };
}

/** Why a definition proves nothing, if it does not. */
export function doubtAbout({ tokens, outside, others }: Answer, root: string): string | undefined {
  const paths = [...tokens.map(({ source }) => source.real), ...outside.map(({ path }) => path)];
  if (paths.length === 0 && others.length === 0) return "the server finds no definition";
  if (tokens.length > 0 && tokens.every(({ role }) => role === "import")) return "its import cannot be resolved";
  if (paths.some((path) => isOwn(root, path) && DECLARATION_FILE.test(path)))
    return "it leads to a declaration file, which hides its source";
  return outside.some(({ path }) => isOwn(root, path)) ? "it leads to a file outside the file set" : undefined;
}

/** Whether a path is the project's own, and no dependency's. */
export function isOwn(root: string, path: string): boolean {
  return isInside(root, path) && !DEPENDENCY.test(path.slice(root.length));
}

// Declarations that the server takes for separate, and that may be one all the same.
function structuralDoubt(token: Token, { tokens }: Answer, relation: Relation): string | undefined {
  if (!tokens.includes(token)) return undefined;
  // The server takes the keys of a destructuring assignment for declarations when it cannot place them.
  if (token.isPatternKey) return "the server cannot tell whose member it reads";
  const declarations = [...relation.declarations];
  if (
    (token.isExposed || token.role === "key") &&
    declarations.some(({ source }) => DECLARATION_FILE.test(source.real))
  ) {
    return "a declaration file may describe it";
  }
  if (
    token.isExposed &&
    declarations.some(({ source: { real } }) => `${real}i` === token.source.real || real === `${token.source.real}i`)
  ) {
    return "a stub file may describe it";
  }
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
