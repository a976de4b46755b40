import { extname } from "node:path";
import type { Bindings, RenameRules } from "../../bindings/bindings.ts";
import type { Language } from "../language.ts";
import { areStubAndSource, PythonFamilies } from "./families.ts";
import { pyrightServer } from "./server.ts";
import { tokenRulesFor } from "./tokens.ts";

const RENAMING: RenameRules = {
  identifier: /^[\p{ID_Start}_]\p{ID_Continue}*$/u,
  reserved:
    `False None True and as assert async await break class continue def del elif else except finally for from global
    if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
  nameProblem(name, newName) {
    if (newName.normalize("NFKC") !== newName) return `Python would read ${newName} as ${newName.normalize("NFKC")}`;
    const changesMeaning = newName.startsWith("__") && (newName.endsWith("__") || !name.startsWith("__"));
    return changesMeaning ? "Python gives names that start with two underscores a meaning of their own" : undefined;
  },
  // Pyright is too slow to check a whole project, so it gets the files that name the member's classes.
  filesAtRisk(resolver, { members }) {
    const owners = [...members].flatMap(({ slot, source }) => {
      const text = slot?.owner === undefined ? "" : source.snapshot.document.text.slice(slot.owner, slot.owner + 200);
      return /^\p{ID_Continue}+/u.exec(text) ?? [];
    });
    if (owners.length === 0) return [];
    const anyOwner = new RegExp(`(?<!\\w)(?:${[...new Set(owners)].join("|")})(?!\\w)`);
    return resolver.projectFiles.filter((path) => anyOwner.test(resolver.textOf(path)));
  },
};

const IMPORT_LIST = /^[ \t]*(?:from \S+ )?import (\([^()]*\)|.*)/gm;
const IMPORTED = /([\w.]+)(?:\s+as\s+(\w+))?/g;

function importsIn(text: string): Map<string, string> {
  const imports = new Map<string, string>();
  for (const [, list = ""] of text.matchAll(IMPORT_LIST)) {
    for (const [, module = "", name = module] of list.matchAll(IMPORTED)) {
      const ownName = module.slice(module.lastIndexOf(".") + 1);
      for (const holder of [name, `vars(${name})`, `${name}.__dict__`]) imports.set(holder, ownName);
    }
  }
  return imports;
}

export function bindingsFor({ extensions, grammar }: Language): Bindings {
  const isSource = (path: string): boolean => extensions.includes(extname(path).toLowerCase());
  return {
    server: pyrightServer(isSource),
    tokenRules: (path) => (isSource(path) ? tokenRulesFor(grammar) : undefined),
    opaque: /\.(?:pyx|pxd|pxi|pyw|ipynb)$/i,
    embedded: {
      hostName: /^(?:pyproject\.toml|setup\.cfg)$/,
      // Entry points, as in `tool = "package.module:main"`.
      code: /(?<=\p{ID_Continue}):[\p{ID_Continue}.]+/gu,
      shebang: /^#!.*\b(?:python|pypy|uv\b)/,
    },
    lookups: {
      lookup:
        /(\b(?:globals|locals|vars)\([\w.]*\)|\b\w+\.__dict__)(?:\[|\.get\()\s*|\b(?:get|set|has|del)attr\(\s*([^,\n]{1,80}),\s*|(?<![\w.])(eval|exec)\(\s*/g,
      module: /^(?:(?:globals|vars)\(\)|sys\.modules\[__name__\]|eval|exec)$/,
      member: /^(?:self|cls|vars\(self\))(?:\.__dict__)?$/,
      importsIn,
    },
    areStubAndSource,
    families: (resolver) => new PythonFamilies(resolver, grammar),
    renaming: RENAMING,
  };
}
