import { dirname } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import type { TokenRules } from "../../bindings/bindings.ts";
import type { Facts, Occurrence } from "../../bindings/token.ts";
import { findUp } from "../../files/find-up.ts";
import { textOnDisk } from "../../files/layout.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { around, isIn, nearest, outermost, startOf } from "../../syntax/nodes.ts";
import { kindOf } from "../../syntax/tree.ts";
import { crateNameIn } from "./modules.ts";
import { holderOf } from "./syntax.ts";

type PathTest = (path: SgNode | null) => boolean;

const BODY = /^(?:function_item|function_signature_item|const_item|static_item|macro_definition)$/;
const ITEM = /_item$|^(?:macro_definition|associated_type)$/;
const SCOPE = /^(?:block|declaration_list)$/;
const PATTERN = /_pattern$/;
const OWN_ROOTS = ["crate", "super", "self", "Self"];
const DERIVES_NAMES =
  /^#\[.*derive\(.*\b(?:Serialize|Deserialize|Parser|Args|Subcommand|ValueEnum|FromRow|EnumString)\b/s;

export function rustTokenRules(grammar: Grammar): TokenRules {
  return {
    grammar,
    nameKinds: ["identifier", "field_identifier", "type_identifier", "shorthand_field_identifier"],
    textKinds: ["line_comment", "block_comment", "string_content"],
    callKinds: ["call_expression", "macro_invocation"],
    inLongerNames: inFormatWidths,
    describerFor(_root, path, text) {
      const inExample = exampleTester(text);
      const isOwn = ownPathTester(path);
      return {
        name: (node) =>
          describeName(node, path, isOwn).map((facts) => ({ body: startOf(outermost(node, BODY)), ...facts })),
        text: (node, name, offset) => [
          kindOf(node) === "string_content"
            ? describeString(node, name, offset)
            : describeComment(node, name, offset, inExample),
        ],
      };
    },
  };
}

/** Tells whether a path starts in the file's own package, which its tests know by the crate's name. */
function ownPathTester(file: string): PathTest {
  const manifest = findUp(dirname(file), "Cargo.toml");
  const roots = new Set([...OWN_ROOTS, crateNameIn((manifest && textOnDisk(manifest)) ?? "")]);
  return (path) => roots.has(/^\w*/.exec(path?.text() ?? "")?.[0]);
}

function importFacts(node: SgNode, use: SgNode, isOwn: PathTest): Facts {
  const binds = [node.next(), node.parent()?.next()].every((next) => !/^(?:::|as)$/.test(kindOf(next)));
  const canBeInferred = isOwn(use.field("argument"));
  const scope = binds ? scopeOf(use) : undefined;
  const isReused = canBeInferred && kindOf(node.prev()) !== "as";
  return { role: "variable", scope, isExposed: true, mayBeMember: true, canBeInferred, isReused };
}

// fallow-ignore-next-line complexity -- A flat list: one guard for each kind of node.
function describeName(node: SgNode, path: string, isOwn: PathTest): Facts[] {
  const parent = node.parent() as SgNode;
  const kind = kindOf(parent);
  if (kind === "lifetime" || kind === "label") return [];
  // `S { ref name }` cannot be spelt out in place, so there the field and the variable go together.
  if (kind === "shorthand_field_initializer" || (kindOf(node) === "shorthand_field_identifier" && !node.prev())) {
    const value: Facts = kind === "field_pattern" ? localFacts(node) : { role: "variable" };
    return [
      { role: "member", half: "key" },
      { ...value, half: "value" },
    ];
  }
  if (kind.startsWith("token_")) return [inMacro(node)];
  if (isIn("name", node) && /^(?:field_declaration|enum_variant)$/.test(kind)) return [fieldFacts(parent)];
  if (isIn("name", node) && ITEM.test(kind)) return [itemFacts(parent, node.text(), path)];
  if (kindOf(node).endsWith("field_identifier")) return [{ role: "member", mayBeMember: true }];
  const use = nearest(node, /^use_declaration$/);
  if (use) return [importFacts(node, use, isOwn)];
  if (isBinding(node)) return [localFacts(node)];
  const isQualified = kind.startsWith("scoped_") && isIn("name", node);
  return [{ role: "variable", mayBeMember: true, canBeInferred: !isQualified || isOwn(parent) }];
}

function scopeOf(item: SgNode): number {
  return startOf(nearest(item, SCOPE)) ?? -1;
}

/** `{:name$}` takes a width from a variable. Elsewhere `$` counts as part of a word. */
function inFormatWidths(text: string, name: string): Occurrence[] {
  const width = new RegExp(`(?<=\\{\\w*:[^{}\\n]{0,40}?)(?<!\\p{ID_Continue}(?<!\\b0))${name}(?=\\$)`, "gu");
  return [...text.matchAll(width)].map(({ index }) => ({ offset: index, role: "variable", isInMacro: true }));
}

function localFacts(node: SgNode): Facts {
  const scope = nearest(node, /^(?:block|match_arm|closure_expression|function_\w*item|(?:if|while|for)_expression)$/);
  const owner = kindOf(scope?.parent()) === "function_item" ? scope?.parent() : scope;
  return { role: "variable", scope: startOf(owner), isLocal: true, canBeInferred: true };
}

/** By convention a name in capitals in a pattern is a constant or a variant. */
function isBinding(node: SgNode): boolean {
  if (kindOf(node) !== "identifier" || /^\p{Lu}/u.test(node.text())) return false;
  const kind = kindOf(node.parent());
  if (PATTERN.test(kind)) return !isIn("type", node) && !isIn("condition", node);
  return kind === "closure_parameters" || isIn("pattern", node);
}

function fieldFacts(field: SgNode): Facts {
  const type = outermost(field, /^(?:struct|enum)_item$/);
  const isEncoded =
    attributesOf(type).some((text) => DERIVES_NAMES.test(text)) &&
    !attributesOf(field).some((text) => /\b(?:rename|skip|flatten)\b/.test(text));
  const convention = isEncoded ? "a derive makes its name part of a format or a command line" : undefined;
  return { role: "key", scope: startOf(field.parent()), convention };
}

function itemFacts(item: SgNode, name: string, path: string): Facts {
  const holder = holderOf(item);
  if (holder) {
    const isInherent = kindOf(holder) === "impl_item" && !holder.field("trait");
    const space = isInherent ? `${path}:${startOf(holder.parent())}:${holder.field("type")?.text()}` : undefined;
    return {
      role: "key",
      scope: startOf(holder),
      space,
      isMethod: !isInherent,
      overrides: Boolean(holder.field("trait")),
    };
  }
  const scope = scopeOf(item);
  // Only items under `cfg` can be declared twice.
  const isVariant = attributesOf(item).some((text) => text.startsWith("#[cfg("));
  const space = isVariant ? `${path}:${scope}` : undefined;
  return { role: "variable", scope, space, isExposed: true, convention: conventionOf(item, name) };
}

function conventionOf(item: SgNode, name: string): string | undefined {
  if (kindOf(item) === "mod_item" && !item.field("body")) return "a module is named for its file; use move";
  if (name === "main") return "Rust itself calls a function of this name";
  const isLinked =
    attributesOf(item).some((text) => /no_mangle|proc_macro/.test(text)) ||
    kindOf(item.parent()?.parent()) === "foreign_mod_item";
  return isLinked ? "it is linked by its name" : undefined;
}

function attributesOf(item: SgNode | undefined): string[] {
  const texts: string[] = [];
  for (let above = item?.prev(); above && /^attribute_item$|comment$/.test(kindOf(above)); above = above.prev())
    texts.push(above.text());
  return texts;
}

function inMacro(node: SgNode): Facts {
  const before = node.prev()?.text();
  if (before === ".") return { role: "member" };
  const isPlain =
    !/^(?:[:=]|=>)$/.test(node.next()?.text() ?? "") &&
    (before !== "::" || /crate|super|self/.test(node.prev()?.prev()?.text() ?? ""));
  const isAttribute = nearest(node, /^attribute$/) !== undefined;
  return { role: "variable", mayBeMember: true, canBeInferred: isPlain && !isAttribute };
}

function describeString(node: SgNode, name: string, offset: number): Facts {
  const { before, after } = around(node, name, offset);
  if (nearest(node, /^attribute$/)) {
    const key = node.parent()?.prev()?.prev()?.text() ?? "";
    const isPath =
      /^(?:[\w:]*::)?$/.test(before) &&
      /^(?:::[\w:]*)?$/.test(after) &&
      !/^(?:feature|rename|alias|name|long|target_\w+)$/.test(key);
    return { role: "string", reflects: isPath ? "member" : undefined };
  }
  // `{name}` in a macro's string is a use of a variable.
  const isArgument = /(?<!\{)(?:\{\{)*\{$/.test(before) && /^\s*[}:]/.test(after);
  const isCaptured = isArgument && kindOf(node.parent()?.parent()) === "token_tree";
  return isCaptured ? { role: "variable", body: startOf(outermost(node, BODY)) } : { role: "string" };
}

/** `cargo test` compiles the examples in doc comments, which the server does not read. */
function describeComment(node: SgNode, name: string, offset: number, inExample: (offset: number) => boolean): Facts {
  const { before, after } = around(node, name, offset);
  if (!inExample(offset) || /\/\/[/!].*\/\//.test(before) || before.split('"').length % 2 === 0)
    return { role: "comment" };
  return {
    role: "comment",
    reflects: "member",
    isInExample: true,
    canBeInferred: /^\p{Lu}/u.test(name) || (!before.endsWith(".") && after.startsWith("(")),
  };
}

function exampleTester(text: string): (offset: number) => boolean {
  const blocks = [...text.matchAll(/^[ \t]*\/\/[/!] ?```(.*)\n[\s\S]*?^[ \t]*\/\/[/!] ?```/gm)].filter(
    ([, info = ""]) => /^(?:\s|,|rust|no_run|should_panic|edition\d+)*$/.test(info),
  );
  return (offset) => blocks.some(({ index, 0: block }) => index <= offset && offset < index + block.length);
}
