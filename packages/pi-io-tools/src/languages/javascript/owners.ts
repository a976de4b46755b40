import type { SgNode } from "@ast-grep/napi";
import type { Resolver } from "../../bindings/resolver.ts";
import type { Token } from "../../bindings/sources.ts";
import { ServerTrees, type Spot } from "../../bindings/trees.ts";
import { isField, kindOf } from "../../syntax/tree.ts";

/**
 * An object that holds members, named by where it is declared: a plain object, or the prototype of a constructor,
 * which stands for its instances too.
 */
export type Owner = string;

/** Whatever is declared outside the project. */
export const FOREIGN: Owner = "foreign";

const MAX_STEPS = 12;
const OWN_THIS = /^(?:(?:generator_)?function(?:_declaration|_expression)?|method_definition)$/;
const DECLARED_OBJECT = /^(?:function_(?:declaration|expression)|class(?:_declaration)?)$/;
const MADE_OBJECT = /^(?:object|function_expression|class)$/;

const instancesOf = (maker: Owner | undefined): Owner | undefined =>
  maker === undefined || maker === FOREIGN ? maker : `${maker}.prototype`;

/** Follows untyped expressions back to their owners. The server resolves the variables, and the syntax does the rest. */
export class Owners {
  readonly trees: ServerTrees;
  readonly #resolver: Resolver;

  constructor(resolver: Resolver) {
    this.#resolver = resolver;
    this.trees = new ServerTrees(resolver);
  }

  /** Of the member that a token names. */
  async ofToken(token: Token): Promise<Owner | undefined> {
    const parent = (await this.trees.nameAt(token.spelt))?.parent();
    const { path } = token.spelt;
    if (!parent) return undefined;
    if (kindOf(parent) === "member_expression") return this.of({ path, node: parent.field("object") });
    return token.role === "key" ? this.#ofBody({ path, node: parent.parent() }, 0) : undefined;
  }

  async of({ path, node }: Spot, steps = 0): Promise<Owner | undefined> {
    if (!node || steps > MAX_STEPS) return undefined;
    const next = (inner: SgNode | null | undefined): Promise<Owner | undefined> =>
      this.of({ path, node: inner }, steps + 1);
    switch (kindOf(node)) {
      case "parenthesized_expression":
        return next(node.namedChildren()[0]);
      case "new_expression":
        return instancesOf(await next(node.field("constructor")));
      case "this":
        return this.#ofThis({ path, node }, steps);
      case "identifier":
        return this.#ofName({ path, node }, steps);
      case "member_expression":
        return node.field("property")?.text() === "prototype"
          ? instancesOf(await next(node.field("object")))
          : this.#ofName({ path, node: node.field("property") }, steps);
      default:
        return undefined;
    }
  }

  async #ofThis({ path, node }: Spot, steps: number): Promise<Owner | undefined> {
    const method = node?.ancestors().find((ancestor) => OWN_THIS.test(kindOf(ancestor)));
    if (!method) return undefined;
    if (kindOf(method) === "method_definition") return this.#ofBody({ path, node: method.parent() }, steps);
    if (kindOf(method) === "function_declaration") return instancesOf(nameOf(path, method.field("name")));
    const holder = method.parent();
    if (kindOf(holder) === "pair") return this.#ofBody({ path, node: holder?.parent() }, steps);
    if (kindOf(holder) === "variable_declarator") return instancesOf(nameOf(path, holder?.field("name")));
    const target = kindOf(holder) === "assignment_expression" ? holder?.field("left")?.field("object") : undefined;
    return this.of({ path, node: target }, steps + 1);
  }

  /** Of the members that a class body or an object literal declares. */
  async #ofBody({ path, node: body }: Spot, steps: number): Promise<Owner | undefined> {
    const parent = body?.parent();
    if (kindOf(body) === "class_body") return instancesOf(nameOf(path, parent?.field("name")));
    if (kindOf(parent) === "variable_declarator") return nameOf(path, parent?.field("name"));
    const isCopied = kindOf(parent) === "arguments" && /assign|extend|mixin/.test(parent?.prev()?.text() ?? "");
    const target = isCopied ? parent?.namedChildren()[0] : parent?.field("left");
    return this.of({ path, node: target }, steps + 1);
  }

  async #ofName({ path, node }: Spot, steps: number): Promise<Owner | undefined> {
    const { client, signal, projectFiles } = this.#resolver;
    const [place] = node ? await client.definitions(await this.trees.placeOf(path, node), signal) : [];
    if (!place) return undefined;
    if (!projectFiles.includes(place.path)) return FOREIGN;
    const name = await this.trees.nameAt(place);
    const declaration = name?.parent();
    const isExport =
      /^(?:module\.)?exports\./.test(declaration?.text() ?? "") && kindOf(declaration) === "member_expression";
    if (isExport) return this.of({ path: place.path, node: declaration?.parent()?.field("right") }, steps + 1);
    if (!name || !declaration || !isField(declaration, "name", name)) return undefined;
    if (DECLARED_OBJECT.test(kindOf(declaration))) return nameOf(place.path, name);
    if (kindOf(declaration) !== "variable_declarator" || isReassigned(name)) return undefined;
    const value = innermostValue(declaration.field("value"));
    const isMade = MADE_OBJECT.test(kindOf(value)) || value?.field("function")?.text() === "Object.create";
    return isMade ? nameOf(place.path, name) : this.of({ path: place.path, node: value }, steps + 1);
  }
}

function nameOf(path: string, name: SgNode | null | undefined): Owner | undefined {
  return name ? `${path}:${name.range().start.index}` : undefined;
}

/** The `{}` of `(exports = module.exports = {})`. */
function innermostValue(value: SgNode | null | undefined): SgNode | null | undefined {
  if (kindOf(value) === "parenthesized_expression") return innermostValue(value?.namedChildren()[0]);
  return kindOf(value) === "assignment_expression" ? innermostValue(value?.field("right")) : value;
}

function isReassigned(name: SgNode): boolean {
  const scope = name.ancestors().find((ancestor) => /function|^method_definition$|^program$/.test(kindOf(ancestor)));
  const assignments = scope?.findAll({ rule: { kind: "assignment_expression" } }) ?? [];
  return assignments.some((assignment) => assignment.field("left")?.text() === name.text());
}
