import type { SgNode } from "@ast-grep/napi";
import type { TokenRules } from "../../bindings/bindings.ts";
import type { Facts } from "../../bindings/token.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { isField, kindOf } from "../../syntax/tree.ts";
import { scopeOf } from "./syntax.ts";

const PARAMETER_WRAPPERS = /^(?:typed_|default_|typed_default_)parameter$|_splat_pattern$/;
const TARGET_LISTS = /^(?:pattern_list|tuple_pattern|list_pattern|list_splat_pattern)$/;
const REFLECTIVE_CALL =
  /(?:^|\.)(?:(?:get|set|has|del)attr|__(?:get|set)attr__|attrgetter|methodcaller|patch(?:\.object)?|import_string)$/;
const NAME_LISTS = /^(?:__all__|__slots__|__match_args__|_fields_)$/;
const NAMESPACES = /(?:__dict__|\b(?:globals|locals|vars)\(.*\))(?:\.\w+)?$/;

export function tokenRulesFor(grammar: Grammar): TokenRules {
  return {
    grammar,
    nameKinds: ["identifier"],
    textKinds: ["comment", "string_content"],
    callKinds: ["call"],
    describerFor: () => ({ name: (node) => [describeName(node)], text: (node) => [describeText(node)] }),
  };
}

function describeText(node: SgNode): Facts {
  if (kindOf(node) === "comment") return { role: "comment" };
  const literal = node.parent();
  return literal && /^[\w.:]+$/.test(node.text()) ? describeString(literal) : { role: "string" };
}

function describeName(node: SgNode): Facts {
  const parent = node.parent();
  const kind = kindOf(parent);
  if (!parent) return { role: "variable" };
  if (kind === "keyword_argument" && isField(parent, "name", node)) return { role: "keyword" };
  if (kind === "keyword_pattern" && parent.child(0)?.id() === node.id()) return { role: "member" };
  if (kind === "attribute" && isField(parent, "attribute", node)) return attributeFacts(node, parent);
  const callable = functionOfParameter(node);
  if (callable) return parameterFacts(callable);
  return scopedFacts(node, parent);
}

function isBoundByImport(name: SgNode): boolean {
  const statement = name.parent();
  return !/^(?:aliased|relative)_import$/.test(kindOf(statement)) && !isField(statement, "module_name", name);
}

/** A name that is looked up, or bound, in the scope around it. */
function scopedFacts(node: SgNode, parent: SgNode): Facts {
  const kind = kindOf(parent);
  const isDefinition = /^(?:function|class)_definition$/.test(kind) && isField(parent, "name", node);
  const holder = scopeOf(isDefinition ? parent : node);
  const scope = holder?.range().start.index ?? -1;
  const isExposed = !holder || kind === "global_statement";
  if (kind === "aliased_import") return { role: "alias", scope, isExposed };
  if (kind === "dotted_name" && node.ancestors().some((ancestor) => kindOf(ancestor).includes("import")))
    return { role: "import", scope: isBoundByImport(parent) ? scope : undefined };
  if (kind === "dotted_name" && parent.child(0)?.id() !== node.id()) return { role: "member" };
  if (!isDefinition && !isAssigned(node)) return { role: "variable", isExposed };
  const convention = conventionOf(node.text(), parent) ?? localsConvention(holder);
  if (kindOf(holder) !== "class_definition") return { role: "variable", scope, isExposed, convention };
  return {
    role: "key",
    scope,
    convention,
    slot: { owner: nameOffset(holder), member: node.text(), isParameter: false },
  };
}

/** Describes a string that is the name, or a dotted path that ends in it. */
function describeString(literal: SgNode): Facts {
  const parent = literal.parent();
  const kind = kindOf(parent);
  const callee = kind === "argument_list" ? (parent?.parent()?.field("function")?.text() ?? "") : "";
  const target =
    literal
      .ancestors()
      .find((ancestor) => kindOf(ancestor).endsWith("assignment"))
      ?.field("left")
      ?.text() ?? "";
  const container = kind === "subscript" ? (parent?.field("value")?.text() ?? "") : callee;
  if (REFLECTIVE_CALL.test(callee) || NAME_LISTS.test(target) || NAMESPACES.test(container))
    return { role: "string", reflects: "member" };
  // A dictionary with this key may be unpacked into a call.
  const isKey =
    kind === "subscript" ||
    (kind === "pair" && isField(parent, "key", literal)) ||
    /\.(?:get|pop|setdefault)$/.test(callee);
  return { role: "string", reflects: isKey ? "parameter" : undefined };
}

function attributeFacts(node: SgNode, attribute: SgNode): Facts {
  const method = scopeOf(attribute);
  const owner = method && scopeOf(method);
  const receiver = method
    ?.field("parameters")
    ?.namedChildren()[0]
    ?.text()
    .replace(/\s*:.*/s, "");
  const isOwn =
    kindOf(owner) === "class_definition" && attribute.field("object")?.text() === receiver && isAssigned(attribute);
  return {
    role: "member",
    slot: isOwn ? { owner: nameOffset(owner), member: node.text(), isParameter: false } : undefined,
  };
}

function functionOfParameter(node: SgNode): SgNode | undefined {
  let child = node;
  for (const ancestor of node.ancestors()) {
    if (/^(?:lambda_)?parameters$/.test(kindOf(ancestor))) return ancestor.parent() ?? undefined;
    if (!PARAMETER_WRAPPERS.test(kindOf(ancestor)) || ancestor.namedChildren()[0]?.id() !== child.id())
      return undefined;
    child = ancestor;
  }
  return undefined;
}

function parameterFacts(callable: SgNode): Facts {
  const start = callable.range().start.index;
  const member = callable.field("name")?.text() ?? `lambda at ${start}`;
  const holder = scopeOf(callable);
  const owner = kindOf(holder) === "class_definition" ? nameOffset(holder) : undefined;
  const isInjected = member.startsWith("test") || isFixture(callable);
  const convention = isInjected ? "pytest fills this parameter by its name" : localsConvention(callable);
  return { role: "variable", scope: start, convention, slot: { owner, member, isParameter: true } };
}

function conventionOf(name: string, declaration: SgNode): string | undefined {
  if (/^__\w+__$/.test(name)) return "Python itself uses this name";
  return isFixture(declaration) ? "pytest finds this fixture by its name" : undefined;
}

function localsConvention(scope: SgNode | undefined): string | undefined {
  const usesLocals = kindOf(scope) === "function_definition" && /\b(?:locals|vars)\(\)/.test(scope?.text() ?? "");
  return usesLocals ? "its function passes locals() on" : undefined;
}

function isFixture(definition: SgNode): boolean {
  return definition.prevAll().some((sibling) => kindOf(sibling) === "decorator" && /\bfixture\b/.test(sibling.text()));
}

function isAssigned(node: SgNode): boolean {
  const parent = node.parent();
  if (parent && TARGET_LISTS.test(kindOf(parent))) return isAssigned(parent);
  return (
    kindOf(parent) === "as_pattern_target" ||
    (/^(?:assignment|for_statement)$/.test(kindOf(parent)) && isField(parent, "left", node))
  );
}

function nameOffset(definition: SgNode | undefined): number | undefined {
  return definition?.field("name")?.range().start.index;
}
