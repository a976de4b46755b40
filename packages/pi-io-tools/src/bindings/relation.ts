import type { Place } from "../lsp/client.ts";
import type { Answer, Resolver } from "./resolver.ts";
import type { Token } from "./sources.ts";
import { isText } from "./token.ts";

/** One binding, with everything that must keep the same name as it. */
export class Relation {
  readonly members = new Set<Token>();
  readonly declarations = new Set<Token>();
  /** Declarations and uses in files that were not surveyed. */
  readonly outside = new Map<string, Place>();
  /** Uses under another name. */
  readonly aliases = new Map<string, Place>();
  /** Tokens that may belong for a reason that no server reports, with that reason. */
  readonly doubts = new Map<Token, string>();
  /** Members that may have to keep the name of something that cannot be seen, with the reason. */
  readonly memberDoubts = new Map<Token, string>();
  /** Tokens that the server cannot place, and that are known to be other bindings. */
  readonly strangers = new Set<Token>();
  /** Members that the server cannot place, and that belong because they can be nothing else. */
  readonly inferred = new Set<Token>();

  /** Which kinds of token could refer to the binding. All others are other bindings by syntax alone. */
  get reach(): { isMember: boolean; isParameter: boolean; isExposed: boolean } {
    const members = [...this.members];
    const declarations = [...this.declarations];
    const isMember =
      members.some(({ role, slot }) => role === "key" || slot?.isParameter === false) ||
      declarations.some(({ role }) => role === "member");
    const isParameter = members.some(({ slot }) => slot?.isParameter);
    const isExposed =
      declarations.length === 0 ||
      declarations.some(({ role, isExposed }) => isExposed && role !== "key") ||
      members.some(({ role }) => role === "export" || role === "import") ||
      (!isMember &&
        !isParameter &&
        members.some(({ source, role }) => role !== "comment" && source !== declarations[0]?.source));
    return { isMember, isParameter, isExposed };
  }

  /** Whether only its own file can refer to it. */
  get isLocal(): boolean {
    return !Object.values(this.reach).some(Boolean);
  }

  /** The code tokens outside the relation that could still refer to it. */
  candidatesAmong(tokens: readonly Token[]): Token[] {
    const { isMember, isParameter, isExposed } = this.reach;
    const homes = new Set(
      [...this.declarations].filter(({ role }) => role !== "key" && role !== "member").map(({ source }) => source),
    );
    const [local] = [...this.declarations].every(({ isLocal }) => isLocal) ? this.declarations : [];
    return tokens.filter((token) => {
      if (isText(token) || token.isForeign || this.members.has(token)) return false;
      if (local && token.body !== local.body && !token.isInMacro) return false;
      if (token.mayBeMember && isMember) return true;
      if (token.role === "key") return isMember;
      if (token.role === "keyword") return isMember || isParameter;
      if (token.role === "variable" || token.role === "alias") return isExposed || homes.has(token.source);
      return isExposed || isMember;
    });
  }
}

/**
 * Grows the relation of `seed` until no answer adds to it. One answer is never trusted to be whole:
 * every token left over is asked for its definition. `thorough` also asks each member for its own.
 */
export async function findRelation(resolver: Resolver, seed: Token, thorough: boolean): Promise<Relation> {
  const relation = new Relation();
  const { membersMeetInUses } = resolver.bindings;
  const families = resolver.bindings.families?.(resolver);
  await join(resolver, relation, seed);
  for (let size = 0; size < relation.members.size; ) {
    size = relation.members.size;
    if (thorough || !membersMeetInUses) {
      const members = [...relation.members].filter((token) => !isText(token));
      for (const [token, answer] of await resolver.allDefinitions(members))
        await takeDefinitions(resolver, relation, token, answer);
    }
    await joinLeftovers(resolver, relation);
    await joinTwins(resolver, relation, thorough);
    if (membersMeetInUses && relation.reach.isMember) await joinSharedMembers(resolver, relation, thorough);
    for (const token of (await families?.relativesOf(relation)) ?? []) await join(resolver, relation, token);
  }
  return relation;
}

async function join(resolver: Resolver, relation: Relation, token: Token): Promise<void> {
  relation.members.add(token);
  if (isText(token)) return;
  const { tokens, outside, others } = await resolver.references(token);
  for (const member of tokens) relation.members.add(member);
  addPlaces(relation.outside, outside);
  addPlaces(relation.aliases, others);
  await takeDefinitions(resolver, relation, token, await resolver.definitions(token));
}

/** A name given to something that has another name is declared where it is given. */
function declareGivenNames({ bindings }: Resolver, { members, declarations }: Relation, answer: Answer): void {
  for (const member of members) {
    const { role, scope } = member;
    const mayGive = role === "export" || (role === "import" && scope !== undefined && bindings.importsMayRename);
    if (role === "alias" || (mayGive && answer.tokens.length === 0)) declarations.add(member);
  }
}

async function takeDefinitions(resolver: Resolver, relation: Relation, token: Token, answer: Answer): Promise<void> {
  addPlaces(relation.outside, answer.outside);
  for (const member of answer.tokens.length === 0 ? relation.members : [])
    if (member.namesModule) relation.declarations.add(member);
  if (answer.others.length > 0 || answer.tokens.includes(token)) declareGivenNames(resolver, relation, answer);
  for (const declaration of answer.tokens) {
    // An import that leads only to itself is one that the server could not follow.
    if (declaration.role === "import" || declaration.isPatternKey || relation.declarations.has(declaration)) continue;
    relation.declarations.add(declaration);
    if (!relation.members.has(declaration) || declaration.source !== token.source)
      await join(resolver, relation, declaration);
  }
}

function isIndirectAnswer({ isCalled }: Token, { tokens, outside, others }: Answer): boolean {
  // A definition under another name, such as a constructor, does not say whose use this is.
  if (tokens.length === 0 && outside.length === 0 && others.length > 0) return true;
  // Nor does a callee's: the server may skip the member or import, and give the function that it holds.
  return Boolean(isCalled) && tokens.some(({ role }) => role === "variable");
}

async function joinLeftovers(resolver: Resolver, relation: Relation): Promise<void> {
  const seen = new Set<Token>();
  for (const [token, answer] of await resolver.allDefinitions(relation.candidatesAmong(resolver.tokens))) {
    if (relation.members.has(token) || seen.has(token)) continue;
    const isIndirect = isIndirectAnswer(token, answer);
    const isDirect = answer.tokens.some((other) => relation.members.has(other));
    const linked = isIndirect && !isDirect ? (await resolver.references(token)).tokens : answer.tokens;
    if (linked.some((other) => relation.members.has(other))) await join(resolver, relation, token);
    else if (isIndirect) for (const other of linked) seen.add(other);
  }
}

async function joinTwins(resolver: Resolver, relation: Relation, thorough: boolean): Promise<void> {
  for (const variable of resolver.tokens.filter(({ twinAt }) => twinAt !== undefined)) {
    const member = variable.source.tokens.find(({ offset }) => offset === variable.twinAt);
    if (member && (relation.members.has(member) || relation.members.has(variable)))
      await joinTwin(resolver, relation, { member, variable }, thorough);
  }
}

async function joinTwin(
  resolver: Resolver,
  relation: Relation,
  { member, variable }: Record<"member" | "variable", Token>,
  thorough: boolean,
): Promise<void> {
  const { tokens, outside, others } = await resolver.definitions(member);
  // A variable may part from a member that is not ours. Only a search for a function's callers needs both.
  const standsAlone = tokens.length === 0 && (thorough || variable.scope !== undefined);
  if (standsAlone && !relation.members.has(member)) return;
  for (const token of [member, variable]) if (!relation.members.has(token)) await join(resolver, relation, token);
  if (tokens.length + outside.length + others.length > 0) return;
  // The variable's declaration proves nothing about the member, which any untyped value may hold.
  relation.declarations.add(member);
  relation.memberDoubts.set(member, "the server cannot tell whose member it is");
}

// Members of a union's types, or of two interfaces that one class implements, meet only in a use that they share.
async function joinSharedMembers(resolver: Resolver, relation: Relation, thorough: boolean): Promise<void> {
  const leftovers = await resolver.allDefinitions(relation.candidatesAmong(resolver.tokens));
  const rivals = [...new Set([...leftovers.values()].flatMap(({ tokens }) => tokens))].filter(
    (token) => !relation.members.has(token),
  );
  const own = [...relation.members].filter(({ role }) => role === "key" || role === "member");
  // Either side finds the shared use, but only our own side can meet a type from outside the project.
  if (thorough || own.length <= rivals.length) {
    for (const token of own) await join(resolver, relation, token);
    return;
  }
  for (const rival of rivals) {
    if ((await resolver.references(rival)).tokens.some((token) => relation.members.has(token)))
      await join(resolver, relation, rival);
  }
}

function addPlaces(known: Map<string, Place>, places: readonly Place[]): void {
  for (const place of places) known.set(`${place.path}:${place.line}:${place.character}`, place);
}
