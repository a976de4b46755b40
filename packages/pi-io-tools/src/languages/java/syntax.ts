import type { SgNode } from "@ast-grep/napi";
import type { Grammar } from "../../syntax/grammar.ts";
import { C_COMMENTS, type Declaration, type PatternRules, QUALIFIED_CALL, type Syntax } from "../../syntax/syntax.ts";
import { kindOf } from "../../syntax/tree.ts";

const KINDS: Record<string, string> = {
  class_declaration: "class",
  interface_declaration: "interface",
  enum_declaration: "enum",
  record_declaration: "record",
  annotation_type_declaration: "annotation",
  method_declaration: "method",
  annotation_type_element_declaration: "method",
  constructor_declaration: "constructor",
  compact_constructor_declaration: "constructor",
  enum_constant: "constant",
  variable_declarator: "field",
};
const FIELD = /^(?:field|constant)_declaration$/;
const TEST_ANNOTATION = /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b/;

const PATTERNS: PatternRules = {
  prefersContexts: true,
  contextsFor: () => [
    {
      before: "class C { Object o = ",
      after: "; }",
      kinds: /_expression$|^method_(?:invocation|reference)$|^field_access$/,
    },
    { before: "class C { {\n", after: "\n} }", kinds: /_statement$|^local_variable_declaration$/ },
    { before: "class C { {\n", after: ";\n} }", kinds: /_statement$|^local_variable_declaration$/ },
    { before: "enum C { ;\n", after: "\n}", kinds: /^(?:method|constructor|field)_declaration$/ },
    { before: "class C { { try {} ", after: " } }", kinds: ["catch_clause", "finally_clause"] },
    { before: "", after: " class C {}", kinds: ["annotation", "marker_annotation"] },
  ],
  accidentalKinds: [],
  nearMisses: [QUALIFIED_CALL],
};

export function javaSyntax(grammar: Grammar): Syntax {
  return {
    grammar,
    declarations: {
      kinds: Object.keys(KINDS),
      describe: describeDeclaration,
      wraps: (parent, child) => FIELD.test(kindOf(parent)) && kindOf(child) === "variable_declarator",
      sharesStatement: (node) =>
        kindOf(node) === "variable_declarator" && (node.parent()?.fieldChildren("declarator").length ?? 0) > 1,
      // Annotations are children of their declaration.
      attributeKinds: [],
      commentKinds: ["line_comment", "block_comment"],
      ...C_COMMENTS,
    },
    patterns: PATTERNS,
  };
}

/** The text of a declaration's annotations and modifiers. */
export function modifiersOf(declaration: SgNode | null | undefined): string {
  const first = declaration?.child(0);
  return kindOf(first) === "modifiers" ? (first?.text() ?? "") : "";
}

function describeDeclaration(node: SgNode): Declaration | undefined {
  const kind = KINDS[kindOf(node)] ?? "";
  const name = node.field("name")?.text();
  if (!name || (kind === "field" && !FIELD.test(kindOf(node.parent())))) return undefined;
  if (kind === "method" && TEST_ANNOTATION.test(modifiersOf(node))) return { name, kind: "test" };
  return { name, kind, parameters: node.field("parameters"), isSecondary: kind === "constructor" };
}
