// Dotted names outside import statements: in code that follows `import a.b`, and in strings that are looked up.
import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "../../syntax/tree.ts";
import type { Splice } from "../../text/splice.ts";
import type { ModuleNames } from "./move-names.ts";
import { importedBy, type Script } from "./move-statements.ts";

const NAME = String.raw`[\p{ID_Start}_]\p{ID_Continue}*`;
const DOTTED = String.raw`${NAME}(?:\.${NAME})*`;
const WHOLE_NAME = new RegExp(`^${DOTTED}(?=(?::${DOTTED})?$)`, "gu");
const IN_DOCTEST = new RegExp(String.raw`(?<=^[ \t]*(?:>>>|\.\.\.) .*)(?<![\w."'])${NAME}(?:\.${NAME})+`, "gmu");
/** As in `tool = "package.module:main"`. */
export const ENTRY_POINT = new RegExp(String.raw`(?<==[ \t]*["']?)${DOTTED}(?=:${NAME})`, "gu");
const LOOKS_UP = /\b(?:patch|import_module|__import__|importorskip|find_spec|run_module|setattr|delattr)$/;
const FILE_ENDING = /\.(?:py[ic]?|json|toml|ya?ml|txt|cfg|ini|md|html|log|db|com|org|io|net)$/;

/** Follows `a.b.f` where `a` is bound by a plain import. */
export function repairAttributes(root: SgNode, { path, names }: Script): Splice[] {
  const plain = root
    .findAll({ rule: { kind: "import_statement" } })
    .flatMap(importedBy)
    .flatMap(({ name, alias }) => (alias ? [] : name));
  // A moved `import a` has become `import z as a`, through which all of its uses still work.
  const followed = plain.filter((name) => name.includes(".") || names.respell(name, path) === name);
  const heads = new Set(followed.map((name) => name.split(".", 1)[0]));
  if (heads.size === 0) return [];
  const starts = root.findAll({ rule: { kind: "identifier", inside: { kind: "attribute", field: "object" } } });
  return starts.flatMap((start) => {
    if (!heads.has(start.text())) return [];
    const chain = [start];
    for (let node = start.parent(); node && kindOf(node) === "attribute"; node = node.parent()) chain.push(node);
    const parts = chain.map((node) => (node.field("attribute") ?? node).text());
    const length = names.moduleLength(parts, path);
    const old = parts.slice(0, length).join(".");
    const text = old && names.respell(old, path);
    if (text === old) return [];
    return { from: start.range().start.index, to: chain[length - 1]?.range().end.index ?? 0, text };
  });
}

export function repairStrings(root: SgNode, script: Script): Splice[] {
  return root.findAll({ rule: { kind: "string_content" } }).flatMap((node) => {
    const text = node.text();
    const call = node.parent()?.parent()?.parent();
    const isLookedUp = kindOf(call) === "call" && LOOKS_UP.test(call?.field("function")?.text() ?? "");
    // One word, or a word and a dot, may be anything.
    const isSure = (name: string, moduleLength: number): boolean =>
      (moduleLength > 1 || text.includes(`${name}:`) || (isLookedUp && isFirstArgument(node))) &&
      !FILE_ENDING.test(name);
    const offset = node.range().start.index;
    const patterns = text.includes(">>>") ? [IN_DOCTEST] : [WHOLE_NAME, ENTRY_POINT];
    return patterns.flatMap((pattern) => repairNames(text, offset, pattern, script.path, script.names, isSure));
  });
}

/** Respells each dotted name that `pattern` finds in a text that starts at `offset`. */
export function repairNames(
  text: string,
  offset: number,
  pattern: RegExp,
  path: string,
  names: ModuleNames,
  isSure: (name: string, moduleLength: number) => boolean = () => true,
): Splice[] {
  return [...text.matchAll(pattern)].flatMap(({ index, 0: name }) => {
    const parts = name.split(".");
    const length = names.moduleLength(parts, path);
    if (length === 0 || !isSure(name, length)) return [];
    const old = parts.slice(0, length).join(".");
    const spelt = names.respell(old, path);
    return spelt === old ? [] : { from: offset + index, to: offset + index + old.length, text: spelt };
  });
}

function isFirstArgument(content: SgNode): boolean {
  const string = content.parent();
  return string?.parent()?.namedChildren()[0]?.id() === string?.id();
}
