import type { Families } from "../../bindings/bindings.ts";
import type { Relation } from "../../bindings/relation.ts";
import type { Resolver } from "../../bindings/resolver.ts";
import type { Token } from "../../bindings/sources.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { type PythonClass, PythonClasses } from "./classes.ts";

const MANY_BASES = /^\s*class\s+\S+?\s*\([^)]*,/m;

/** Finds the declarations that must share a name though Pyright keeps them apart: overrides, mixins, Protocols and overloads. */
export class PythonFamilies implements Families {
  readonly #resolver: Resolver;
  readonly #classes: PythonClasses;
  #mixtures: PythonClass[] | undefined;

  constructor(resolver: Resolver, grammar: Grammar) {
    this.#resolver = resolver;
    this.#classes = new PythonClasses(resolver, grammar);
  }

  async relativesOf(relation: Relation): Promise<Token[]> {
    const relatives = new Set<Token>();
    for (const token of [...relation.members].filter(({ slot }) => slot)) {
      const rivals = this.#resolver.tokens.filter(
        (other) =>
          !relation.members.has(other) &&
          other.slot?.member === token.slot?.member &&
          other.slot?.isParameter === token.slot?.isParameter,
      );
      const owner = await this.#ownerOf(token);
      const kin = owner ? await this.#kinOf(owner, token, relation) : new Set<PythonClass>();
      for (const rival of rivals) {
        const rivalOwner = await this.#ownerOf(rival);
        const areFunctions = !owner && !rivalOwner && stemOf(token) === stemOf(rival);
        const tie = await this.#tieBetween(owner, kin, rivalOwner);
        if (areFunctions || tie.isRelated) relatives.add(rival);
        if (tie.doubt) relation.doubts.set(rival, tie.doubt);
      }
    }
    return [...relatives];
  }

  async #tieBetween(
    owner: PythonClass | undefined,
    kin: ReadonlySet<PythonClass>,
    rival: PythonClass | undefined,
  ): Promise<{ isRelated?: true; doubt?: string }> {
    if (!owner || !rival) return {};
    if (kin.has(rival)) return { isRelated: true };
    const { classes, unknown } = await this.#classes.lineage(rival);
    if (classes.has(owner) || isStubOf(owner, rival)) return { isRelated: true };
    if (owner.isProtocol || rival.isProtocol) {
      const conforms = (await this.#implements(owner, rival)) || (await this.#implements(rival, owner));
      return conforms ? { isRelated: true } : { doubt: "a Protocol may connect it" };
    }
    return unknown[0] ? { doubt: `its base class ${unknown[0]} cannot be resolved` } : {};
  }

  /** The classes that can end up in one object with `owner`, apart from its subclasses. */
  async #kinOf(owner: PythonClass, token: Token, relation: Relation): Promise<Set<PythonClass>> {
    const kin = new Set<PythonClass>();
    const member = token.slot?.member;
    // Each class has a constructor of its own, which overrides nothing.
    const isConstructor = member === "__init__" || member === "__new__";
    for (const candidate of [owner, ...(await this.#allMixtures())]) {
      const { classes, unknown } = await this.#classes.lineage(candidate);
      if (!classes.has(owner)) continue;
      for (const one of classes) kin.add(one);
      if (unknown[0] && !isConstructor)
        relation.memberDoubts.set(token, `it may override a member of ${unknown[0]}, which cannot be resolved`);
    }
    if (!isConstructor) this.#noteOutside(kin, token, relation);
    return kin;
  }

  /** Notes where the member is declared in classes whose files were not surveyed. */
  #noteOutside(kin: ReadonlySet<PythonClass>, { slot }: Token, relation: Relation): void {
    const surveyed = new Set(this.#resolver.tokens.map(({ source }) => source.real));
    for (const { members, place } of kin) {
      const declared = members.get(slot?.member ?? "");
      if (!declared || surveyed.has(place.path)) continue;
      if (slot?.isParameter && !declared.parameters.includes(this.#resolver.name)) continue;
      relation.outside.set(`${place.path}:${declared.place.line}`, declared.place);
    }
  }

  // Two unrelated classes meet in a third that inherits from both, and its file need not hold the name.
  async #allMixtures(): Promise<PythonClass[]> {
    if (this.#mixtures) return this.#mixtures;
    const files = this.#resolver.projectFiles.filter((path) => MANY_BASES.test(this.#resolver.textOf(path)));
    for (const path of files) this.#resolver.client.show(path, this.#resolver.textOf(path));
    const classes = await Promise.all(files.map((path) => this.#classes.inFile(path)));
    this.#mixtures = classes.flat().filter(({ bases }) => bases.length > 1);
    return this.#mixtures;
  }

  async #implements(protocol: PythonClass, candidate: PythonClass): Promise<boolean> {
    if (!protocol.isProtocol) return false;
    const { classes } = await this.#classes.lineage(candidate);
    return [...protocol.members.keys()].every((member) => [...classes].some(({ members }) => members.has(member)));
  }

  async #ownerOf({ slot, source }: Token): Promise<PythonClass | undefined> {
    if (slot?.owner === undefined) return undefined;
    const offset = slot.owner - source.snapshot.document.start(1);
    return (await this.#classes.inFile(source.real)).find((candidate) => candidate.offset === offset);
  }
}

function stemOf({ source }: Token): string {
  return source.real.replace(/\.pyi$/, ".py");
}

function isStubOf(a: PythonClass, b: PythonClass): boolean {
  return a.name === b.name && areStubAndSource(a.place.path, b.place.path);
}

export function areStubAndSource(a: string, b: string): boolean {
  return `${a}i` === b || `${b}i` === a;
}
