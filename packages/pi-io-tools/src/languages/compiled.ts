// The languages whose servers come from the user's PATH. They share a file because each one that is loaded here slows every start of Pi.
import { lazy } from "pi-workbench-core/entry";
import { packagedGrammar } from "../syntax/grammar.ts";
import type { Language } from "./language.ts";

export const GO: Language = {
  id: "go",
  title: "Go",
  shortTitle: "Go",
  extensions: [".go"],
  dependencyFolders: [],
  grammar: packagedGrammar("go", "@ast-grep/lang-go"),
  syntax: lazy(async () => (await import("./go/syntax.ts")).goSyntax(GO.grammar)),
  bindings: lazy(async () => (await import("./go/bindings.ts")).goBindings(GO)),
  imports: lazy(async () => (await import("./go/imports.ts")).GO_IMPORTS),
  moving: lazy(async () => (await import("./go/moving.ts")).GO_MOVING),
};

export const RUST: Language = {
  id: "rust",
  title: "Rust",
  shortTitle: "Rust",
  extensions: [".rs"],
  dependencyFolders: [],
  grammar: packagedGrammar("rust", "@ast-grep/lang-rust"),
  syntax: lazy(async () => (await import("./rust/syntax.ts")).rustSyntax(RUST.grammar)),
  bindings: lazy(async () => (await import("./rust/bindings.ts")).rustBindings(RUST)),
  imports: lazy(async () => (await import("./rust/imports.ts")).RUST_IMPORTS),
  moving: lazy(async () => (await import("./rust/moving.ts")).movingFor(RUST.grammar)),
};

export const JAVA: Language = {
  id: "java",
  title: "Java",
  shortTitle: "Java",
  extensions: [".java"],
  dependencyFolders: [],
  grammar: packagedGrammar("java", "@ast-grep/lang-java"),
  syntax: lazy(async () => (await import("./java/syntax.ts")).javaSyntax(JAVA.grammar)),
  bindings: lazy(async () => (await import("./java/bindings.ts")).javaBindings(JAVA)),
  imports: lazy(async () => (await import("./java/imports.ts")).JAVA_IMPORTS),
  moving: lazy(async () => (await import("./java/moving.ts")).JAVA_MOVING),
};

const cRules = lazy(() => import("./c/syntax.ts"));

export const C: Language = {
  id: "c",
  title: "C",
  shortTitle: "C",
  extensions: [".c"],
  dependencyFolders: [],
  grammar: packagedGrammar("c", "@ast-grep/lang-c"),
  syntax: async () => (await cRules()).cSyntax(C.grammar),
  bindings: lazy(async () => (await import("./c/bindings.ts")).cBindings([C, CPP, HEADER])),
  imports: lazy(async () => (await import("./c/imports.ts")).C_IMPORTS),
  moving: lazy(async () => (await import("./c/moving.ts")).C_MOVING),
};

export const CPP: Language = {
  ...C,
  id: "cpp",
  title: "C++",
  shortTitle: "C++",
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++", ".ipp", ".inl", ".tpp"],
  grammar: packagedGrammar("cpp", "@ast-grep/lang-cpp"),
  syntax: async () => (await cRules()).cSyntax(CPP.grammar),
};

/** It may be either language, and the C++ grammar reads nearly all of C. */
export const HEADER: Language = { ...CPP, dialectOf: "c", extensions: [".h"] };
