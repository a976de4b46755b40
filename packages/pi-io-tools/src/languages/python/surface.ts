import type { Grammar } from "../../syntax/grammar.ts";
import { parseTree } from "../../syntax/tree.ts";
import { applySplices, type Splice } from "../../text/splice.ts";

/** These tell a type checker of more than the function's own result. */
const REACHES_OUT = /\b(?:self|cls)\.\w+\s*(?:[:,]|=(?!=))|\b(?:yield|global)\b/;

/** A module without the bodies of functions that declare what they return. */
export async function surfaceOf(grammar: Grammar, text: string): Promise<string> {
  const root = await parseTree(grammar, text);
  const cuts: Splice[] = [];
  for (const definition of root.findAll({ rule: { kind: "function_definition" } })) {
    const returned = definition.field("return_type");
    const { start, end } = definition.range();
    if (!returned || start.index < (cuts.at(-1)?.to ?? 0)) continue;
    const from = returned.range().end.index;
    if (!REACHES_OUT.test(text.slice(from, end.index))) cuts.push({ from, to: end.index, text: "" });
  }
  return applySplices(text, cuts).replace(/^\s*(?:#(?!\s*(?:type|pyright):).*)?\n/gm, "");
}
