import type { SgNode } from "@ast-grep/napi";
import type { Declaration } from "../../syntax/syntax.ts";
import { kindOf } from "../../syntax/tree.ts";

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

const SHARED_KINDS = [...Object.keys(SCRIPT), ...BY_VALUE];
export const UNTYPED_KINDS = [...SHARED_KINDS, "field_definition"];
export const TYPED_KINDS = [...SHARED_KINDS, ...Object.keys(TYPED), "public_field_definition", "property_signature"];

export function describeDeclaration(node: SgNode): Declaration | undefined {
  const type = kindOf(node);
  const nameNode = node.field("name") ?? node.field("property") ?? node.field("key") ?? node.field("left");
  const name =
    nameNode
      ?.text()
      .replace(/^["'](.*)["']$/, "$1")
      .replace(/^(?:module\.)?exports\.|\.prototype(?=\.)/, "") ?? "default";
  const kind = SCRIPT[type] ?? TYPED[type];
  if (type === "method_signature" && !isNamedMember(node)) return undefined;
  if (kind) return { name, kind, callable: node, isOverload: type.endsWith("_signature") };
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
