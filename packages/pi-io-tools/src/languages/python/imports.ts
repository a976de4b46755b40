import type { Import, Imports } from "../../bindings/imports.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { Modules } from "./modules.ts";
import { surfaceOf } from "./surface.ts";

const STATEMENT = /(?:^|[:;])[ \t\uFEFF]*(?:from[ \t]+(\S+)[ \t]+)?import\b[ \t]*(\([^()]*\)|(?:\\\r?\n|.)*)/gm;
const NAMED = /([\p{ID_Continue}.*]+)(?:\s+as\s+(\p{ID_Continue}+))?/gu;

export function importsFor(grammar: Grammar): Imports {
  return {
    scan: scanImports,
    surfaceOf: (text) => surfaceOf(grammar, text),
    resolverFor(layout) {
      const modules = new Modules(layout);
      return (specifier, from) => {
        const module = modules.resolve(specifier, from);
        return module ? [module, `${module}i`] : [];
      };
    },
  };
}

export function scanImports(text: string): Import[] {
  return [...text.matchAll(STATEMENT)].flatMap(([, source, list = ""]) => importsOf(source, list));
}

/** The name of `member` in a package, whose own name may be only dots. */
export function submodule(source: string, member: string): string {
  return source.endsWith(".") ? source + member : `${source}.${member}`;
}

// Whatever a module imports can be imported from it, and any name after `import` may be a module.
function importsOf(source: string | undefined, list: string): Import[] {
  const names = [...list.replace(/#.*/g, "").matchAll(NAMED)].map(([, name = "", as = name]) => ({ name, as }));
  if (!source) return names.map(({ name }) => ({ specifier: name, passesOn: false }));
  if (names[0]?.name === "*") return [{ specifier: source, passesOn: true }];
  const members = names.map(({ name }) => ({ specifier: submodule(source, name), passesOn: false }));
  return [{ specifier: source, names, passesOn: true }, ...members];
}
