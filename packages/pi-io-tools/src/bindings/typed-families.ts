import { basename } from "node:path";
import type { Families } from "./bindings.ts";
import type { Relation } from "./relation.ts";
import { isEmpty, type Resolver } from "./resolver.ts";
import type { Token } from "./sources.ts";
import { isText } from "./token.ts";

/**
 * What belongs to a binding in a statically typed language, beyond its references: its overrides,
 * its variants for other builds, and uses in code that the server leaves out.
 */
export function typedFamilies(resolver: Resolver): Families {
  return {
    async relativesOf(relation) {
      const certain = [...variantsOf(resolver, relation), ...(await overridesOf(resolver, relation))];
      return certain.length > 0 ? certain : inferredFor(resolver, relation);
    },
  };
}

function variantsOf({ tokens }: Resolver, { members }: Relation): Token[] {
  const spaces = new Set([...members].flatMap(({ space }) => space ?? []));
  return tokens.filter((token) => token.space && spaces.has(token.space) && !members.has(token));
}

/** Some servers tell only of overrides, and not of what is overridden, so both sides are asked. */
async function askAboutOverrides(
  resolver: Resolver,
  methods: readonly Token[],
  { members, memberDoubts }: Relation,
): Promise<Set<Token>> {
  const relatives = new Set<Token>();
  for (const method of methods) {
    const { tokens, outside } = await resolver.overrides(method);
    if (!members.has(method)) {
      if (tokens.some((token) => members.has(token))) relatives.add(method);
      continue;
    }
    for (const token of tokens) if (!members.has(token)) relatives.add(token);
    memberDoubts.delete(method);
    if (outside[0])
      memberDoubts.set(method, `it must match a method outside the project, in ${basename(outside[0].path)}`);
  }
  return relatives;
}

async function overridesOf(resolver: Resolver, relation: Relation): Promise<Token[]> {
  const { members, doubts, memberDoubts } = relation;
  const methods = resolver.tokens.filter(({ isMethod }) => isMethod);
  const ours = methods.filter((token) => members.has(token));
  if (ours.length === 0) return [];
  const relatives = await askAboutOverrides(resolver, methods, relation);
  const rivals = methods.filter((token) => !members.has(token) && !relatives.has(token));
  if (rivals.length > 0 && (await isMisread(resolver, methods)))
    for (const rival of rivals) doubts.set(rival, "a header has errors when read alone, so its overrides are unknown");
  if (relatives.size === 0 && ours.every(({ overrides }) => overrides))
    for (const method of ours) memberDoubts.set(method, "it overrides a method that is not in the project");
  return [...relatives];
}

/** A server that builds each file apart has to guess how a header is built, and may take its methods for something else. */
async function isMisread({ client, signal }: Resolver, methods: readonly Token[]): Promise<boolean> {
  const headers = new Set(methods.map(({ source }) => source.real).filter((path) => client.spec.isIncluded?.(path)));
  const checks = await Promise.all([...headers].map((path) => client.errors(path, signal)));
  return checks.some((check) => check.status === "checked" && check.errors.length > 0);
}

/** Tokens that the server cannot place, and for which nothing else of the name is in reach. */
async function inferredFor(resolver: Resolver, relation: Relation): Promise<Token[]> {
  const { members, declarations, strangers, inferred } = relation;
  const [home] = declarations;
  if (!home) return [];
  const answers = [...(await resolver.allDefinitions(relation.candidatesAmong(resolver.tokens)))];
  const unplaced = answers.flatMap(([token, answer]) => (isEmpty(answer) ? token : []));
  const placed = answers.filter(([, answer]) => !isEmpty(answer));
  const inExamples = home.isLocal
    ? []
    : resolver.tokens.filter((token) => isText(token) && token.reflects && !members.has(token));
  const { isMember } = relation.reach;

  const sharesBody = (a: Token, b: Token): boolean => a.source === b.source && a.body === b.body;
  const isInReach = (rival: Token, token: Token): boolean =>
    !rival.isLocal || token.isInMacro === true || sharesBody(rival, token);
  const isAlike = ({ role }: Token): boolean => (role === "member" || role === "key") === isMember;
  const rivals = [
    ...placed.flatMap(([, { tokens }]) => tokens),
    ...unplaced.filter(({ scope, isReused }) => scope !== undefined && !isReused && !home.isLocal),
  ];
  const hasForeignRival = placed.some(([token, { tokens }]) => tokens.length === 0 && isAlike(token));

  const found: Token[] = [];
  for (const token of [...unplaced, ...inExamples]) {
    if (token.isLocal && !(home.isLocal && sharesBody(home, token))) strangers.add(token);
    else if (!token.canBeInferred || !(isText(token) || isAlike(token)) || hasForeignRival) continue;
    else if (!rivals.some((rival) => rival !== token && isAlike(rival) && isInReach(rival, token))) found.push(token);
  }
  for (const token of found) inferred.add(token);
  return found;
}
