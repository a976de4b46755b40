import { basename, dirname, normalize, resolve, sep } from "node:path";
import type { Imports } from "../../bindings/imports.ts";
import type { Layout } from "../../files/layout.ts";

/** The name comes with its quotes or brackets, which say where it is looked for. */
export const INCLUDED = /(?<=^[ \t\uFEFF]*#[ \t]*include[ \t]*)(?:"[^"\n]+"|<[^>\n]+>)/gm;

export const C_IMPORTS: Imports = {
  scan: (text) => [...text.matchAll(INCLUDED)].map(([specifier]) => ({ specifier, passesOn: true })),
  resolverFor: includeResolver,
};

/** The include path is the build's to know, so any file whose path ends in the name may be meant. */
export function includeResolver(layout: Layout): (specifier: string, from: string) => string[] {
  const byName = Map.groupBy(layout.files, (path) => basename(path));
  return (specifier, from) => {
    const name = specifier.slice(1, -1);
    const beside = resolve(dirname(from), name);
    if (specifier.startsWith('"') && layout.kindOf(beside) === "file") return [beside];
    return byName.get(basename(name))?.filter((path) => path.endsWith(sep + normalize(name))) ?? [];
  };
}
