import { extname } from "node:path";
import type { Bindings, RenameRules } from "../../bindings/bindings.ts";
import type { Resolver } from "../../bindings/resolver.ts";
import type { Token } from "../../bindings/sources.ts";
import { isText } from "../../bindings/token.ts";
import { typedFamilies } from "../../bindings/typed-families.ts";
import { byExtension } from "../../files/by-extension.ts";
import type { Language } from "../language.ts";
import { clangdServer } from "./server.ts";
import { cTokenRules } from "./tokens.ts";

const DEFINITION = /^[ \t]*#\s*define\s+(\w+)(?:\\\r?\n|.)*/gm;
const PASTED = /(\w+)\s*##|##\s*(\w+)/g;

const RENAMING: RenameRules = {
  identifier: /^[\p{ID_Start}_]\p{ID_Continue}*$/u,
  // A header may be read as either language, so the words of both are ruled out.
  reserved:
    `alignas alignof and asm auto bool break case catch char class concept const consteval constexpr constinit const_cast
    continue co_await co_return co_yield decltype default defined delete do double dynamic_cast else enum explicit export extern
    false float for friend goto if inline int long mutable namespace new noexcept not nullptr operator or private protected public
    register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch template
    this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor`.split(
      /\s+/,
    ),
  hiddenClashes: async (_resolver, members, existing, newName) => ({
    reason: `a macro would replace ${newName} here`,
    tokens: existing.filter([...members].some(isMacro) ? (token) => !isText(token) : isMacro),
  }),
  filesAtRisk: usersOfPastes,
};

function isMacro({ space }: Token): boolean {
  return space?.startsWith("macros") ?? false;
}

/** A macro can build the name with `##`, in a file that never holds it. */
function usersOfPastes(resolver: Resolver): string[] {
  const { name, projectFiles } = resolver;
  const texts = projectFiles.map((path) => resolver.textOf(path));
  const fits = ([, start, end]: RegExpExecArray): boolean =>
    start ? name.startsWith(start) : name.endsWith(end ?? "");
  const macros = texts
    .flatMap((text) => (text.includes("##") ? [...text.matchAll(DEFINITION)] : []))
    .filter(([definition]) => [...definition.matchAll(PASTED)].some(fits))
    .map(([, macro]) => macro);
  const anyMacro = new RegExp(`\\b(?:${macros.join("|")})\\b`);
  return macros.length > 0 ? projectFiles.filter((_, index) => anyMacro.test(texts[index] ?? "")) : [];
}

export function cBindings(dialects: readonly Language[]): Bindings {
  const dialectOf = (path: string): Language | undefined => byExtension(dialects, extname(path));
  return {
    server: clangdServer((path) => dialectOf(path)?.id),
    tokenRules(path) {
      const dialect = dialectOf(path);
      return dialect && cTokenRules(dialect.grammar, dialect.id === "c");
    },
    opaque: /\.(?:mm?|cuh?|inc|def|sym|asm|s|yy?|ll?|(?:h|c|hpp|cpp)\.(?:in|cmakein))$/i,
    guessesDefinitions: true,
    families: typedFamilies,
    renaming: RENAMING,
  };
}
