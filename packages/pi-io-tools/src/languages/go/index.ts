import { lazy } from "pi-workbench-core/entry";
import { packagedGrammar } from "../../syntax/grammar.ts";
import type { Language } from "../language.ts";

export const GO: Language = {
  id: "go",
  title: "Go",
  extensions: [".go"],
  dependencyFolders: [],
  grammar: packagedGrammar("go", "@ast-grep/lang-go"),
  syntax: lazy(async () => (await import("./syntax.ts")).goSyntax(GO.grammar)),
  bindings: lazy(async () => (await import("./bindings.ts")).goBindings(GO)),
  imports: lazy(async () => (await import("./imports.ts")).GO_IMPORTS),
  moving: lazy(async () => (await import("./moving.ts")).GO_MOVING),
};
