import type { SgNode } from "@ast-grep/napi";
import type { Grammar } from "../../syntax/grammar.ts";
import { type Declaration, OTHER_QUOTES, type PatternRules, QUALIFIED_CALL, type Syntax } from "../../syntax/syntax.ts";
import { kindOf } from "../../syntax/tree.ts";
import { indentationErrors } from "./indentation.ts";

const PATTERNS: PatternRules = {
  contextsFor: () => [
    { before: "try: pass\n", after: "", kinds: ["except_clause", "finally_clause"] },
    { before: "if x: pass\n", after: "", kinds: ["elif_clause", "else_clause"] },
    { before: "", after: "\ndef f(): pass", kinds: ["decorator"] },
  ],
  accidentalKinds: [],
  nearMisses: [
    { reason: "a return type", vary: (pattern) => pattern.replace(/^((?:async\s+)?def\b.*?\))\s*:/s, "$1 -> $$_:") },
    { reason: "base classes", vary: (pattern) => pattern.replace(/^(class\s+[\w$]+)\s*:/, "$1($$$$$$):") },
    QUALIFIED_CALL,
    OTHER_QUOTES,
  ],
};

export function syntaxFor(grammar: Grammar): Syntax {
  return {
    grammar,
    declarations: {
      kinds: ["function_definition", "class_definition", "assignment", "type_alias_statement"],
      describe: describeDeclaration,
      wraps: (parent) => ["decorated_definition", "expression_statement"].includes(kindOf(parent)),
      attributeKinds: ["decorator"],
      commentKinds: ["comment"],
      commentOpening: /^\s*#/,
      trailer: /^[\s;,]*(?:$|#)/,
    },
    patterns: PATTERNS,
    layoutErrors: indentationErrors,
  };
}

/** The function or class whose body a node stands in. */
export function scopeOf(node: SgNode): SgNode | undefined {
  return node
    .ancestors()
    .find((ancestor) => ["function_definition", "class_definition", "lambda"].includes(kindOf(ancestor)));
}

function describeDeclaration(node: SgNode): Declaration | undefined {
  const type = kindOf(node);
  const scope = kindOf(scopeOf(node));
  const nameNode = node.field("name") ?? node.field("left");
  const name = nameNode?.text() ?? "";
  if (type === "class_definition") return { name, kind: "class" };
  if (type === "function_definition")
    return { name, kind: scope === "class_definition" ? "method" : "function", parameters: node.field("parameters") };
  if (type === "type_alias_statement") return { name: name.replace(/\[.*/s, ""), kind: "type" };
  if (kindOf(nameNode) === "attribute" && !scope && kindOf(node.field("right")) === "lambda") {
    const owners = name.split(".");
    return { name: owners.pop() ?? name, owners, kind: "method" };
  }
  if (kindOf(nameNode) !== "identifier" || (scope && scope !== "class_definition")) return undefined;
  return { name, kind: scope ? "field" : "variable" };
}
