import { extname } from "node:path";

export type CodeLanguage = "javascript" | "typescript" | "tsx" | "python";
type DataFormat = "markdown" | "json" | "yaml" | "toml";

export const MAX_PARSE_BYTES = 2 * 1024 * 1024;
export const TOO_LARGE = "is over 2 MB, too large to parse";
export const MAX_NESTING = 500;
export const TOO_DEEP = `is nested over ${MAX_NESTING} levels deep, the most that a Structure Map takes`;

const CODE: Record<string, CodeLanguage> = {
  ".js": "javascript",
  ".jsx": "javascript",
  ".mjs": "javascript",
  ".cjs": "javascript",
  ".ts": "typescript",
  ".mts": "typescript",
  ".cts": "typescript",
  ".tsx": "tsx",
  ".py": "python",
  ".pyi": "python",
};

const DATA: Record<string, DataFormat> = {
  ".md": "markdown",
  ".json": "json",
  ".jsonc": "json",
  ".yaml": "yaml",
  ".yml": "yaml",
  ".toml": "toml",
};

export function codeLanguageOf(path: string): CodeLanguage | undefined {
  return CODE[extname(path).toLowerCase()];
}

export function dataFormatOf(path: string): DataFormat | undefined {
  return DATA[extname(path).toLowerCase()];
}

export function hasParser(path: string): boolean {
  return (codeLanguageOf(path) ?? dataFormatOf(path)) !== undefined;
}

/** Reads a language's name or one of its extensions. */
export function parseLanguage(name: string): CodeLanguage | undefined {
  const wanted = name.toLowerCase().replace(/^\./, "");
  return Object.values(CODE).find((known) => known === wanted) ?? CODE[`.${wanted}`];
}
