import type { SgNode } from "@ast-grep/napi";
import type { Place } from "../lsp/client.ts";
import { anyKind, parseTree } from "../syntax/tree.ts";
import { TextDocument } from "../text/document.ts";
import type { Resolver } from "./resolver.ts";

/** A node, if there is one, and the file that it is in. */
export interface Spot {
  path: string;
  node: SgNode | null | undefined;
}

interface Tree {
  root: SgNode;
  document: TextDocument;
  /** By offset. */
  names: Map<number, SgNode>;
}

/** Files as the server sees them, parsed on demand, to go between its places and the syntax around them. */
export class ServerTrees {
  readonly #resolver: Resolver;
  readonly #trees = new Map<string, Promise<Tree | undefined>>();

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
  }

  async rootOf(path: string): Promise<SgNode | undefined> {
    return (await this.#treeOf(path))?.root;
  }

  async nameAt({ path, line, character }: Place): Promise<SgNode | undefined> {
    const tree = await this.#treeOf(path);
    return tree?.names.get(tree.document.start(line + 1) + character);
  }

  /** The file is shown to the server, so that it can be asked about the place. */
  async placeOf(path: string, node: SgNode): Promise<Place> {
    const document = (await this.#treeOf(path))?.document ?? new TextDocument("");
    this.#resolver.client.show(path, document.text);
    const { index } = node.range().start;
    const line = document.lineAt(index);
    return { path, line: line - 1, character: index - document.start(line) };
  }

  #treeOf(path: string): Promise<Tree | undefined> {
    const tree = this.#trees.get(path) ?? this.#parse(path);
    this.#trees.set(path, tree);
    return tree;
  }

  async #parse(path: string): Promise<Tree | undefined> {
    const rules = this.#resolver.bindings.tokenRules(path);
    if (!rules) return undefined;
    const document = new TextDocument(this.#resolver.textOf(path));
    const root = await parseTree(rules.grammar, document.text);
    const nodes = root.findAll({ rule: anyKind(rules.nameKinds) });
    return { root, document, names: new Map(nodes.map((node) => [node.range().start.index, node])) };
  }
}
