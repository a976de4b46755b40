// JavaScript and TypeScript share a server and most of their syntax, so they are one folder.
import { lazy } from "pi-workbench-core/entry";
import type { Language } from "../language.ts";

const rules = lazy(() => import("./syntax.ts"));
const bindings = lazy(async () => (await import("./bindings.ts")).bindingsFor([JAVASCRIPT, TYPESCRIPT, TSX]));

export const JAVASCRIPT: Language = {
  id: "javascript",
  title: "JavaScript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  dependencyFolders: ["node_modules"],
  grammar: { name: "JavaScript" },
  syntax: async () => (await rules()).untypedSyntax(JAVASCRIPT.grammar),
  bindings,
  imports: lazy(async () => (await import("./imports.ts")).IMPORTS),
  moving: lazy(async () => (await import("./moving.ts")).movingFor([JAVASCRIPT, TYPESCRIPT, TSX])),
};

export const TYPESCRIPT: Language = {
  ...JAVASCRIPT,
  id: "typescript",
  title: "TypeScript",
  extensions: [".ts", ".mts", ".cts"],
  grammar: { name: "TypeScript" },
  syntax: async () => (await rules()).typedSyntax(TYPESCRIPT.grammar),
};

export const TSX: Language = {
  ...TYPESCRIPT,
  id: "tsx",
  dialectOf: "typescript",
  extensions: [".tsx"],
  grammar: { name: "Tsx" },
  syntax: async () => (await rules()).typedSyntax(TSX.grammar),
};
