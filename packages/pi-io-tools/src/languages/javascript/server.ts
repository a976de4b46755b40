import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { displayPath } from "pi-workbench-core/host";
import { findUp } from "../../files/find-up.ts";
import type { Located, ServerSpec } from "../../lsp/spec.ts";
import { baseUrlOverlays } from "./base-url.ts";
import { isTypeChecked, needsNoTypes } from "./untyped.ts";

const require = createRequire(import.meta.url);
const SPECIAL_IDS: Record<string, string> = { ".jsx": "javascriptreact", ".tsx": "typescriptreact", ".json": "json" };
const NO_DOWNLOADS = { disableAutomaticTypeAcquisition: true };

/** TypeScript's native server. `dialectOf` gives a source file's language, by its id. */
export function typescriptServer(dialectOf: (path: string) => string | undefined): ServerSpec {
  return {
    locate,
    rootMarkers: ["package.json"],
    languageId: (path) => SPECIAL_IDS[extname(path)] ?? dialectOf(path) ?? "typescript",
    isSource: (path) => dialectOf(path) !== undefined,
    initializationOptions: { userPreferences: NO_DOWNLOADS },
    settings: () => NO_DOWNLOADS,
    // It loads a file's project before it answers for that file.
    ready: async () => {},
    diagnostics: "pull",
    // Code that nobody type-checks breaks just the same. Its old errors do no harm, since only new ones count.
    checkable(path, text) {
      const strict = text.replace(/(?<=\/\/\s*)@ts-nocheck/g, "@ts-checked");
      if (dialectOf(path) !== "javascript") return { text: strict, addedLines: 0 };
      return { text: `// @ts-check\n${strict.replace(/^#!/, "//")}`, addedLines: 1 };
    },
    reliableErrors: (path, text, errors) =>
      isTypeChecked(path, text, dialectOf(path) === "javascript") ? errors : errors.filter(needsNoTypes),
    // It follows a callee's declaration with that of its signature, which is another binding.
    firstDefinitionOnly: true,
    configuration: /^(?:[tj]sconfig.*\.json|package(?:-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/,
    installMarks: ["node_modules", "node_modules/.package-lock.json"],
    overlays: baseUrlOverlays,
    authority(root, path) {
      const configuration = findUp(dirname(path), "tsconfig.json", "jsconfig.json");
      return configuration ? displayPath(root, configuration) : "no tsconfig (inferred project)";
    },
  };
}

function locate(): Located {
  const platform = `@typescript/typescript-${process.platform}-${process.arch}`;
  try {
    const manifest = require.resolve("typescript/package.json");
    const folder = dirname(createRequire(manifest).resolve(`${platform}/package.json`));
    const program = join(folder, "lib", process.platform === "win32" ? "tsc.exe" : "tsc");
    // fallow-ignore-next-line security-sink -- The manifest of our own pinned dependency.
    const { version }: { version: string } = require(manifest);
    return { name: `TypeScript ${version}`, command: [program, "--lsp", "--stdio"] };
  } catch {
    return { missing: `TypeScript's server (${platform}) is not installed. Reinstall pi-io-tools, or use grep.` };
  }
}
