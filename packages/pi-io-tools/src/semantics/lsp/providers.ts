import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import { SCRIPT_RUNTIME } from "pi-workbench-core/process";
import { findUp } from "../../search/ripgrep.ts";
import { codeLanguageOf } from "../../syntax/languages.ts";
import { baseUrlOverlays } from "./base-url.ts";

/** What differs between the two language servers. */
export interface Provider {
  family: "script" | "python";
  /** With its version. */
  name: string;
  command(): string[];
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv;
  languageId(path: string): string;
  initializationOptions?: object;
  settings(root: string, section: string | undefined): object;
  /** The log line with which the server says that it has listed the project's files. */
  scanEnded?: RegExp;
  /** Names of files whose change calls for a fresh server. */
  configuration: RegExp;
  /** Source files that can use a binding, and that the server does not read. */
  opaque: RegExp;
  /** Texts that the server should see in place of configuration files. */
  overlays?(configurations: readonly string[]): Map<string, string>;
  /** What decides how a file's imports resolve. */
  authority(root: string, path: string): string;
}

const require = createRequire(import.meta.url);
const versionOf = (name: string): string => (require(`${name}/package.json`) as { version: string }).version;
const SCRIPT_IDS: Record<string, string> = { ".jsx": "javascriptreact", ".tsx": "typescriptreact", ".json": "json" };
const NO_DOWNLOADS = { disableAutomaticTypeAcquisition: true };

export const TYPESCRIPT: Provider = {
  family: "script",
  name: `TypeScript ${versionOf("typescript")}`,
  command: () => {
    const platform = `@typescript/typescript-${process.platform}-${process.arch}`;
    const folder = dirname(
      createRequire(require.resolve("typescript/package.json")).resolve(`${platform}/package.json`),
    );
    return [join(folder, "lib", process.platform === "win32" ? "tsc.exe" : "tsc"), "--lsp", "--stdio"];
  },
  languageId: (path) => SCRIPT_IDS[extname(path)] ?? codeLanguageOf(path) ?? "typescript",
  initializationOptions: { userPreferences: NO_DOWNLOADS },
  settings: () => NO_DOWNLOADS,
  configuration: /^(?:[tj]sconfig.*\.json|package(?:-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/,
  opaque: /\.(?:vue|svelte|astro|mdx|marko|gjs|gts|coffee)$/i,
  overlays: baseUrlOverlays,
  authority: (root, path) =>
    nearest(root, path, ["tsconfig.json", "jsconfig.json"]) ?? "no tsconfig (inferred project)",
};

export const PYRIGHT: Provider = {
  family: "python",
  name: `Pyright ${versionOf("pyright")}`,
  command: () => [...SCRIPT_RUNTIME.command, require.resolve("pyright/langserver.index.js"), "--stdio"],
  env: SCRIPT_RUNTIME.env,
  languageId: () => "python",
  settings: (root, section) =>
    section === "python" ? { pythonPath: interpreterIn(root), analysis: { autoSearchPaths: true } } : {},
  scanEnded: /^(?:Found \d+|No) source files?/,
  configuration: /^(?:pyrightconfig\.json|pyproject\.toml|requirements.*\.txt|(?:uv|poetry|Pipfile)\.lock)$/,
  opaque: /\.(?:pyx|pxd|pxi|pyw|ipynb)$/i,
  authority: (root) => {
    const interpreter = interpreterIn(root);
    const configuration =
      nearest(root, join(root, "file"), ["pyrightconfig.json", "pyproject.toml"]) ?? "no configuration";
    return `${configuration}, ${interpreter ? displayPath(root, interpreter) : "the Python on PATH"}`;
  },
};

export function providerFor(path: string): Provider | undefined {
  const language = codeLanguageOf(path);
  return language && (language === "python" ? PYRIGHT : TYPESCRIPT);
}

function nearest(root: string, path: string, names: string[]): string | undefined {
  const folder = findUp(dirname(path), ...names);
  const found = folder && names.map((name) => join(folder, name)).find((candidate) => existsSync(candidate));
  return found && displayPath(root, found);
}

function interpreterIn(root: string): string | undefined {
  const environments = [join(root, ".venv"), join(root, "venv"), process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX];
  return environments
    .flatMap((folder) => (folder ? [join(folder, "bin/python"), join(folder, "Scripts/python.exe")] : []))
    .find((path) => existsSync(path));
}
