import { lazy } from "pi-workbench-core/entry";
import { packagedGrammar } from "../../syntax/grammar.ts";
import type { Language } from "../language.ts";

export const JAVA: Language = {
  id: "java",
  title: "Java",
  extensions: [".java"],
  dependencyFolders: [],
  grammar: packagedGrammar("java", "@ast-grep/lang-java"),
  syntax: lazy(async () => (await import("./syntax.ts")).javaSyntax(JAVA.grammar)),
  bindings: lazy(async () => (await import("./bindings.ts")).javaBindings(JAVA)),
  imports: lazy(async () => (await import("./imports.ts")).JAVA_IMPORTS),
  moving: lazy(async () => (await import("./moving.ts")).JAVA_MOVING),
};
