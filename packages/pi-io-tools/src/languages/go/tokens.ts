import { dirname } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import type { TokenRules } from "../../bindings/bindings.ts";
import type { Facts, Occurrence } from "../../bindings/token.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { around, isIn, nearest, outermost, startOf } from "../../syntax/nodes.ts";
import { kindOf } from "../../syntax/tree.ts";
import { isAssertedMethod, standardNamesIn } from "./standard-library.ts";
import { receiverOf } from "./syntax.ts";

const TOP_LEVEL = /_declaration$/;
const FUNCTION = /^(?:function_declaration|method_declaration|func_literal|function_type|method_elem)$/;
const SCOPE = /^(?:block|\w+_case|(?:if|for|\w+_switch)_statement|func\w+|method_\w+|type_spec)$/;
const NAMED = /^(?:function_declaration|type_alias|\w+_spec|\w*parameter_declaration)$/;
const EXAMPLE = /^func Example([^\W_]+)(?:_([A-Z][^\W_]*))?(?:_\w+)?\(\)/dgm;

export function goTokenRules(grammar: Grammar): TokenRules {
  return {
    grammar,
    nameKinds: ["identifier", "field_identifier", "type_identifier", "package_identifier", "label_name"],
    textKinds: ["comment", "interpreted_string_literal", "raw_string_literal"],
    callKinds: ["call_expression"],
    describerFor(_root, path, text) {
      const home = packageOf(text, path);
      const isForeign = standardNamesIn(text, path);
      return { name: (node) => [{ ...describeName(node, home), isForeign: isForeign(node) }], text: describeText };
    },
    inLongerNames: inExampleNames,
  };
}

function packageOf(text: string, path: string): string {
  return `${dirname(path)}:${/^package\s+(\S+)/m.exec(text)?.[1]}`;
}

/** `go test` fails if `ExampleBox_Open` names nothing. */
function inExampleNames(text: string, name: string, path: string): Occurrence[] {
  if (!path.endsWith("_test.go")) return [];
  const home = packageOf(text, path).replace(/_test$/, "");
  return [...text.matchAll(EXAMPLE)].flatMap(({ 1: first, 2: method, indices }): Occurrence[] => {
    if (first === name) return [{ offset: indices?.[1]?.[0] ?? 0, role: "string", space: home }];
    return method === name ? [{ offset: indices?.[2]?.[0] ?? 0, role: "string", space: `${home}.${first}` }] : [];
  });
}

// fallow-ignore-next-line complexity -- A flat list: one guard for each kind of node.
function describeName(node: SgNode, home: string): Facts {
  const parent = node.parent() as SgNode;
  const kind = kindOf(parent);
  const name = node.text();
  const body = startOf(outermost(node, TOP_LEVEL));
  const isName = isIn("name", node);
  if (kind === "package_clause")
    return { role: "variable", isExposed: true, convention: "a package is named for its folder; use move" };
  if (kind === "selector_expression" && isIn("field", node)) return { role: "member", body };
  if (kind === "qualified_type" && isName) return { role: "member", body };
  if (isName && /^(?:method_|field_)/.test(kind)) return { ...memberFacts(parent, name, home), body };
  if (kind === "import_spec") return { role: "variable", scope: -1 };
  if (!(isName && NAMED.test(kind)) && !isDefined(node)) {
    const isKey = kind === "literal_element" && kindOf(parent.next()) === ":";
    return { role: "variable", body, mayBeMember: isKey, canBeInferred: !isKey };
  }

  const scope = nearest(parent, SCOPE);
  if (!scope)
    return {
      role: "variable",
      scope: -1,
      space: name === "init" ? undefined : home,
      isExposed: true,
      convention: conventionOf(parent, name),
    };
  // A function's parameters and its body are one scope.
  const owner = kindOf(scope) === "block" && FUNCTION.test(kindOf(scope.parent())) ? scope.parent() : scope;
  return { role: "variable", scope: startOf(owner), body, isLocal: true };
}

function memberFacts(declaration: SgNode, name: string, home: string): Facts {
  if (kindOf(declaration) === "field_declaration") {
    const fields = declaration.parent();
    const isEncoded =
      /^\p{Lu}/u.test(name) && !declaration.field("tag") && /\b(?:json|ya?ml|xml|toml):"/.test(fields?.text() ?? "");
    const convention = isEncoded ? "its struct is encoded, and with no tag the field's name is its key" : undefined;
    return { role: "key", scope: startOf(fields), space: typeSpace(fields?.parent(), home), convention };
  }
  const convention = isAssertedMethod(declaration) ? "the standard library looks for a method of this name" : undefined;
  const receiver = receiverOf(declaration)?.text();
  if (receiver) return { role: "key", isMethod: true, space: `${home}.${receiver}`, convention };
  const type = declaration.parent();
  return { role: "key", isMethod: true, scope: startOf(type), space: typeSpace(type, home), convention };
}

/** Only a type at the top of a file can have a variant in another. */
function typeSpace(type: SgNode | null | undefined, home: string): string | undefined {
  const spec = type?.parent();
  return kindOf(spec) === "type_spec" && !nearest(spec, /^block$/)
    ? `${home}.${spec?.field("name")?.text()}`
    : undefined;
}

/** On the left of `:=`. */
function isDefined(node: SgNode): boolean {
  const list = node.parent();
  return kindOf(list) === "expression_list" && kindOf(list?.next()) === ":=";
}

function conventionOf(declaration: SgNode, name: string): string | undefined {
  if (kindOf(declaration) !== "function_declaration") return undefined;
  return /^(?:main|init|TestMain)$/.test(name) ? "Go itself calls a function of this name" : undefined;
}

function describeText(node: SgNode, name: string, offset: number): Facts[] {
  const parent = node.parent();
  if (kindOf(parent) === "import_spec") return [];
  const { before, after } = around(node, name, offset);
  if (kindOf(node) === "comment")
    return [
      { role: "comment", reflects: /^\/\/(?:go:linkname|go:generate|export)\s/.test(before) ? "member" : undefined },
    ];
  // A tag's first value is a key in some format. Later ones, as in `eqfield=Password`, may name a field.
  const isInTag =
    kindOf(parent) === "field_declaration" && !/\b(?:json|ya?ml|xml|toml|db|bson|form|protobuf):"[^"]*$/.test(before);
  const isInTemplate = /\{\{[^}]*\.$/.test(before);
  const isLookedUp = before.length + after.length === 2 && /ByName$/.test(parent?.prev()?.text() ?? "");
  return [{ role: "string", reflects: isInTag || isInTemplate || isLookedUp ? "member" : undefined }];
}
