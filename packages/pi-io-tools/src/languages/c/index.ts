import { lazy } from "pi-workbench-core/entry";
import { packagedGrammar } from "../../syntax/grammar.ts";
import type { Language } from "../language.ts";

const cRules = lazy(() => import("./syntax.ts"));

export const C: Language = {
  id: "c",
  title: "C",
  extensions: [".c"],
  dependencyFolders: [],
  grammar: packagedGrammar("c", "@ast-grep/lang-c"),
  syntax: async () => (await cRules()).cSyntax(C.grammar),
  bindings: lazy(async () => (await import("./bindings.ts")).cBindings([C, CPP, HEADER])),
  imports: lazy(async () => (await import("./imports.ts")).C_IMPORTS),
  moving: lazy(async () => (await import("./moving.ts")).C_MOVING),
};

export const CPP: Language = {
  ...C,
  id: "cpp",
  title: "C++",
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++", ".ipp", ".inl", ".tpp"],
  grammar: packagedGrammar("cpp", "@ast-grep/lang-cpp"),
  syntax: async () => (await cRules()).cSyntax(CPP.grammar),
};

/** It may be either language, and the C++ grammar reads nearly all of C. */
export const HEADER: Language = { ...CPP, dialectOf: "c", extensions: [".h"] };
