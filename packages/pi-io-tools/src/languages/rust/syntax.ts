import type { SgNode } from "@ast-grep/napi";
import type { Grammar } from "../../syntax/grammar.ts";
import { C_COMMENTS, type Declaration, type PatternRules, QUALIFIED_CALL, type Syntax } from "../../syntax/syntax.ts";
import { kindOf } from "../../syntax/tree.ts";
import { unfoldMacros } from "./macros.ts";

const KINDS: Record<string, string> = {
  function_item: "function",
  function_signature_item: "function",
  struct_item: "struct",
  union_item: "union",
  enum_item: "enum",
  enum_variant: "variant",
  trait_item: "trait",
  impl_item: "impl",
  mod_item: "mod",
  const_item: "const",
  static_item: "static",
  type_item: "type",
  associated_type: "type",
  macro_definition: "macro",
  field_declaration: "field",
};
const TEST_ATTRIBUTE = /^#\[(?:\w+::)*(?:test|rstest|bench)\b/;
/** Valid, and unknown to the grammar: some signs inside macros, async closures, and the `extern` blocks of the 2024 edition. */
const UNKNOWN_SYNTAX = /[~$]|\basync (?:move )?\||\bunsafe extern\b|\b(?:safe fn|(?:un)?safe static)\b/;

const PATTERNS: Omit<PatternRules, "unfold"> = {
  contextsFor: () => [
    { before: "const _: _ = ", after: ";", kinds: /_expression$|^macro_invocation$/ },
    { before: "fn f() {\n", after: ";\n}", kinds: ["let_declaration", "use_declaration"] },
    { before: "const _: _ = match x {\n", after: "\n};", kinds: ["match_arm"] },
    { before: "struct S {\n", after: "\n}", kinds: ["field_declaration"] },
    { before: "type T = ", after: ";", kinds: /_type$/ },
  ],
  prefersContexts: true,
  unparsedKinds: ["token_tree"],
  accidentalKinds: [],
  nearMisses: [
    { reason: "a return type", vary: (pattern) => pattern.replace(/^([^{]*\bfn\b[^{]*\))\s*\{/, "$1 -> $$_ {") },
    {
      reason: "pub",
      vary: (pattern) => pattern.replace(/^(?=fn|struct|enum|trait|const)/, "pub "),
      combinesWith: "a return type",
    },
    QUALIFIED_CALL,
    { reason: "a path", vary: (pattern) => pattern.replace(/^(?=[\w:]+\()/, "$$_::") },
  ],
};

export function rustSyntax(grammar: Grammar): Syntax {
  return {
    grammar,
    declarations: {
      kinds: Object.keys(KINDS),
      describe: describeDeclaration,
      wraps: () => false,
      attributeKinds: ["attribute_item"],
      commentKinds: ["line_comment", "block_comment"],
      ...C_COMMENTS,
    },
    isKnownGap: (line) => UNKNOWN_SYNTAX.test(line),
    patterns: { ...PATTERNS, unfold: (text) => unfoldMacros(grammar, text) },
  };
}

/** The `impl` block or trait that an item is a member of. */
export function holderOf(item: SgNode | null | undefined): SgNode | undefined {
  const holder = item?.parent()?.parent();
  return holder && /^(?:impl|trait)_item$/.test(kindOf(holder)) ? holder : undefined;
}

function describeDeclaration(node: SgNode): Declaration | undefined {
  const kind = KINDS[kindOf(node)] ?? "";
  if (kind === "impl") return describeImpl(node);
  const name = node.field("name")?.text().replace(/^r#/, "");
  if (!name || name === "_") return undefined;
  // `mod x;` only says that there is a file.
  if (kind !== "function") return { name, kind, isSecondary: kind === "mod" && !node.field("body") };
  const holder = holderOf(node);
  const parameters = node.field("parameters");
  if (!holder) return isTest(node) ? { name, kind: "test" } : { name, kind, parameters };
  const trait = holder.field("trait");
  const alias = trait ? `<${typeName(holder.field("type"))} as ${typeName(trait)}>::${name}` : undefined;
  return { name, kind: "method", parameters, alias };
}

function describeImpl(node: SgNode): Declaration {
  const name = typeName(node.field("type"));
  const trait = node.field("trait");
  if (!trait) return { name, kind: "impl", isSecondary: true };
  return {
    name,
    kind: "impl",
    isSecondary: true,
    detail: `: ${typeName(trait)}`,
    alias: `impl ${typeName(trait)} for ${name}`,
  };
}

/** Without its path, its arguments or a reference. */
function typeName(type: SgNode | null): string {
  const inner = /^(?:generic|reference|pointer)_type$/.test(kindOf(type)) ? type?.field("type") : type?.field("name");
  return inner ? typeName(inner) : (type?.text().replace(/\s+/g, " ") ?? "_");
}

function isTest(item: SgNode): boolean {
  for (let above = item.prev(); above && /^attribute_item$|comment$/.test(kindOf(above)); above = above.prev())
    if (TEST_ATTRIBUTE.test(above.text())) return true;
  return false;
}
