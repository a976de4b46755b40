import type { SgNode } from "@ast-grep/napi";
import type { Declaration } from "../../syntax/syntax.ts";
import { kindOf } from "../../syntax/tree.ts";
import { describeTest } from "./test-titles.ts";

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
const BY_VALUE = ["variable_declarator", "pair", "assignment_expression", "export_statement", "call_expression"];
const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);

const SHARED_KINDS = [...Object.keys(SCRIPT), ...BY_VALUE];
export const UNTYPED_KINDS = [...SHARED_KINDS, "field_definition"];
export const TYPED_KINDS = [...SHARED_KINDS, ...Object.keys(TYPED), "public_field_definition", "property_signature"];

const EXPORTS = /^(?:module\.)?exports(?:\.|$)/;
/** From this many lines, an object's plain keys are entries too. */
const LARGE_OBJECT_LINES = 50;

export function describeDeclaration(node: SgNode): Declaration | undefined {
  const type = kindOf(node);
  if (type === "call_expression") return describeTest(node);
  if (type === "assignment_expression") return describeAssignment(node);
  const nameNode = node.field("name") ?? node.field("property") ?? node.field("key");
  const name = nameNode?.text().replace(/^["'](.*)["']$/, "$1") ?? "default";
  const kind = SCRIPT[type] ?? TYPED[type];
  if (type === "method_signature" && !isNamedMember(node)) return undefined;
  if (kind) return { name, kind, parameters: node.field("parameters"), isOverload: type.endsWith("_signature") };
  return kindOf(nameNode).endsWith("_pattern") ? undefined : (describeByValue(node, name) ?? describeData(node, name));
}

/** A name that is given a function or a class. */
function describeByValue(node: SgNode, name: string): Declaration | undefined {
  const type = kindOf(node);
  const isMember = type === "pair" || type.endsWith("field_definition");
  const value = node.field("value");
  if (value && FUNCTIONS.has(kindOf(value))) {
    const ownName = type === "export_statement" ? value.field("name")?.text() : undefined;
    return { name: ownName ?? name, kind: isMember ? "method" : "function", parameters: value.field("parameters") };
  }
  return kindOf(value) === "class" ? { name, kind: "class" } : undefined;
}

function describeData(node: SgNode, name: string): Declaration | undefined {
  const type = kindOf(node);
  const value = node.field("value");
  if (type.endsWith("field_definition")) return { name, kind: "field" };
  if (type === "property_signature") return isNamedMember(node) ? { name, kind: "property" } : undefined;
  if (type === "pair") return isInLargeObject(node) ? { name, kind: "property" } : undefined;
  if (type === "export_statement")
    return value && kindOf(value) !== "identifier" ? { name, kind: "export" } : undefined;
  const statement = node.parent();
  if (type !== "variable_declarator" || !statement || !isModuleLevel(statement)) return undefined;
  return { name, kind: statement.child(0)?.text() ?? "var" };
}

/** `a.b = function`, also through a chain such as `a.b = a.c = function`, or a wrapper such as `once(function)`. */
function describeAssignment(node: SgNode): Declaration | undefined {
  const target = node.field("left");
  if (!target || kindOf(target).endsWith("_pattern")) return undefined;
  const written = target.text();
  const path = written.replace(EXPORTS, "").replace(/^this\.|\.prototype(?=\.|$)/g, "") || written;
  const owners = /^[\p{ID_Continue}$.#]+$/u.test(path) && path !== "module.exports" ? path.split(".") : [path];
  const name = owners.pop() ?? path;
  const value = finalValue(node);
  const callable = functionIn(value);
  const kind = owners.length > 0 || written.startsWith("this.") ? "method" : "function";
  if (callable) return { name, owners, kind, parameters: callable.field("parameters") };
  if (kindOf(value) === "class") return { name, owners, kind: "class" };
  const isPrototype = written.endsWith(".prototype") && kindOf(value) === "object";
  return isPrototype ? { name, owners, kind: "prototype", isSecondary: true } : undefined;
}

function finalValue(assignment: SgNode): SgNode | null {
  const value = assignment.field("right");
  return value && kindOf(value) === "assignment_expression" ? finalValue(value) : value;
}

function functionIn(value: SgNode | null): SgNode | undefined {
  if (value && FUNCTIONS.has(kindOf(value))) return value;
  // Inside a function, `a.b = list.map(() => …)` is far more common than a wrapped method.
  const statement = value?.ancestors().find((ancestor) => kindOf(ancestor) === "expression_statement");
  if (kindOf(value) !== "call_expression" || kindOf(statement?.parent()) !== "program") return undefined;
  const first = value?.field("arguments")?.namedChildren()[0];
  return kindOf(first) === "function_expression" ? first : undefined;
}

/** Whether a key belongs to a large object that is itself declared at the top of the module, or is such a key. */
function isInLargeObject(pair: SgNode): boolean {
  const object = pair.parent();
  if (!object || object.range().end.line - object.range().start.line < LARGE_OBJECT_LINES) return false;
  const holder = object.ancestors().find((ancestor) => !/^(?:as|satisfies)_expression$/.test(kindOf(ancestor)));
  if (holder && kindOf(holder) === "pair") return isInLargeObject(holder);
  return object.ancestors().every((ancestor) => !/^(?:statement_block|array|class_body)$/.test(kindOf(ancestor)));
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
