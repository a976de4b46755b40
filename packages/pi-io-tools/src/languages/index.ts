import { extname } from "node:path";
import { lazy } from "pi-workbench-core/entry";
import { byExtension } from "../files/by-extension.ts";
import { C, CPP, HEADER } from "./c/index.ts";
import { GO } from "./go/index.ts";
import { JAVA } from "./java/index.ts";
import { JAVASCRIPT, TSX, TYPESCRIPT } from "./javascript/index.ts";
import type { Format, Language } from "./language.ts";
import { PYTHON } from "./python/index.ts";
import { RUST } from "./rust/index.ts";

export const LANGUAGES: readonly Language[] = [JAVASCRIPT, TYPESCRIPT, TSX, PYTHON, GO, RUST, JAVA, C, CPP, HEADER];

export const FORMATS: readonly Format[] = [
  {
    title: "Markdown",
    extensions: [".md"],
    parser: lazy(async () => (await import("./formats/markdown.ts")).parseFormat),
  },
  {
    title: "JSON",
    extensions: [".json", ".jsonc"],
    parser: lazy(async () => (await import("./formats/json.ts")).parseFormat),
  },
  {
    title: "YAML",
    extensions: [".yaml", ".yml"],
    parser: lazy(async () => (await import("./formats/yaml.ts")).parseFormat),
  },
  { title: "TOML", extensions: [".toml"], parser: lazy(async () => (await import("./formats/toml.ts")).parseFormat) },
];

export const WITH_BINDINGS: readonly Language[] = LANGUAGES.filter(({ bindings }) => bindings);
export const DEPENDENCY_FOLDERS: readonly string[] = LANGUAGES.flatMap(({ dependencyFolders }) => dependencyFolders);

export function languageOf(path: string): Language | undefined {
  return byExtension(LANGUAGES, extname(path));
}

export function formatOf(path: string): Format | undefined {
  return byExtension(FORMATS, extname(path));
}

export function hasParser(path: string): boolean {
  return (languageOf(path) ?? formatOf(path)) !== undefined;
}

export function hasBindings(path: string): boolean {
  return languageOf(path)?.bindings !== undefined;
}

/** Reads a language's id or one of its extensions. */
export function languageNamed(name: string): Language | undefined {
  const wanted = name.toLowerCase().replace(/^\./, "");
  return LANGUAGES.find(({ id }) => id === wanted) ?? byExtension(LANGUAGES, `.${wanted}`);
}

/** `A, B or C`. */
export function listLanguages(languages: readonly Language[], by: "id" | "title" = "title"): string {
  const names = [...new Set(languages.map((language) => language[by]))];
  return [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" or ");
}
