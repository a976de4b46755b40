import type { SgNode } from "@ast-grep/napi";
import type { CodeLanguage } from "./languages.ts";
import { kindOf } from "./tree.ts";

export interface Declaration {
  name: string;
  kind: string;
  /** The node that holds the parameters, if it has any. */
  callable?: SgNode;
}

const SCRIPT: Record<string, string> = {
  function_declaration: "function",
  generator_function_declaration: "function",
  class_declaration: "class",
  method_definition: "method",
};
const TYPED: Record<string, string> = {
  function_signature: "function",
  abstract_class_declaration: "class",
  interface_declaration: "interface",
  type_alias_declaration: "type",
  enum_declaration: "enum",
  internal_module: "namespace",
  module: "module",
  method_signature: "method",
  abstract_method_signature: "method",
};
const BY_VALUE = ["variable_declarator", "pair", "assignment_expression", "export_statement"];
const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);

/** The kinds of node that may declare something. A grammar throws on a kind that it does not have. */
export function declarationKinds(language: CodeLanguage): string[] {
  if (language === "python") return ["function_definition", "class_definition", "assignment", "type_alias_statement"];
  const own =
    language === "javascript"
      ? ["field_definition"]
      : [...Object.keys(TYPED), "public_field_definition", "property_signature"];
  return [...Object.keys(SCRIPT), ...BY_VALUE, ...own];
}

/** Undefined for a node that does not belong in an outline, such as a function's local variable. */
export function describeDeclaration(language: CodeLanguage, node: SgNode): Declaration | undefined {
  return language === "python" ? describePython(node) : describeScript(node);
}

function describeScript(node: SgNode): Declaration | undefined {
  const type = kindOf(node);
  const nameNode = node.field("name") ?? node.field("property") ?? node.field("key") ?? node.field("left");
  const name =
    nameNode
      ?.text()
      .replace(/^["'](.*)["']$/, "$1")
      .replace(/^(?:module\.)?exports\.|\.prototype(?=\.)/, "") ?? "default";
  const kind = SCRIPT[type] ?? TYPED[type];
  if (kind) return type === "method_signature" && !isNamedMember(node) ? undefined : { name, kind, callable: node };
  if (kindOf(nameNode).endsWith("_pattern")) return undefined;
  const isMember = type === "pair" || type.endsWith("field_definition");
  const value = node.field("value") ?? node.field("right");
  if (value && FUNCTIONS.has(kindOf(value))) {
    const ownName = type === "export_statement" ? value.field("name")?.text() : undefined;
    return { name: ownName ?? name, kind: isMember ? "method" : "function", callable: value };
  }
  if (kindOf(value) === "class") return { name, kind: "class" };
  if (type.endsWith("field_definition")) return { name, kind: "field" };
  if (type === "property_signature") return isNamedMember(node) ? { name, kind: "property" } : undefined;
  if (type === "export_statement")
    return value && kindOf(value) !== "identifier" ? { name, kind: "export" } : undefined;
  const statement = node.parent();
  if (type !== "variable_declarator" || !statement || !isModuleLevel(statement)) return undefined;
  return { name, kind: statement.child(0)?.text() ?? "var" };
}

function isNamedMember(node: SgNode): boolean {
  const body = node.parent();
  return kindOf(body) !== "object_type" || kindOf(body?.parent()) === "type_alias_declaration";
}

function isModuleLevel(statement: SgNode): boolean {
  const parent = statement.parent();
  if (["program", "export_statement", "ambient_declaration"].includes(kindOf(parent))) return true;
  return ["internal_module", "module", "ambient_declaration"].includes(kindOf(parent?.parent()));
}

/** The function or class whose body a Python node stands in. */
export function pythonScopeOf(node: SgNode): SgNode | undefined {
  return node
    .ancestors()
    .find((ancestor) => ["function_definition", "class_definition", "lambda"].includes(kindOf(ancestor)));
}

function describePython(node: SgNode): Declaration | undefined {
  const type = kindOf(node);
  const scope = kindOf(pythonScopeOf(node));
  const nameNode = node.field("name") ?? node.field("left");
  const name = nameNode?.text() ?? "";
  if (type === "class_definition") return { name, kind: "class" };
  if (type === "function_definition")
    return { name, kind: scope === "class_definition" ? "method" : "function", callable: node };
  if (type === "type_alias_statement") return { name: name.replace(/\[.*/s, ""), kind: "type" };
  if (kindOf(nameNode) !== "identifier" || (scope && scope !== "class_definition")) return undefined;
  return { name, kind: scope ? "field" : "variable" };
}
