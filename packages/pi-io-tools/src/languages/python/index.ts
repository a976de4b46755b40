import { lazy } from "pi-workbench-core/entry";
import { packagedGrammar } from "../../syntax/grammar.ts";
import type { Language } from "../language.ts";

export const PYTHON: Language = {
  id: "python",
  title: "Python",
  extensions: [".py", ".pyi"],
  dependencyFolders: [".venv", "site-packages", "dist-packages", "typeshed-fallback"],
  grammar: packagedGrammar("python", "@ast-grep/lang-python"),
  syntax: lazy(async () => (await import("./syntax.ts")).syntaxFor(PYTHON.grammar)),
  bindings: lazy(async () => (await import("./bindings.ts")).bindingsFor(PYTHON)),
  imports: lazy(async () => (await import("./imports.ts")).importsFor(PYTHON.grammar)),
  moving: lazy(async () => (await import("./moving.ts")).movingFor(PYTHON.grammar)),
};
