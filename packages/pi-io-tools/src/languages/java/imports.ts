import { basename, dirname, sep } from "node:path";
import type { Imports } from "../../bindings/imports.ts";

export const PACKAGE = /^[ \t\uFEFF]*package\s+([\w.]+)\s*;/m;
export const IMPORT = /^[ \t]*import\s+(?:static\s+)?([\w.]+?)(\.\*)?\s*;/gm;
const TYPE_NAME = /\b(?:[a-z]\w*\.)*\p{Lu}[\p{ID_Continue}$]*/gu;

/** A class needs no import in its own package, so each type that a file names is looked for in all that it can see. */
export const JAVA_IMPORTS: Imports = {
  scan(text) {
    const imports = [...text.matchAll(IMPORT)];
    const seen = [PACKAGE.exec(text)?.[1] ?? "", ...imports.flatMap(([, name = "", star]) => (star ? name : []))];
    const types = [...new Set(text.match(TYPE_NAME))];
    const names = types.flatMap((type) => (/^[a-z]/.test(type) ? type : seen.map((prefix) => qualified(prefix, type))));
    return names.map((specifier) => ({ specifier, passesOn: false }));
  },
  resolverFor(layout) {
    const byName = Map.groupBy(
      layout.files.filter((path) => path.endsWith(".java")),
      (path) => basename(path, ".java"),
    );
    return (specifier, from) => {
      const parts = specifier.split(".");
      const files = byName.get(parts.at(-1) ?? "") ?? [];
      if (parts.length === 1) return files.filter((path) => dirname(path) === dirname(from));
      return files.filter((path) => path.endsWith(`${sep}${parts.join(sep)}.java`));
    };
  },
};

export function qualified(packageName: string, name: string): string {
  return packageName ? `${packageName}.${name}` : name;
}
