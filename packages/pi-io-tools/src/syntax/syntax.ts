import type { SgNode } from "@ast-grep/napi";
import type { TextDocument } from "../text/document.ts";
import type { Grammar } from "./grammar.ts";
import type { Outline, SyntaxProblem } from "./outline.ts";

/** What maps, symbols and patterns need to know of a language. */
export interface Syntax {
  grammar: Grammar;
  declarations: DeclarationRules | DeclarationScanner;
  /** Whether a line holds valid code that the grammar is known to reject. */
  isKnownGap?(line: string): boolean;
  /** Blanks out valid code that would derail the grammar, for maps and the syntax check. Every offset stays. */
  withoutGaps?(text: string): string;
  patterns: PatternRules;
  /** Errors that the grammar lets through. */
  layoutErrors?(root: SgNode, document: TextDocument): SyntaxProblem[];
}

export interface Declaration {
  name: string;
  kind: string;
  /** The names that it is written with before its own, such as the type that a method is declared for. */
  owners?: string[];
  /** Its list of parameters, if it has one. */
  parameters?: SgNode | null | undefined;
  /** Stands in the map in place of parameters. */
  detail?: string;
  /** Another name that it answers to, whole. */
  alias?: string | undefined;
  /** It only borrows its name, as a test's title does, and gives way to a declaration of that name. */
  isSecondary?: boolean;
  /** It has no body, and is one symbol with the like-named declaration that follows it. */
  isOverload?: boolean;
}

interface Comments {
  commentKinds: string[];
  /** Matches text that starts with a comment. */
  commentOpening: RegExp;
}

/** For a language whose trees cannot be trusted to tell where a declaration ends. */
export interface DeclarationScanner extends Comments {
  scan(document: TextDocument): Outline;
  errorsIn(document: TextDocument): SyntaxProblem[];
}

export interface DeclarationRules extends Comments {
  /** The kinds of node that may declare something. A grammar throws on a kind that it does not have. */
  kinds: string[];
  /** Undefined for a node that does not belong in an outline, such as a function's local variable. */
  describe(node: SgNode): Declaration | undefined;
  /** Whether `parent` only dresses `child`, as an `export` does, and so belongs to its lines. */
  wraps(parent: SgNode, child: SgNode): boolean;
  /** Whether a node is one of several that a statement declares. */
  sharesStatement?(node: SgNode): boolean;
  /** Kinds of node that stand before a declaration and belong to it. */
  attributeKinds: string[];
  /** What may follow a declaration on a line that it owns. */
  trailer: RegExp;
}

/** Surroundings in which a fragment is valid code, and the kinds of node that it may be there. */
export interface PatternContext {
  before: string;
  after: string;
  kinds: string[] | RegExp;
}

/** A difference that the writer of a pattern probably did not mean to exclude. */
export interface NearMiss {
  reason: string;
  vary(pattern: string): string;
  /** The reason of an earlier near miss that it often comes with. */
  combinesWith?: string;
}

export interface PatternRules {
  /** In the order in which to try them. */
  contextsFor(pattern: string): PatternContext[];
  /** Whether a call or a statement means something else at the top of a file, so that contexts come first. */
  prefersContexts?: boolean;
  /** Kinds of node that may hold code which no pattern can see. */
  unparsedKinds?: string[];
  /** For code that the grammar leaves unparsed: the same offsets, spelt so that patterns can see into it. */
  unfold?(text: string): string;
  /** The starts of a line that join it to the line before, unless a semicolon parts them. */
  continuesStatement?: RegExp;
  /** Kinds of statement that a fragment parses as by accident. */
  accidentalKinds: string[];
  nearMisses: NearMiss[];
}

/** Comments as C has them, and what may follow a declaration there. */
export const C_COMMENTS = { commentOpening: /^\s*\/[/*]/, trailer: /^[\s;,]*(?:$|\/\/|\/\*.*\*\/\s*$)/ };

/** `a.f()` for `f()`. */
export const QUALIFIED_CALL: NearMiss = {
  reason: "a qualifier",
  vary: (pattern) => pattern.replace(/^((?:new|await)\s+)?(?=[\p{ID_Start}_][\p{ID_Continue}.]*\()/u, "$1$$_."),
};

export const OTHER_QUOTES: NearMiss = {
  reason: "the other quotes",
  vary: (pattern) => pattern.replace(/["']/g, (quote) => (quote === '"' ? "'" : '"')),
};
