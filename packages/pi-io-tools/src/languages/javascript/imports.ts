import type { Import, Imports } from "../../bindings/imports.ts";
import { Modules } from "./modules.ts";

const STATEMENT = /\b(import|export)\b((?:[\w$\s,*]|\{[^{}]{0,20000}\}){0,300}?)\bfrom\s*["']([^"'\n]+)["']/g;
const CALL = /\b(?:import|require)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;
const COMMENT = /\/\/.*|\/\*.*?\*\//g;
const NAMED = /([\p{ID_Continue}$]+)(?:\s+as\s+([\p{ID_Continue}$]+))?\s*(?=[,}])/gu;
/** `export { a }` and `export default a` may pass on what the file has imported. */
const EXPORTS_BY_NAME = /\bexport\s*(?:type\s*)?\{[^{}]*\}(?!\s*from\b)|\bexport\s+default\s+\w+\s*(?:;|$)/m;
const EXPORTS_REQUIRED = /\bexports\b[.\w]*\s*=\s*(?:require\b|\{)/;

export const IMPORTS: Imports = {
  scan(text) {
    const exportsByName = EXPORTS_BY_NAME.test(text);
    const statements = [...text.matchAll(STATEMENT)].map(([, keyword, clause = "", specifier = ""]) => ({
      specifier,
      names: namesIn(clause),
      passesOn: keyword === "export" || exportsByName,
    }));
    const passesOn = EXPORTS_REQUIRED.test(text);
    return [...statements, ...[...text.matchAll(CALL)].map(([, specifier = ""]) => ({ specifier, passesOn }))];
  },
  resolverFor(layout) {
    const modules = new Modules(layout);
    return (specifier, from) => {
      const file = modules.resolve(specifier, from);
      // Where a script has declarations beside it, those are what its importers are checked against.
      return file ? [...new Set([file, file.replace(/\.([cm]?)js$/, ".d.$1ts")])] : [];
    };
  },
};

function namesIn(clause: string): Import["names"] {
  if (clause.includes("*") && !clause.includes("{")) return undefined;
  const [head = "", list = ""] = clause.replace(COMMENT, "").split("{", 2);
  const names = [...list.matchAll(NAMED)].map(([, name = "", as = name]) => ({ name, as }));
  const defaultName = /([\w$]+)\s*,?\s*$/.exec(head.replace(/^\s*type\b/, ""))?.[1];
  return defaultName ? [...names, { name: "default", as: defaultName }] : names;
}
