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
  const pairing = new Pairing(document);
  for (const lexeme of lexemes) {
    if (/^[)\]}]$/.test(lexeme.text)) pairing.close(lexeme);
    else pairing.add(lexeme);
  }
  return { items: pairing.items, problem: isGuess ? undefined : pairing.firstProblem() };
}

class Pairing {
  readonly items: Item[] = [];
  readonly #document: TextDocument;
  readonly #open: Item[] = [];
  /** Pairs whose ends are indented differently. When a brace is missing, the first of them shows where. */
  readonly #skewed: Item[] = [];
  #problem: SyntaxProblem | undefined;

  constructor(document: TextDocument) {
    this.#document = document;
  }

  add(lexeme: Lexeme): void {
    const item = CLOSERS.has(lexeme.text) ? { ...lexeme, end: this.#document.text.length, inside: [] } : lexeme;
    (this.#open.at(-1)?.inside ?? this.items).push(item);
    if (item !== lexeme && this.#open.push(item) > MAX_NESTING) throw new RangeError(`The file ${TOO_DEEP}.`);
  }

  close({ text, start, end }: Lexeme): void {
    const document = this.#document;
    const depth = this.#open.findLastIndex((opener) => CLOSERS.get(opener.text) === text);
    // A stray `)` must not close the brace that it stands in.
    const isStray = depth < 0 || (text !== "}" && this.#open.slice(depth).some((opener) => opener.text === "{"));
    const [group, inner] = isStray ? [] : this.#open.splice(depth);
    const last = document.lineAt(start);
    if (!group) {
      const line = document.lineAt(this.#skewed[0]?.start ?? start);
      this.#problem ??= { line, last, message: `unexpected ${text}` };
      return;
    }
    if (inner) this.#problem ??= this.#unclosed(inner, last);
    group.end = end;
    const indent = document.line(last).search(/\S/);
    const startsLine = start - document.start(last) === indent;
    if (startsLine && indent !== document.line(document.lineAt(group.start)).search(/\S/)) this.#skewed.push(group);
  }

  firstProblem(): SyntaxProblem | undefined {
    const [outermost] = this.#open;
    if (this.#problem || !outermost) return this.#problem;
    const suspect = this.#skewed.find(({ start }) => start > outermost.start) ?? this.#open.at(-1) ?? outermost;
    return this.#unclosed(suspect, this.#document.lineCount);
  }

  #unclosed({ start, text }: Item, last: number): SyntaxProblem {
    return { line: this.#document.lineAt(start), last, message: `missing ${CLOSERS.get(text)}` };
  }
}
