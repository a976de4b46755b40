import type { SyntaxProblem } from "../../syntax/outline.ts";
import type { TextDocument } from "../../text/document.ts";
import { nest } from "./brackets.ts";
import { withoutConditionals } from "./conditionals.ts";
import { type Lexeme, lexemesOf, looksLikeMacro } from "./lexemes.ts";

const STATEMENT_WORD = /^(?:return|break|continue|goto|if|for|while|switch)$/;
const NOT_PLAIN = /^(?:[{};]|template|else)$/;

/**
 * The errors that no macro can explain. The grammar rejects much valid code, so its findings are not used:
 * these are unpaired brackets and quotes, a value that is missing, and a statement that lacks its semicolon.
 */
export function certainErrors(document: TextDocument): SyntaxProblem[] {
  const all = lexemesOf(document.text);
  const at = ({ start }: Lexeme, message: string): SyntaxProblem => ({ line: document.lineAt(start), message });
  const last = all.at(-1);
  if (last?.text.startsWith("/*") && !/.{2}\*\/$/s.test(last.text))
    return [{ ...at(last, "missing */"), last: document.lineCount }];
  const { lexemes } = withoutConditionals(all);
  const quote = lexemes.find(({ text }) => text === '"');
  if (quote) return [at(quote, 'missing "')];
  const { problem } = nest(all, document);
  if (problem) return [problem];

  return lexemes.flatMap((lexeme, index) => {
    const next = lexemes[index + 1];
    if (!next) return [];
    if (lexeme.text === "=" && next.text === ";" && lexemes[index - 1]?.text !== "operator")
      return [at(lexeme, "missing value")];
    return lacksSemicolon(lexemes, index, document) ? [at(lexeme, "missing ;")] : [];
  });
}

/** A line that assigns, returns or calls, ends in a value, and is followed by a new statement or the end of its block. */
function lacksSemicolon(lexemes: readonly Lexeme[], index: number, document: TextDocument): boolean {
  const end = lexemes[index] as Lexeme;
  const next = lexemes[index + 1] as Lexeme;
  if (!(end.kind === "word" || end.kind === "literal" || /^[)\]]$/.test(end.text))) return false;
  const line = document.lineAt(end.start);
  const nextLine = document.lineAt(next.start);
  if (nextLine === line || !(next.kind === "word" || next.text === "}")) return false;

  const words = plainStatementAt(lexemes, index, document);
  if (!words) return false;
  const indentOf = (one: number): number => document.line(one).search(/\S/);
  return indentOf(nextLine) <= indentOf(line) && needsSemicolon(words, next);
}

function needsSemicolon(words: string[], next: Lexeme): boolean {
  if (words[0] === "return") return words.length > 1 && (next.text === "}" || STATEMENT_WORD.test(next.text));
  if (STATEMENT_WORD.test(words[0] ?? "") || next.text === "}" || looksLikeMacro(next.text)) return false;
  const assignment = words.indexOf("=");
  const isAssignment =
    assignment > 0 && !words.slice(0, assignment).some((word) => word === "(" || word === "operator");
  return isAssignment || (words[1] === "(" && words.at(-1) === ")" && next.text === "return");
}

/** The words of the line that ends at `index`, if it could be one whole statement that no macro has a part in. */
function plainStatementAt(lexemes: readonly Lexeme[], index: number, document: TextDocument): string[] | undefined {
  const lineOf = (at: number): number => document.lineAt((lexemes[at] as Lexeme).start);
  let from = index;
  while (from > 0 && lineOf(from - 1) === lineOf(index)) from--;
  const words = lexemes.slice(from, index + 1).map(({ text }) => text);
  const count = (mark: string): number => words.filter((word) => word === mark).length;
  const isWhole = /^[;{}]$/.test(lexemes[from - 1]?.text ?? ";") && count("(") === count(")");
  return isWhole && !words.some((word) => looksLikeMacro(word) || NOT_PLAIN.test(word)) ? words : undefined;
}
