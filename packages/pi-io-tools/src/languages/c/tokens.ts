import type { SgNode } from "@ast-grep/napi";
import type { TokenRules } from "../../bindings/bindings.ts";
import type { Facts } from "../../bindings/token.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { around, isIn, nearest, outermost, startOf } from "../../syntax/nodes.ts";
import type { Outline, OutlineEntry } from "../../syntax/outline.ts";
import { kindOf } from "../../syntax/tree.ts";
import { TextDocument } from "../../text/document.ts";
import { lexemesOf } from "./lexemes.ts";
import { scanDeclarations } from "./outline.ts";

const NAME_KINDS = ["identifier", "field_identifier", "type_identifier", "statement_identifier"];
const TEXT_KINDS = ["comment", "string_content", "system_lib_string", "preproc_arg"];
const HOLDS_MEMBERS = /^(?:namespace|class|struct|union|enum)$/;
const IMPLICIT = /^(?:main|wmain|begin|end|what)$/;

/** The grammar often misreads a file's top level, so what is declared there is taken from the outline. */
export function cTokenRules(grammar: Grammar, isC: boolean): TokenRules {
  return {
    grammar,
    nameKinds: isC ? NAME_KINDS : [...NAME_KINDS, "namespace_identifier"],
    textKinds: isC ? TEXT_KINDS : [...TEXT_KINDS, "raw_string_content"],
    callKinds: ["call_expression", "new_expression"],
    describerFor(_root, path, text) {
      const document = new TextDocument(text);
      const file = { path, document, outline: scanDeclarations(document), isC };
      return { name: (node) => [describeName(node, file)], text: describeText };
    },
  };
}

interface File {
  path: string;
  document: TextDocument;
  outline: Outline;
  isC: boolean;
}

function describeName(node: SgNode, file: File): Facts {
  const { document, outline } = file;
  const offset = node.range().start.index;
  const line = document.lineAt(offset);
  const holders = outline.filter(({ first, last }) => first <= line && line <= last);
  const declared = holders.findLast(({ nameAt }) => nameAt === offset);
  if (declared) return declarationFacts(declared, holders, file);

  const parentKind = kindOf(node.parent());
  const body = holders.find(({ kind }) => !HOLDS_MEMBERS.test(kind))?.first;
  if (parentKind === "preproc_params") return { role: "variable", isLocal: true, body: -offset };
  if (/(?:\.|->)\s*$/.test(document.text.slice(Math.max(0, offset - 20), offset))) return { role: "member", body };
  if (body !== undefined && isLocalDeclaration(node)) {
    const block = nearest(node, /^(?:compound_statement|for_\w+|function_definition|parameter_list)$/);
    const isOutermost = kindOf(block) === "parameter_list" || kindOf(block?.parent()) === "function_definition";
    return {
      role: "variable",
      isLocal: true,
      body,
      scope: isOutermost ? -body - 1 : startOf(block),
      canBeInferred: true,
    };
  }
  if (parentKind === "enumerator" && isIn("name", node))
    return { role: "variable", isExposed: true, scope: -1, canBeInferred: true };
  const isQualified = kindOf(node.prev()) === "::";
  return { role: "variable", body, isExposed: true, mayBeMember: true, canBeInferred: !isQualified };
}

function declarationFacts(entry: OutlineEntry, holders: Outline, { path, document, isC }: File): Facts {
  const { kind, first, last } = entry;
  const name = entry.path.at(-1) ?? "";
  const convention =
    IMPLICIT.test(name) && /function|method|prototype/.test(kind)
      ? "the language itself calls a function of this name"
      : undefined;
  if (kind === "macro")
    return { role: "variable", isExposed: true, scope: -1, space: `macros of ${path}`, canBeInferred: true };
  const owner = holders.findLast((holder) => holder !== entry && HOLDS_MEMBERS.test(holder.kind));
  if (kind === "constructor" || name.startsWith("~")) return { role: "variable", isExposed: true };
  const text = document.slice({ first, last }).join("\n").split("{", 1)[0] ?? "";
  if (owner && owner.kind !== "namespace") return memberFacts(kind, text, owner.first, convention);
  // C++ can overload a name, so only in C are two declarations of it one thing.
  const space = isC && kind === "function" && !/\b(?:static|local)\b/i.test(text) ? "linked" : undefined;
  return {
    role: "variable",
    isExposed: true,
    mayBeMember: true,
    scope: entry.ownNames === 1 ? (owner?.first ?? -1) : undefined,
    space,
    convention,
    canBeInferred: true,
  };
}

function memberFacts(kind: string, head: string, scope: number, convention: string | undefined): Facts {
  const isMethod = /method|prototype/.test(kind);
  if (!isMethod && kind !== "field") return { role: "variable", isExposed: true };
  return { role: "key", scope, isMethod, overrides: /\)[^(]*\b(?:override|final)\b/.test(head), convention };
}

function isLocalDeclaration(node: SgNode): boolean {
  let child = node;
  while (
    kindOf(child.parent()).endsWith("_declarator") &&
    (isIn("declarator", child) || !child.parent()?.field("declarator"))
  )
    child = child.parent() as SgNode;
  const isParameter = kindOf(child.parent()).endsWith("parameter_declaration");
  const isInBlock =
    /^(?:declaration|for_range_loop)$/.test(kindOf(child.parent())) &&
    outermost(node, /^compound_statement$/) !== undefined;
  return (
    kindOf(node) === "identifier" &&
    isIn("declarator", child) &&
    (isParameter || (isInBlock && !/^extern\b/.test(child.parent()?.text() ?? "")))
  );
}

function describeText(node: SgNode, name: string, offset: number): Facts[] {
  const kind = kindOf(node);
  if (kind === "comment") return [{ role: "comment" }];
  if (kind === "preproc_arg") return [inMacroBody(node, name, offset)];
  if (kind === "system_lib_string" || nearest(node, /^preproc_include$/)) return [];
  const isLookedUp =
    node.text() === name &&
    /^(?:dlsym|GetProcAddress|alias|ifunc)$/.test(
      nearest(node, /^call_expression$/)
        ?.field("function")
        ?.text() ?? "",
    );
  return [{ role: "string", reflects: isLookedUp ? "member" : undefined }];
}

function inMacroBody(body: SgNode, name: string, offset: number): Facts {
  const at = offset - body.range().start.index;
  const { kind } = lexemesOf(body.text().replaceAll("#", " ")).find(({ end }) => end > at) ?? {};
  if (kind === "comment" || kind === "literal") return { role: kind === "comment" ? "comment" : "string" };
  const parameters = body.parent()?.field("parameters")?.namedChildren() ?? [];
  const parameter = parameters.find((one) => one.text() === name);
  if (parameter) return { role: "variable", isLocal: true, body: -parameter.range().start.index };
  const { before, after } = around(body, name, offset);
  const isPasted = /##\s*$/.test(before) || /^\s*##/.test(after);
  const role = /(?:\.|->)\s*$/.test(before) ? "member" : "variable";
  return { role, isInMacro: true, isExposed: true, mayBeMember: true, canBeInferred: !isPasted };
}
