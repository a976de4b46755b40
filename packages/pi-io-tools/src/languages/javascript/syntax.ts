import type { SgNode } from "@ast-grep/napi";
import type { Grammar } from "../../syntax/grammar.ts";
import {
  C_COMMENTS,
  type NearMiss,
  OTHER_QUOTES,
  type PatternContext,
  QUALIFIED_CALL,
  type Syntax,
} from "../../syntax/syntax.ts";
import { kindOf } from "../../syntax/tree.ts";
import { describeDeclaration, TYPED_KINDS, UNTYPED_KINDS } from "./declarations.ts";

const WRAPPERS = new Set([
  "export_statement",
  "ambient_declaration",
  "expression_statement",
  "lexical_declaration",
  "variable_declaration",
]);

const IN_CLASS: PatternContext = {
  before: "class C { ",
  after: " }",
  kinds: ["method_definition", "public_field_definition", "field_definition", "decorator"],
};
const CONTEXTS: PatternContext[] = [
  { before: "try {} ", after: "", kinds: ["catch_clause", "finally_clause"] },
  { before: "switch (x) { ", after: " }", kinds: ["switch_case", "switch_default"] },
  { before: "if (x) {} ", after: "", kinds: ["else_clause"] },
  { before: "x = { ", after: " }", kinds: ["pair"] },
  { before: "", after: " class C {}", kinds: ["decorator"] },
];
/** `catch (e) {}` is a valid method too. */
const CLAUSE = /^(?:catch|finally|else|case|default)\b/;

const TYPE_MISSES: NearMiss[] = [
  { reason: "a return type", vary: (pattern) => pattern.replace(/\)\s*(?=\{|=>)/, "): $$_ ") },
  {
    reason: "type arguments",
    vary: (pattern) => pattern.replace(/(?<=[\w$])\(/, "<$$$$$$>("),
    combinesWith: "a return type",
  },
  { reason: "a type", vary: (pattern) => pattern.replace(/^((?:const|let|var)\s+[\w$]+)\s*=/, "$1: $$_ =") },
];
const NEAR_MISSES: NearMiss[] = [
  { reason: "an optional call", vary: (pattern) => pattern.replace(/(?<=[\w$])\(/, "?.(") },
  { reason: "optional chaining", vary: (pattern) => pattern.replace(/(?<=[\w$])\.(?=[A-Za-z_$])/, "?.") },
  QUALIFIED_CALL,
  OTHER_QUOTES,
];

export function untypedSyntax(grammar: Grammar): Syntax {
  return syntaxOf(grammar, UNTYPED_KINDS, NEAR_MISSES);
}

export function typedSyntax(grammar: Grammar): Syntax {
  return syntaxOf(grammar, TYPED_KINDS, [...TYPE_MISSES, ...NEAR_MISSES]);
}

function syntaxOf(grammar: Grammar, kinds: string[], nearMisses: NearMiss[]): Syntax {
  return {
    grammar,
    declarations: {
      kinds,
      describe: describeDeclaration,
      wraps: (parent, child) => WRAPPERS.has(kindOf(parent)) && !sharesStatement(child),
      sharesStatement,
      attributeKinds: ["decorator"],
      commentKinds: ["comment"],
      ...C_COMMENTS,
    },
    patterns: {
      contextsFor: (pattern) => (CLAUSE.test(pattern) ? CONTEXTS : [IN_CLASS, ...CONTEXTS]),
      continuesStatement: /^(?:[([`]|[+-](?![+-])|\/(?![/*]))/,
      accidentalKinds: ["labeled_statement"],
      nearMisses,
    },
  };
}

function sharesStatement(node: SgNode): boolean {
  if (kindOf(node) !== "variable_declarator") return false;
  const siblings = node.parent()?.namedChildren() ?? [];
  return siblings.filter((sibling) => kindOf(sibling) !== "comment").length > 1;
}
