import { dirname } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import type { TokenRules } from "../../bindings/bindings.ts";
import type { Facts } from "../../bindings/token.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { around, isIn, nearest, outermost, startOf } from "../../syntax/nodes.ts";
import { kindOf } from "../../syntax/tree.ts";
import { modifiersOf } from "./syntax.ts";

const BODY = /^(?:(?:method|\w*constructor|field)_declaration|static_initializer|block|enum_constant)$/;
const TYPE = /^(?:class|interface|enum|record|annotation_type)_declaration$/;
const LOCAL = /^(?:variable_declarator|\w*formal_parameter|enhanced_for_statement|resource|instanceof_expression)$/;
const LOCAL_SCOPE = /^(?:block|switch_block|\w*for_statement|catch_clause|lambda_expression|try\w+|\w+_declaration)$/;
const IMPLICIT = /^(?:main|serialVersionUID|serialPersistentFields|(?:read|write)Object|readResolve|writeReplace)$/;
const LOOKS_UP =
  /^(?:get(?:Declared)?(?:Method|Field)|find(?:Virtual|Static|Getter|Setter|VarHandle)|newUpdater|valueOf|forName|(?:get|set)Field|invokeMethod)$/;

export function javaTokenRules(grammar: Grammar): TokenRules {
  return {
    grammar,
    nameKinds: ["identifier", "type_identifier"],
    textKinds: ["line_comment", "block_comment", "string_fragment", "multiline_string_fragment"],
    callKinds: ["method_invocation", "object_creation_expression"],
    describerFor: (_root, path) => ({
      name: (node) => [{ body: startOf(outermost(node, BODY)), ...describeName(node, path) }],
      text: (node, name, offset) => [describeText(node, name, offset)],
    }),
  };
}

function describeName(node: SgNode, path: string): Facts {
  const parent = node.parent() as SgNode;
  const kind = kindOf(parent);
  const isName = isIn("name", node);
  if (nearest(node, /^package_declaration$/))
    return { role: "variable", isExposed: true, convention: "a package is named for its folder; use move" };
  if (isName && TYPE.test(kind)) return typeFacts(parent, path);
  // The server takes a constructor for a thing of its own.
  if (isName && kind.endsWith("constructor_declaration"))
    return { role: "variable", isExposed: true, space: typeFacts(nearest(parent, TYPE) ?? parent, path).space };

  const convention = IMPLICIT.test(node.text()) ? "Java itself uses a member of this name" : undefined;
  if (isName && /^(?:method|annotation_type_element)_declaration$/.test(kind)) return methodFacts(parent, convention);
  const holder = parent.parent();
  if (isName && kind === "enum_constant") return { role: "key", scope: startOf(holder) };
  const isField =
    /^(?:field|constant)_declaration$/.test(kindOf(holder)) || kindOf(holder?.parent()) === "record_declaration";
  if (isName && isField) return { role: "key", scope: startOf(holder?.parent()), convention };
  return variableFacts(node, kind);
}

function methodFacts(method: SgNode, convention: string | undefined): Facts {
  const modifiers = modifiersOf(method);
  return {
    role: "key",
    scope: startOf(method.parent()),
    isMethod: true,
    overrides: modifiers.includes("@Override"),
    convention: /\bnative\b/.test(modifiers) ? "it is linked by its name" : convention,
  };
}

/** `kind` is that of the node's parent. */
function variableFacts(node: SgNode, kind: string): Facts {
  const isLambdaParameter =
    kind === "inferred_parameters" || (kind === "lambda_expression" && isIn("parameters", node));
  if (!(isIn("name", node) && LOCAL.test(kind)) && !isLambdaParameter) return { role: "variable", mayBeMember: true };
  const scope = node
    .ancestors()
    .find((one) => LOCAL_SCOPE.test(kindOf(one)) && kindOf(one) !== "local_variable_declaration");
  const isBodyOfMethod = kindOf(scope?.parent()) === "method_declaration";
  return { role: "variable", scope: startOf(isBodyOfMethod ? scope?.parent() : scope), isLocal: true };
}

function typeFacts(declaration: SgNode, path: string): Facts {
  const outer = declaration.parent();
  const space = kindOf(outer) === "program" ? dirname(path) : `${path}:${startOf(outer)}`;
  return { role: "variable", isExposed: true, scope: startOf(outer), space };
}

function describeText(node: SgNode, name: string, offset: number): Facts {
  if (kindOf(node).endsWith("comment")) return { role: "comment" };
  const { before, after } = around(node, name, offset);
  const isWhole = /^(?:[\w.$]+[.#$])?$/.test(before) && /^(?:[#$]\w+)?$/.test(after);
  const user = nearest(node, /^(?:annotation|method_invocation)$/);
  const isLookedUp =
    kindOf(user) === "annotation"
      ? /Source|Provider|Parameters|Mapping|Named/.test(user?.field("name")?.text() ?? "")
      : LOOKS_UP.test(user?.field("name")?.text() ?? "");
  return { role: "string", reflects: isWhole && isLookedUp ? "member" : undefined };
}
