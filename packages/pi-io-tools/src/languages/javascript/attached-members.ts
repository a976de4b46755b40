import type { Families } from "../../bindings/bindings.ts";
import type { Relation } from "../../bindings/relation.ts";
import { isEmpty, type Resolver } from "../../bindings/resolver.ts";
import type { Token } from "../../bindings/sources.ts";
import { isKnownOutside } from "./foreign-names.ts";
import { hasUnknownBase, UNTYPED } from "./heritage.ts";
import { kinOf, linksIn } from "./kinship.ts";
import { FOREIGN, type Owner, Owners } from "./owners.ts";

const MAY_OVERRIDE = "it may override a member that its object gets from outside the project";

/** Finds what the server does not follow in JavaScript: members assigned to objects, and calls on untyped values. */
export class AttachedMembers implements Families {
  readonly #resolver: Resolver;
  readonly #owners: Owners;
  readonly #members: Token[];
  readonly #declarers: Token[];
  #survey: Promise<{ ownerOf: Map<Token, Owner | undefined>; links: [Owner, Owner][] }> | undefined;
  #isForeignName: Promise<boolean> | undefined;

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
    this.#owners = new Owners(resolver);
    this.#members = resolver.tokens.filter(({ role }) => role === "member" || role === "key");
    this.#declarers = this.#members.filter(({ isAttached, role }) => isAttached || role === "key");
  }

  async relativesOf(relation: Relation): Promise<Token[]> {
    const relatives = await this.#followAttached(relation);
    if (relatives.length > 0) return relatives;
    await this.#doubtOverrides(relation);
    return this.#eliminate(relation);
  }

  /** A stream calls `_read`, and without its types nothing in the project shows that. */
  async #doubtOverrides({ members, memberDoubts }: Relation): Promise<void> {
    const { trees } = this.#owners;
    const methods = this.#declarers.filter((token) => token.isMethod && UNTYPED.test(token.source.real));
    for (const token of methods.filter((method) => members.has(method))) {
      const node = (await trees.nameAt(token.spelt))?.ancestors()[2];
      const mayInherit = await hasUnknownBase({ path: token.spelt.path, node }, trees, this.#resolver);
      if (mayInherit && (await this.#isKnownOutside())) memberDoubts.set(token, MAY_OVERRIDE);
    }
  }

  async #followAttached(relation: Relation): Promise<Token[]> {
    const attached = this.#members.filter(({ isAttached, source }) => isAttached && UNTYPED.test(source.real));
    const ours = this.#members.filter((token) => relation.members.has(token));
    if (attached.length === 0 || ours.length === 0) return [];
    this.#survey ??= this.#follow();
    const { ownerOf, links } = await this.#survey;
    const kinOfToken = (token: Token): Set<Owner> => {
      const owner = ownerOf.get(token);
      return owner === undefined || owner === FOREIGN ? new Set() : kinOf(owner, links);
    };
    const kin = new Set(ours.flatMap((token) => [...kinOfToken(token)]));
    const mayInherit = kin.delete(FOREIGN);
    const isKin = (token: Token): boolean => kin.has(ownerOf.get(token) ?? FOREIGN);
    const declarers = this.#declarers;

    // What is linked to nothing unknown, and has a member of its own by this name, is another binding.
    for (const token of this.#members.filter((one) => !isKin(one) && !relation.members.has(one))) {
      const theirs = kinOfToken(token);
      const isApart = !(theirs.delete(FOREIGN) && mayInherit);
      if (isApart && declarers.some((other) => theirs.has(ownerOf.get(other) ?? FOREIGN)))
        relation.strangers.add(token);
    }

    const homes = attached.filter(isKin);
    if (homes.length === 0) return [];
    for (const token of homes) {
      relation.declarations.add(token);
      relation.memberDoubts.delete(token);
      if (mayInherit && (await this.#isKnownOutside())) relation.memberDoubts.set(token, MAY_OVERRIDE);
    }
    const relatives = this.#members.filter((token) => isKin(token) && !relation.members.has(token));
    if (relatives.length > 0) return relatives;
    return stubsOf(homes, declarers).filter((token) => !relation.members.has(token));
  }

  /** Where nothing else has a member of the name, a call of it can only be ours. Data can have any key, so reads are left. */
  async #eliminate(relation: Relation): Promise<Token[]> {
    const isUntypedMethod = this.#declarers.some(
      (token) =>
        (token.isAttached ? relation.declarations.has(token) : token.isMethod) && UNTYPED.test(token.source.real),
    );
    if (!isUntypedMethod || !this.#declarers.every((token) => relation.members.has(token))) return [];
    const calls = this.#members.filter((token) => token.isCalled && !relation.members.has(token));
    const answers = await this.#resolver.allDefinitions(calls);
    const unplaced = [...answers].flatMap(([token, answer]) => (isEmpty(answer) ? token : []));
    if (unplaced.length === 0 || (await this.#isKnownOutside())) return [];
    for (const token of unplaced) relation.inferred.add(token);
    return unplaced;
  }

  async #follow(): Promise<{ ownerOf: Map<Token, Owner | undefined>; links: [Owner, Owner][] }> {
    const resolver = this.#resolver;
    const ownerOf = new Map<Token, Owner | undefined>();
    for (const token of this.#members) ownerOf.set(token, await this.#owners.ofToken(token));
    const files = resolver.projectFiles.filter((path) => UNTYPED.test(path));
    const links = await linksIn(new Map(files.map((path) => [path, resolver.textOf(path)])), this.#owners);
    return { ownerOf, links };
  }

  #isKnownOutside(): Promise<boolean> {
    this.#isForeignName ??= isKnownOutside(this.#resolver, this.#members);
    return this.#isForeignName;
  }
}

/** The method that describes a member in the declaration file beside its own, if each file has only the one. */
function stubsOf(homes: readonly Token[], declarers: readonly Token[]): Token[] {
  return homes.flatMap(({ source }) => {
    const stubPath = source.real.replace(/\.([cm]?)jsx?$/, ".d.$1ts");
    const stubs = declarers.filter((token) => token.source.real === stubPath);
    const isOnlyOne = declarers.every((token) => token.source !== source || homes.includes(token));
    return isOnlyOne && stubs.every(({ isMethod, scope }) => isMethod && scope === stubs[0]?.scope) ? stubs : [];
  });
}
