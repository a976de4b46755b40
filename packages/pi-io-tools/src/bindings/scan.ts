import type { SgNode } from "@ast-grep/napi";
import { anyKind, kindOf, parseTree } from "../syntax/tree.ts";
import type { TokenRules } from "./bindings.ts";
import type { Occurrence } from "./token.ts";

const MAX_CALL_LINE = 400;

/** The offsets at which `name` stands as a whole word. `name` must be an identifier. */
export function wordOffsets(text: string, name: string): number[] {
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${literally(name)}(?![\\p{ID_Continue}$])`, "gu");
  return [...text.matchAll(word)].map(({ index }) => index);
}

/** Every occurrence of a name in a file, in order. One that the grammar cannot place counts as code. */
export async function scanName(rules: TokenRules, text: string, name: string, path: string): Promise<Occurrence[]> {
  const found = [...(await scanWords(rules, text, name, path)), ...(rules.inLongerNames?.(text, name, path) ?? [])];
  return found.sort((a, b) => a.offset - b.offset);
}

async function scanWords(rules: TokenRules, text: string, name: string, path: string): Promise<Occurrence[]> {
  const offsets = wordOffsets(text, name);
  if (offsets.length === 0) return [];
  const root = await parseTree(rules.grammar, text);
  const describe = rules.describerFor(root, path, text);
  const nodes = root
    .findAll({ rule: { ...anyKind([...rules.nameKinds, ...rules.textKinds]), regex: literally(name) } })
    .map((node) => {
      const { start, end } = node.range();
      return { node, start: start.index, end: end.index };
    });

  // `of`, `from`, `type` and `match` are names in some places and syntax in others.
  let syntax: Set<number> | undefined;
  const isSyntax = (offset: number): boolean => {
    syntax ??= new Set(
      root
        .findAll({ rule: { regex: `^${literally(name)}$` } })
        .filter((node) => node.isLeaf() && kindOf(node) !== "ERROR" && kindOf(node.parent()) !== "ERROR")
        .map((node) => node.range().start.index),
    );
    return syntax.has(offset);
  };

  let next = 0;
  return offsets.flatMap((offset): Occurrence[] => {
    while ((nodes[next]?.end ?? Number.POSITIVE_INFINITY) <= offset) next++;
    const found = nodes[next];
    if (!found || found.start > offset) {
      return isSyntax(offset)
        ? []
        : [{ offset, role: text[offset - 1] === "." ? "member" : "variable", isExposed: true }];
    }
    const { node, start, end } = found;
    const isName = rules.nameKinds.includes(kindOf(node));
    // Part of a longer name, such as `#name` or the attribute `data-name`.
    if (isName && end - start !== name.length) return [];
    if (!isName) return describe.text(node, name, offset).map((facts) => ({ offset, ...facts }));
    const callEnd = opensCall(text, end) ? endOfCall(rules, node) : undefined;
    return describe.name(node).map((facts) => ({ offset, callEnd, ...facts }));
  });
}

/** Whether a bracket opens after a name and stays open on its line. Each step up the tree is dear, so the text is asked first. */
function opensCall(text: string, from: number): boolean {
  const [rest = ""] = text.slice(from, from + MAX_CALL_LINE).split("\n", 1);
  return rest.split("(").length > rest.split(")").length;
}

function endOfCall({ callKinds }: TokenRules, name: SgNode): number | undefined {
  const { index } = name.range().end;
  const wider = name.ancestors().filter((ancestor) => ancestor.range().end.index > index);
  // Type arguments may stand between a callee and its call.
  const call = wider.slice(0, /^generic_/.test(kindOf(wider[0])) ? 2 : 1).at(-1);
  return callKinds.includes(kindOf(call)) ? call?.range().end.index : undefined;
}

function literally(name: string): string {
  return name.replaceAll("$", "\\$");
}
