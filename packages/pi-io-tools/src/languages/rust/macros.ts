import type { SgNode } from "@ast-grep/napi";
import type { Grammar } from "../../syntax/grammar.ts";
import { kindOf, parseSnippet, syntaxErrors } from "../../syntax/tree.ts";
import { applySplices, type Splice } from "../../text/splice.ts";

/** A letter that looks like `!`, so that a macro's name stays apart from a function's. */
const LETTER_BANG = "\u01C3";

/** Spells `m!(a, b)` and `m![a, b]` as calls, where the arguments are expressions. The grammar leaves a macro's unparsed. */
export function unfoldMacros(grammar: Grammar, text: string): string {
  if (!/\w!\s*[([]/.test(text)) return text;
  // A pattern's wildcards are names for this purpose.
  const code = text.replaceAll("$", "_");
  const lists = parseSnippet(grammar, code).findAll({ rule: { kind: "token_tree", regex: "^[(\\[]" } });
  const unfolded: Splice[] = [];
  let foldedTo = 0;
  for (const list of lists.filter(isArgumentList)) {
    const { start, end } = list.range();
    if (start.index < foldedTo) continue;
    const call = `const _: _ = f(${code.slice(start.index + 1, end.index - 1)}\n);`;
    if (syntaxErrors(parseSnippet(grammar, call)).length > 0) {
      foldedTo = end.index;
      continue;
    }
    const bang = list.prev()?.range().start.index ?? 0;
    const put = (from: number, sign: string): number => unfolded.push({ from, to: from + 1, text: sign });
    put(bang, LETTER_BANG);
    put(start.index, "(");
    put(end.index - 1, ")");
  }
  return applySplices(
    text,
    unfolded.sort((a, b) => a.from - b.from),
  );
}

/** A call is valid only where an expression or a statement is. */
function isArgumentList(list: SgNode): boolean {
  const bang = list.prev();
  if (kindOf(bang) !== "!" || !kindOf(bang?.prev()).endsWith("identifier")) return false;
  if (bang?.prev()?.range().end.index !== bang?.range().start.index) return false;
  const around = list
    .ancestors()
    .map(kindOf)
    .filter((kind) => kind !== "token_tree");
  const place = around[0] === "macro_invocation" ? around[1] : undefined;
  return (
    place !== undefined &&
    !/^declaration_list$|_type$|_pattern$|^(?:parameter|type_item|field_declaration)$/.test(place)
  );
}
