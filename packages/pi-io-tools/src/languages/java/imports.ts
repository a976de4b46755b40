import { basename, dirname, sep } from "node:path";
import type { Imports } from "../../bindings/imports.ts";

export const PACKAGE = /^[ \t\uFEFF]*package\s+([\w.]+)\s*;/m;
export const IMPORT = /^[ \t]*import\s+(?:static\s+)?([\w.]+?)(\.\*)?\s*;/gm;
const TYPE_NAME = /\b(?:[a-z]\w*\.)*\p{Lu}[\p{ID_Continue}$]*/gu;
/** A subclass hands their members on to those who use it. */
const PARENTS = /\b(?:extends|implements)\s[^{;]{0,500}/g;
/** A file may hold more classes than the one that it is named for. */
const TOP_LEVEL_TYPE = /(?<=^(?:[a-z-]+ )*(?:class|interface|enum|record) )\p{Lu}[\p{ID_Continue}$]*/gmu;

/** A class needs no import in its own package, so each type that a file names is looked for in all that it can see. */
export const JAVA_IMPORTS: Imports = {
  scan(text) {
    const imports = [...text.matchAll(IMPORT)];
    const seen = [PACKAGE.exec(text)?.[1] ?? "", ...imports.flatMap(([, name = "", star]) => (star ? name : []))];
    const types = [...new Set(text.match(TYPE_NAME))];
    const parents = new Set(text.match(PARENTS)?.join(" ").match(TYPE_NAME));
    return types.flatMap((type) => {
      const names = /^[a-z]/.test(type) ? [type] : seen.map((prefix) => qualified(prefix, type));
      const passesOn = parents.has(type) || parents.has(type.slice(type.lastIndexOf(".") + 1));
      return names.map((specifier) => ({ specifier, passesOn }));
    });
  },
  resolverFor(layout) {
    const declared = layout.files
      .filter((path) => path.endsWith(".java"))
      .flatMap((path) => {
        const names = new Set([basename(path, ".java"), ...(layout.textOf(path).match(TOP_LEVEL_TYPE) ?? [])]);
        return [...names].map((name) => ({ name, path }));
      });
    const byName = Map.groupBy(declared, ({ name }) => name);
    return (specifier, from) => {
      const parts = specifier.split(".");
      const files = byName.get(parts.pop() ?? "")?.map(({ path }) => path) ?? [];
      if (parts.length === 0) return files.filter((path) => dirname(path) === dirname(from));
      return files.filter((path) => dirname(path).endsWith(sep + parts.join(sep)));
    };
  },
};

export function qualified(packageName: string, name: string): string {
  return packageName ? `${packageName}.${name}` : name;
}
