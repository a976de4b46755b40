import type { SgNode } from "@ast-grep/napi";
import type { Grammar } from "./grammar.ts";

/** What maps, symbols and patterns need to know of a language. */
export interface Syntax {
  grammar: Grammar;
  declarations: DeclarationRules;
  patterns: PatternRules;
}

export interface Declaration {
  name: string;
  kind: string;
  /** The node that holds the parameters, if it has any. */
  callable?: SgNode;
  /** It has no body, and is one symbol with the like-named declaration that follows it. */
  isOverload?: boolean;
}

export interface DeclarationRules {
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
  commentKinds: string[];
  /** Matches text that starts with a comment. */
  commentOpening: RegExp;
  /** What may follow a declaration on a line that it owns. */
  trailer: RegExp;
}

/** Surroundings in which a fragment is valid code, and the kinds of node that it may be there. */
export interface PatternContext {
  before: string;
  after: string;
  kinds: string[];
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
  /** Kinds of statement that a fragment parses as by accident. */
  accidentalKinds: string[];
  nearMisses: NearMiss[];
}

export const OTHER_QUOTES: NearMiss = {
  reason: "the other quotes",
  vary: (pattern) => pattern.replace(/["']/g, (quote) => (quote === '"' ? "'" : '"')),
};
