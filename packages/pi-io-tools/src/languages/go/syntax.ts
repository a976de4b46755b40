import type { SgNode } from "@ast-grep/napi";
import type { Grammar } from "../../syntax/grammar.ts";
import { C_COMMENTS, type Declaration, type PatternRules, QUALIFIED_CALL, type Syntax } from "../../syntax/syntax.ts";
import { kindOf } from "../../syntax/tree.ts";

const TYPE_KINDS: Record<string, string> = { struct_type: "struct", interface_type: "interface" };
const TEST_FUNCTION = /^(?:Test|Benchmark|Fuzz)(?![a-z])/;
/** Valid, and unknown to the grammar: generic aliases, `new` of a value, and an empty statement. */
const UNKNOWN_SYNTAX = /^\s*(?:type\s+)?\w+\[.*\]\s*=|\bnew\(|(?:^|[;{])\s*;/;

const EMPTY_STATEMENT = /^([ \t]*);/gm;

const PATTERNS: PatternRules = {
  prefersContexts: true,
  contextsFor: () => [
    { before: "var _ = ", after: "\n", kinds: /_expression$|^composite_literal$|^func_literal$/ },
    { before: "func _() {\n", after: "\n}", kinds: /_statement$|^(?:short_var|var|const)_declaration$/ },
    { before: "func _() { switch {\n", after: "\n} }", kinds: ["expression_case", "default_case"] },
    { before: "type _ struct {\n", after: "\n}", kinds: ["field_declaration"] },
    { before: "type _ interface {\n", after: "\n}", kinds: ["method_elem"] },
  ],
  accidentalKinds: [],
  nearMisses: [
    { reason: "a result", vary: (pattern) => pattern.replace(/^(func\b.*\))\s*\{/s, "$1 $$_ {") },
    {
      reason: "a receiver",
      vary: (pattern) => pattern.replace(/^func (?!\()/, "func ($$$$$$) "),
      combinesWith: "a result",
    },
    QUALIFIED_CALL,
  ],
};

export function goSyntax(grammar: Grammar): Syntax {
  return {
    grammar,
    declarations: {
      kinds: [
        "function_declaration",
        "method_declaration",
        "method_elem",
        "type_spec",
        "type_alias",
        "const_spec",
        "var_spec",
        "field_declaration",
        "call_expression",
      ],
      describe: describeDeclaration,
      // A group in brackets belongs to none of its members.
      wraps: (parent, child) =>
        /^(?:type|const|var)_declaration$/.test(kindOf(parent)) && parent.child(1)?.id() === child.id(),
      sharesStatement: (node) => node.fieldChildren("name").length > 1,
      attributeKinds: [],
      commentKinds: ["comment"],
      ...C_COMMENTS,
    },
    isKnownGap: (line) => UNKNOWN_SYNTAX.test(line),
    withoutGaps: (text) => text.replace(EMPTY_STATEMENT, "$1 "),
    patterns: PATTERNS,
  };
}

/** The name of the type that a method is declared for. */
export function receiverOf(method: SgNode): SgNode | undefined {
  return method.field("receiver")?.find({ rule: { kind: "type_identifier" } }) ?? undefined;
}

// fallow-ignore-next-line complexity -- A flat list: one guard for each kind of node.
function describeDeclaration(node: SgNode): Declaration | undefined {
  const type = kindOf(node);
  if (type === "call_expression") return describeSubtest(node);
  const name = node.field("name")?.text();
  if (!name) return undefined;
  const parameters = node.field("parameters");
  if (type === "method_declaration")
    return { name, owners: [receiverOf(node)?.text() ?? "_"], kind: "method", parameters };
  if (type === "function_declaration") {
    const isTest = TEST_FUNCTION.test(name) && parameters?.text().includes("testing.");
    return isTest ? { name, kind: "test" } : { name, kind: "function", parameters };
  }
  const around = node.ancestors().map(kindOf);
  if (around.includes("block") || around.includes("parameter_list") || name === "_") return undefined;
  if (type === "const_spec" || type === "var_spec") return { name, kind: type.slice(0, -"_spec".length) };
  if (type.startsWith("type_")) return { name, kind: TYPE_KINDS[kindOf(node.field("type"))] ?? "type" };
  return around.includes("type_spec")
    ? { name, kind: type === "method_elem" ? "method" : "field", parameters }
    : undefined;
}

function describeSubtest(call: SgNode): Declaration | undefined {
  if (call.field("function")?.field("field")?.text() !== "Run") return undefined;
  const [title, body] = call.field("arguments")?.namedChildren() ?? [];
  const isSubtest = kindOf(title).endsWith("string_literal") && body?.field("parameters")?.text().includes("testing.");
  return title && isSubtest ? { name: title.text().slice(1, -1), kind: "test", isSecondary: true } : undefined;
}
