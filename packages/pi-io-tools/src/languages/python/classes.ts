import type { SgNode } from "@ast-grep/napi";
import type { Resolver } from "../../bindings/resolver.ts";
import type { Place } from "../../lsp/client.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { anyKind, kindOf, parseTree } from "../../syntax/tree.ts";
import { TextDocument } from "../../text/document.ts";
import { scopeOf } from "./syntax.ts";

export interface PythonClass {
  name: string;
  /** Of its name. */
  place: Place;
  offset: number;
  isProtocol: boolean;
  /** Each attribute and method that it declares itself, with a method's parameters. */
  members: Map<string, { place: Place; parameters: string[] }>;
  bases: { text: string; place: Place | undefined }[];
}

interface Lineage {
  /** The class itself and all that it inherits from. */
  classes: Set<PythonClass>;
  /** Bases that could not be followed. */
  unknown: string[];
}

// Bases that are special forms, and bring no member that a project could override.
const EMPTY_BASES = /(?:^|\.)(?:object|Generic|Protocol|TypedDict)$/;
const LIBRARY_FOLDER = /[\\/](?:typeshed-fallback|lib[\\/]python[\d.]*)[\\/]/;

/** Class hierarchies, built from each class's bases and their definitions, since Pyright offers none. */
export class PythonClasses {
  readonly #resolver: Resolver;
  readonly #grammar: Grammar;
  readonly #files = new Map<string, Promise<PythonClass[]>>();
  readonly #lineages = new Map<PythonClass, Lineage>();

  constructor(resolver: Resolver, grammar: Grammar) {
    this.#grammar = grammar;
    this.#resolver = resolver;
  }

  inFile(path: string): Promise<PythonClass[]> {
    const classes = this.#files.get(path) ?? readClasses(this.#grammar, path, this.#resolver.textOf(path));
    this.#files.set(path, classes);
    return classes;
  }

  async lineage(start: PythonClass): Promise<Lineage> {
    const known = this.#lineages.get(start);
    if (known) return known;
    const lineage: Lineage = { classes: new Set([start]), unknown: [] };
    this.#lineages.set(start, lineage);
    for (const base of start.bases.filter(({ text }) => !EMPTY_BASES.test(text))) {
      const parents = base.place ? await this.#definedFor(base.place) : [];
      if (parents.length === 0) lineage.unknown.push(base.text);
      for (const parent of parents) {
        const inherited = await this.lineage(parent);
        for (const ancestor of inherited.classes) lineage.classes.add(ancestor);
        // What a library's own classes inherit from is its affair.
        if (!this.#isInLibrary(parent)) lineage.unknown.push(...inherited.unknown);
      }
    }
    return lineage;
  }

  async #definedFor(use: Place): Promise<PythonClass[]> {
    const { client, signal } = this.#resolver;
    const classes: PythonClass[] = [];
    for (const { path, line } of await client.definitions(use, signal))
      classes.push(...(await this.inFile(path)).filter(({ place }) => place.line === line));
    return classes;
  }

  #isInLibrary({ place: { path } }: PythonClass): boolean {
    return this.#resolver.client.shownText(path) === undefined && LIBRARY_FOLDER.test(path);
  }
}

async function readClasses(grammar: Grammar, path: string, text: string): Promise<PythonClass[]> {
  const document = new TextDocument(text);
  const placeOf = (node: SgNode): Place => {
    const { index } = node.range().start;
    const line = document.lineAt(index);
    return { path, line: line - 1, character: index - document.start(line) };
  };
  const classes = new Map<number, PythonClass>();
  for (const node of (await parseTree(grammar, text)).findAll({
    rule: anyKind(["class_definition", "function_definition", "assignment"]),
  })) {
    const name = node.field("name") ?? node.field("left");
    if (!name) continue;
    const { owner, member } = memberNamedBy(node, name);
    const parameters = (node.field("parameters")?.namedChildren() ?? []).map(
      (parameter) => /\p{ID_Continue}*/u.exec(parameter.text())?.[0] ?? "",
    );
    const { members } = classes.get(owner?.id() ?? -1) ?? {};
    members?.set(member.text(), {
      place: placeOf(member),
      parameters: [...(members.get(member.text())?.parameters ?? []), ...parameters],
    });
    if (kindOf(node) !== "class_definition") continue;
    const bases = (node.field("superclasses")?.namedChildren() ?? [])
      .filter((base) => !["keyword_argument", "comment"].includes(kindOf(base)))
      .map((base) => (kindOf(base) === "subscript" && base.field("value")) || base)
      .map((base) => ({
        text: base.text(),
        place: /^(?:identifier|attribute)$/.test(kindOf(base)) ? placeOf(base.field("attribute") ?? base) : undefined,
      }));
    const isProtocol = bases.some((base) => /(?:^|\.)Protocol$/.test(base.text));
    classes.set(node.id(), {
      name: name.text(),
      place: placeOf(name),
      offset: name.range().start.index,
      isProtocol,
      members: new Map(),
      bases,
    });
  }
  return [...classes.values()];
}

/** `self.x = …` in a method declares a member of the method's class. */
function memberNamedBy(node: SgNode, name: SgNode): { owner: SgNode | undefined; member: SgNode } {
  const scope = scopeOf(node);
  const isOnSelf = kindOf(name) === "attribute" && name.field("object")?.text() === "self";
  if (!isOnSelf) return { owner: scope, member: name };
  return { owner: scope && scopeOf(scope), member: name.field("attribute") ?? name };
}
