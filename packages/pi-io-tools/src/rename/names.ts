import type { Provider } from "../semantics/lsp/providers.ts";

const RESERVED = {
  script:
    `arguments await break case catch class const continue debugger default delete do else enum eval export extends
    false finally for function if implements import in instanceof interface let new null package private protected public
    return static super switch this throw true try typeof undefined var void while with yield`.split(/\s+/),
  python:
    `False None True and as assert async await break class continue def del elif else except finally for from global
    if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
};
const IDENTIFIER = { script: /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u, python: /^[\p{ID_Start}_]\p{ID_Continue}*$/u };
const SPECIAL_MEMBERS = ["constructor", "__proto__", "prototype"];

/** Why a binding cannot take `newName`, wherever it is. Language servers accept any text. */
export function nameProblem({ family }: Provider, name: string, newName: string): string | undefined {
  if (newName === name) return "the new name is the old one";
  if (!IDENTIFIER[family].test(newName)) return `${JSON.stringify(newName)} is not a valid identifier`;
  if (RESERVED[family].includes(newName)) return `${newName} is a keyword or reserved word`;
  if (family === "python") {
    if (newName.normalize("NFKC") !== newName) return `Python would read ${newName} as ${newName.normalize("NFKC")}`;
    const changesMeaning = newName.startsWith("__") && (newName.endsWith("__") || !name.startsWith("__"));
    return changesMeaning ? "Python gives names that start with two underscores a meaning of their own" : undefined;
  }
  if (SPECIAL_MEMBERS.includes(newName)) return `${newName} has a meaning of its own in JavaScript`;
  return name.startsWith("#") === newName.startsWith("#")
    ? undefined
    : "a private name must keep its #, and no other may gain one";
}
