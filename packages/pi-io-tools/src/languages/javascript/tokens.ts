import type { SgNode } from "@ast-grep/napi";
import type { TokenRules } from "../../bindings/bindings.ts";
import type { Facts } from "../../bindings/token.ts";
import { isField, kindOf } from "../../syntax/tree.ts";
import type { Language } from "../language.ts";

const TEXT_KINDS = ["comment", "hash_bang_line", "string_fragment", "regex_pattern"];
const NAME_KINDS = [
  "identifier",
  "property_identifier",
  "private_property_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
  "statement_identifier",
];

const FUNCTIONS = /function|^method_|_signature$|^constructor_type$/;
const BLOCKS = /^(?:program|statement_block|for_statement|for_in_statement|catch_clause|switch_body)$/;
const NAMED_DECLARATIONS = /^variable_declarator$|_declaration$|^function_signature$/;
const PLAIN_USES = /^(?:arguments|(?:call|new|member|binary)_expression)$/;
const BINDING_LISTS = /^(?:formal_parameters|array_pattern|rest_pattern)$/;
const KEY_HOLDERS =
  /^(?:pair|method_definition|enum_body|enum_assignment|jsx_attribute)$|_signature$|field_definition$/;
const REFLECTIVE_CALL =
  /(?:^|\.)(?:spyOn|stub|spy|method|hasOwn|hasOwnProperty(?:\.call)?|defineProperty|getOwnPropertyDescriptor|Reflect\.\w+)$/;
const IMPLICIT_MEMBERS = new Set(
  `constructor toString valueOf toJSON then handleEvent
  connectedCallback disconnectedCallback adoptedCallback attributeChangedCallback`.split(/\s+/),
);

export function tokenRulesFor({ id, grammar }: Language): TokenRules {
  return {
    grammar,
    nameKinds: id === "javascript" ? NAME_KINDS : [...NAME_KINDS, "type_identifier"],
    textKinds: id === "typescript" ? TEXT_KINDS : [...TEXT_KINDS, "jsx_text"],
    callKinds: ["call_expression", "new_expression"],
    describerFor(root) {
      const isModule = isEsModule(root);
      return { name: (node) => describeName(node, isModule), text: describeText };
    },
  };
}

function describeText(node: SgNode, name: string): Facts[] {
  if (kindOf(node) === "comment") return [{ role: "comment" }];
  const literal = kindOf(node) === "string_fragment" ? node.parent() : null;
  if (literal && isModuleSpecifier(literal)) return [];
  const isWhole = literal?.children().length === 3 && node.text() === name;
  return [isWhole ? describeString(literal) : { role: "string" }];
}

function describeName(node: SgNode, isModule: boolean): Facts[] {
  const kind = kindOf(node);
  const parent = node.parent();
  const parentKind = kindOf(parent);
  // Most tokens are plain uses, and each step up the tree is a call into the parser.
  if (!parent || (kind === "identifier" && PLAIN_USES.test(parentKind))) return [{ role: "variable" }];
  if (kind === "shorthand_property_identifier") {
    if (isCommonJsExports(parent)) return [{ role: "export", scope: startOf(parent) }];
    return [
      { ...keyFacts(node, parent), half: "key" },
      { role: "variable", half: "value" },
    ];
  }
  if (kind === "shorthand_property_identifier_pattern") {
    if (isRequirePattern(parent)) return [{ role: "import", scope: scopeOf(node) }];
    return [
      { ...patternKeyFacts(parent), half: "key" },
      { ...bindingFacts(node, isModule), half: "value" },
    ];
  }
  const crossing = importOrExportFacts(node, parent);
  if (crossing) return [crossing];
  return [kind.endsWith("property_identifier") ? propertyFacts(node, parent) : variableFacts(node, parent, isModule)];
}

function importOrExportFacts(node: SgNode, parent: SgNode): Facts | undefined {
  switch (kindOf(parent)) {
    case "import_specifier": {
      const alias = parent.field("alias");
      if (!alias) return { role: "import", scope: scopeOf(node) };
      return alias.id() === node.id() ? { role: "alias", scope: scopeOf(node) } : { role: "import" };
    }
    case "import_clause":
      return { role: "import", scope: scopeOf(node) };
    case "namespace_import":
    case "import_require_clause":
      return { role: "alias", scope: scopeOf(node) };
    case "export_specifier":
    case "namespace_export": {
      const isReexported = isField(parent, "name", node) && parent.parent()?.parent()?.field("source");
      return { role: isReexported ? "import" : "export" };
    }
    default:
      return undefined;
  }
}

function propertyFacts(node: SgNode, parent: SgNode): Facts {
  const kind = kindOf(parent);
  if (KEY_HOLDERS.test(kind)) return keyFacts(node, kind === "enum_body" ? parent : parent.parent());
  return kind === "pair_pattern" ? patternKeyFacts(parent) : memberFacts(parent);
}

function variableFacts(node: SgNode, parent: SgNode, isModule: boolean): Facts {
  const kind = kindOf(parent);
  if (kind.startsWith("nested_") && parent.child(0)?.id() !== node.id()) return { role: "member" };
  const isParameterProperty =
    kind.endsWith("_parameter") &&
    isField(parent, "pattern", node) &&
    parent.children().some((child) => /^(?:accessibility_modifier|readonly)$/.test(kindOf(child)));
  if (isParameterProperty) return { role: "key", isOptional: kind === "optional_parameter" };
  const twinAt = memberNamedLike(node, parent);
  if (twinAt !== undefined) return { role: "variable", twinAt };
  if (isBinding(node, parent)) return bindingFacts(node, isModule);
  return { role: "variable", isExposed: isExposed(node, isModule) };
}

function memberFacts(access: SgNode): Facts {
  const outer = access.parent();
  const isAssigned = kindOf(outer) === "assignment_expression" && isField(outer, "left", access);
  return {
    role: "member",
    isCalled: /^(?:call|new)_expression$/.test(kindOf(outer)),
    isAttached: isAssigned && isAttachment(access),
  };
}

/** The server follows CommonJS exports and the fields of classes, but little else that is assigned to an object. */
function isAttachment(target: SgNode): boolean {
  const owner = target.field("object")?.text() ?? "";
  if (/^(?:module(?:\.exports)?|exports)$/.test(owner)) return false;
  return owner !== "this" || target.ancestors().every((ancestor) => kindOf(ancestor) !== "class_body");
}

/** Whether an object literal becomes a prototype, or is copied onto one. */
function isPrototypeLiteral(object: SgNode | null): boolean {
  const parent = object?.parent();
  const target = kindOf(parent) === "arguments" ? parent?.namedChildren()[0] : parent?.field("left");
  return target?.text().endsWith(".prototype") ?? false;
}

/** Describes a string that consists of the name alone. */
function describeString(literal: SgNode): Facts {
  const parent = literal.parent();
  const kind = kindOf(parent);
  if (parent && KEY_HOLDERS.test(kind) && (isField(parent, "key", literal) || isField(parent, "name", literal))) {
    return keyFacts(literal, parent.parent());
  }
  if (kind === "subscript_expression" || kind === "pair_pattern") return { role: "member" };
  const isLookedUp =
    kind === "computed_property_name" ||
    (kind === "binary_expression" && parent?.field("operator")?.text() === "in") ||
    (kind === "arguments" && REFLECTIVE_CALL.test(parent?.parent()?.field("function")?.text() ?? ""));
  return { role: "string", reflects: isLookedUp ? "member" : undefined };
}

/** A file's path is no mention of a binding, and renaming strings must leave it alone. */
function isModuleSpecifier(literal: SgNode): boolean {
  const parent = literal.parent();
  const callee = kindOf(parent) === "arguments" ? parent?.parent()?.field("function")?.text() : undefined;
  return isField(parent, "source", literal) || /^(?:require|import|(?:vi|jest)\.mock)$/.test(callee ?? "");
}

function isEsModule(root: SgNode): boolean {
  return root.children().some((child) => /^(?:import|export)_statement$/.test(kindOf(child)));
}

function keyFacts(node: SgNode, container: SgNode | null): Facts {
  const isLiteralKey = kindOf(container) === "object";
  // The factory of a module mock stands in for that module's exports.
  const isMocked =
    isLiteralKey &&
    node
      .ancestors()
      .some(
        (ancestor) =>
          kindOf(ancestor) === "call_expression" &&
          /^(?:vi|jest)\.\w*[mM]ock/.test(ancestor.field("function")?.text() ?? ""),
      );
  return {
    role: "key",
    scope: container ? startOf(container) : undefined,
    isLiteralKey,
    isMethod: kindOf(node.parent()).startsWith("method_"),
    isAttached: isLiteralKey && isPrototypeLiteral(container),
    isOptional: kindOf(node.next()) === "?",
    reflects: isMocked ? "member" : undefined,
    convention: IMPLICIT_MEMBERS.has(node.text()) ? "the language itself calls a member of this name" : undefined,
  };
}

function patternKeyFacts(parent: SgNode): Facts {
  const pattern = kindOf(parent) === "object_pattern" ? parent : parent.parent();
  const [assignment, brackets, statement] = pattern?.ancestors() ?? [];
  const isAssigned =
    [assignment, brackets, statement].map(kindOf).join() ===
    "assignment_expression,parenthesized_expression,expression_statement";
  return { role: "member", isPatternKey: true, probeAt: isAssigned ? brackets?.range().end.index : undefined };
}

function memberNamedLike(name: SgNode, value: SgNode): number | undefined {
  if (!/^(?:function_expression|generator_function|class)$/.test(kindOf(value))) return undefined;
  const holder = value.parent();
  const member = holder?.field("key") ?? holder?.field("left")?.field("property");
  return member?.text() === name.text() && isField(value, "name", name) ? startOf(member) : undefined;
}

function bindingFacts(node: SgNode, isModule: boolean): Facts {
  // It names a whole module, in this file alone.
  if (node.parent()?.field("value")?.field("function")?.text() === "require")
    return { role: "variable", scope: scopeOf(node), namesModule: true };
  return {
    role: "variable",
    scope: scopeOf(node),
    isExposed: isExposed(node, isModule),
    twinAt: requiredMember(node),
  };
}

function requiredMember(name: SgNode): number | undefined {
  const value = name.parent()?.field("value");
  const member = value?.field("property");
  const isRequired = value?.field("object")?.field("function")?.text() === "require";
  return isRequired && member?.text() === name.text() ? startOf(member) : undefined;
}

function isBinding(node: SgNode, parent: SgNode): boolean {
  const kind = kindOf(parent);
  if (NAMED_DECLARATIONS.test(kind)) return isField(parent, "name", node);
  if (kind.endsWith("_parameter")) return isField(parent, "pattern", node);
  return (
    BINDING_LISTS.test(kind) ||
    (kind === "pair_pattern" && isField(parent, "value", node)) ||
    (kind === "assignment_pattern" && isField(parent, "left", node))
  );
}

// A function's parameters and its body are one scope, and its own name lies outside it.
function scopeOf(node: SgNode): number | undefined {
  const isOwnName = (ancestor: SgNode): boolean => FUNCTIONS.test(kindOf(ancestor)) && isField(ancestor, "name", node);
  const scope = node
    .ancestors()
    .find((ancestor) => !isOwnName(ancestor) && (BLOCKS.test(kindOf(ancestor)) || FUNCTIONS.test(kindOf(ancestor))));
  if (!scope || kindOf(scope) === "program") return -1;
  const owner = scope.parent();
  return startOf(owner && kindOf(scope) === "statement_block" && FUNCTIONS.test(kindOf(owner)) ? owner : scope);
}

function isExposed(node: SgNode, isModule: boolean): boolean {
  let child = node;
  for (const ancestor of node.ancestors()) {
    const kind = kindOf(ancestor);
    if (kind === "export_statement" || kind === "ambient_declaration") return true;
    if (kind === "formal_parameters" || kind === "type_parameters") return false;
    const isBody = kind === "arrow_function" || (FUNCTIONS.test(kind) && kindOf(child) === "statement_block");
    if (isBody) return false;
    child = ancestor;
  }
  return !isModule;
}

function isCommonJsExports(object: SgNode): boolean {
  const assignment = object.parent();
  return kindOf(assignment) === "assignment_expression" && assignment?.field("left")?.text() === "module.exports";
}

function isRequirePattern(parent: SgNode): boolean {
  const pattern = kindOf(parent) === "object_pattern" ? parent : parent.parent();
  const value = pattern?.parent()?.field("value");
  return kindOf(value) === "call_expression" && value?.field("function")?.text() === "require";
}

function startOf(node: SgNode): number {
  return node.range().start.index;
}
