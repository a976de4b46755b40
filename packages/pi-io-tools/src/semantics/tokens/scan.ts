import type { CodeLanguage } from "../../syntax/languages.ts";
import { anyKind, kindOf, parseTree } from "../../syntax/tree.ts";
import { describePythonName, describePythonString } from "./python.ts";
import { describeScriptName, describeScriptString, isEsModule, isModuleSpecifier, SCRIPT_NAMES } from "./script.ts";
import type { Occurrence } from "./token.ts";

const SCRIPT_TEXT = ["comment", "hash_bang_line", "string_fragment", "regex_pattern"];
const KINDS: Record<CodeLanguage, { names: string[]; text: string[] }> = {
  javascript: { names: SCRIPT_NAMES, text: [...SCRIPT_TEXT, "jsx_text"] },
  typescript: { names: [...SCRIPT_NAMES, "type_identifier"], text: SCRIPT_TEXT },
  tsx: { names: [...SCRIPT_NAMES, "type_identifier"], text: [...SCRIPT_TEXT, "jsx_text"] },
  python: { names: ["identifier"], text: ["comment", "string_content"] },
};

/** The offsets at which `name` stands as a whole word. `name` must be an identifier. */
export function wordOffsets(text: string, name: string): number[] {
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${literally(name)}(?![\\p{ID_Continue}$])`, "gu");
  return [...text.matchAll(word)].map(({ index }) => index);
}

/** Every occurrence of a name in a file, in order. One that the grammar cannot place counts as code. */
export async function scanName(language: CodeLanguage, text: string, name: string): Promise<Occurrence[]> {
  const offsets = wordOffsets(text, name);
  if (offsets.length === 0) return [];
  const root = await parseTree(language, text);
  const isPython = language === "python";
  const isModule = !isPython && isEsModule(root);
  const kinds = KINDS[language];
  const nodes = root
    .findAll({ rule: { ...anyKind([...kinds.names, ...kinds.text]), regex: literally(name) } })
    .map((node) => {
      const { start, end } = node.range();
      return { node, start: start.index, end: end.index };
    });

  // `of`, `from`, `type` and `match` are names in some places and syntax in others.
  let syntax: Set<number> | undefined;
  const isSyntax = (offset: number): boolean => {
    syntax ??= new Set(
      root
        .findAll({ rule: { regex: `^${literally(name)}$` } })
        .filter((node) => node.isLeaf() && kindOf(node) !== "ERROR" && kindOf(node.parent()) !== "ERROR")
        .map((node) => node.range().start.index),
    );
    return syntax.has(offset);
  };

  let next = 0;
  return offsets.flatMap((offset): Occurrence[] => {
    while ((nodes[next]?.end ?? Number.POSITIVE_INFINITY) <= offset) next++;
    const found = nodes[next];
    if (!found || found.start > offset) {
      return isSyntax(offset)
        ? []
        : [{ offset, role: text[offset - 1] === "." ? "member" : "variable", isExposed: true }];
    }
    const { node, start, end } = found;
    const kind = kindOf(node);
    if (kinds.names.includes(kind)) {
      // Part of a longer name, such as `#name` or the JSX attribute `data-name`.
      if (end - start !== name.length) return [];
      return (isPython ? [describePythonName(node)] : describeScriptName(node, isModule)).map((facts) => ({
        offset,
        ...facts,
      }));
    }
    if (!kind.startsWith("string_")) return [{ offset, role: kind === "comment" ? "comment" : "string" }];
    const literal = node.parent();
    if (!isPython && literal && isModuleSpecifier(literal)) return [];
    const isWhole = isPython
      ? /^[\w.:]+$/.test(node.text())
      : end - start === name.length && literal?.children().length === 3;
    if (!literal || !isWhole) return [{ offset, role: "string" }];
    return [{ offset, ...(isPython ? describePythonString(literal) : describeScriptString(literal)) }];
  });
}

/** A rule that matches every name in code. */
export function nameKinds(language: CodeLanguage): ReturnType<typeof anyKind> {
  return anyKind(KINDS[language].names);
}

function literally(name: string): string {
  return name.replaceAll("$", "\\$");
}
