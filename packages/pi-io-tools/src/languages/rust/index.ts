import { lazy } from "pi-workbench-core/entry";
import { packagedGrammar } from "../../syntax/grammar.ts";
import type { Language } from "../language.ts";

export const RUST: Language = {
  id: "rust",
  title: "Rust",
  extensions: [".rs"],
  dependencyFolders: [],
  grammar: packagedGrammar("rust", "@ast-grep/lang-rust"),
  syntax: lazy(async () => (await import("./syntax.ts")).rustSyntax(RUST.grammar)),
  bindings: lazy(async () => (await import("./bindings.ts")).rustBindings(RUST)),
  imports: lazy(async () => (await import("./imports.ts")).RUST_IMPORTS),
  moving: lazy(async () => (await import("./moving.ts")).movingFor(RUST.grammar)),
};
