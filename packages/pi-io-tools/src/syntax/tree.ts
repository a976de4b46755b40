import python from "@ast-grep/lang-python";
import { Lang, type NapiConfig, parse, parseAsync, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";
import { oneLine } from "pi-workbench-core/host";
import type { CodeLanguage } from "./languages.ts";
import type { SyntaxProblem } from "./outline.ts";

const GRAMMARS = { javascript: Lang.JavaScript, typescript: Lang.TypeScript, tsx: Lang.Tsx, python: "python" };

registerDynamicLanguage({ python });

// Trees live in native memory that V8 does not count, so dead ones would pile up uncollected.
// A buffer that is never written takes no real memory, and tells V8 that a tree is worth collecting.
const BALLAST_PER_CHARACTER = 100;
const ballast = new WeakMap<SgNode, Buffer>();

/** Parses off the main thread. Offsets in the tree count UTF-16 units, as JavaScript's strings do. */
export async function parseTree(language: CodeLanguage, text: string): Promise<SgNode> {
  return (await parseAsync(GRAMMARS[language], text)).root();
}

/** The same for one file of many, at the price of more frequent garbage collection. */
export async function parseOneOfMany(language: CodeLanguage, text: string): Promise<SgNode> {
  const root = await parseTree(language, text);
  ballast.set(root, Buffer.allocUnsafeSlow(text.length * BALLAST_PER_CHARACTER));
  return root;
}

export function parseSnippet(language: CodeLanguage, text: string): SgNode {
  return parse(GRAMMARS[language], text).root();
}

export function kindOf(node: SgNode | null | undefined): string {
  return node ? String(node.kind()) : "";
}

export function anyKind(kinds: readonly string[]): NapiConfig["rule"] {
  return { any: kinds.map((kind) => ({ kind })) };
}

export function isField(parent: SgNode | null | undefined, field: string, node: SgNode): boolean {
  return parent?.field(field)?.id() === node.id();
}

export function syntaxErrors(root: SgNode): SyntaxProblem[] {
  // A token that the parser had to supply, as in `f(1;`, is no ERROR node, only an empty one.
  const nodes = root.findAll({ rule: { any: [{ kind: "ERROR" }, { regex: "^$" }] } });
  return nodes.flatMap((node) => {
    const line = node.range().start.line + 1;
    if (kindOf(node) === "ERROR")
      return { line, message: `unexpected ${oneLine(node.text().split(/\r?\n/, 1)[0] ?? "", 40)}` };
    if (node.id() === root.id()) return [];
    return { line, message: `missing ${kindOf(node)}` };
  });
}
