import { MAX_NESTING, TOO_DEEP } from "../../syntax/limits.ts";
import type { SyntaxProblem } from "../../syntax/outline.ts";
import type { TextDocument } from "../../text/document.ts";
import { withoutConditionals } from "./conditionals.ts";
import type { Lexeme } from "./lexemes.ts";

/** A lexeme, or a pair of brackets with all that is between them. Then its `text` is the opening one. */
export interface Item extends Lexeme {
  inside?: Item[];
}

export interface Nesting {
  items: Item[];
  /** The first bracket that has no partner. */
  problem: SyntaxProblem | undefined;
}

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);

export function nest(all: readonly Lexeme[], document: TextDocument): Nesting {
  const { lexemes, isGuess } = withoutConditionals(all);
  const items: Item[] = [];
  const open: Item[] = [];
  /** Pairs whose ends are indented differently. When a brace is missing, the first of them shows where. */
  const skewed: Item[] = [];
  let problem: SyntaxProblem | undefined;
  const indentAt = (offset: number): number => document.line(document.lineAt(offset)).search(/\S/);
  const startsLine = (offset: number): boolean => offset - document.start(document.lineAt(offset)) === indentAt(offset);
  const unclosed = ({ start, text }: Item, last: number): SyntaxProblem => ({
    line: document.lineAt(start),
    last,
    message: `missing ${CLOSERS.get(text)}`,
  });

  for (const lexeme of lexemes) {
    const { text, start, end } = lexeme;
    if (!/^[)\]}]$/.test(text)) {
      const item = CLOSERS.has(text) ? { ...lexeme, end: document.text.length, inside: [] } : lexeme;
      (open.at(-1)?.inside ?? items).push(item);
      if (item !== lexeme && open.push(item) > MAX_NESTING) throw new RangeError(`The file ${TOO_DEEP}.`);
      continue;
    }
    const depth = open.findLastIndex((opener) => CLOSERS.get(opener.text) === text);
    // A stray `)` must not close the brace that it stands in.
    const isStray = depth < 0 || (text !== "}" && open.slice(depth).some((opener) => opener.text === "{"));
    const [group, inner] = isStray ? [] : open.splice(depth);
    const line = document.lineAt(start);
    if (!group)
      problem ??= { line: document.lineAt(skewed[0]?.start ?? start), last: line, message: `unexpected ${text}` };
    if (inner) problem ??= unclosed(inner, line);
    if (group) group.end = end;
    if (group && startsLine(start) && indentAt(start) !== indentAt(group.start)) skewed.push(group);
  }
  const [outermost] = open;
  if (outermost)
    problem ??= unclosed(
      skewed.find(({ start }) => start > outermost.start) ?? open.at(-1) ?? outermost,
      document.lineCount,
    );
  return { items, problem: isGuess ? undefined : problem };
}
