import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { displayPath, isInside } from "pi-workbench-core/host";
import { textOnDisk } from "../../files/layout.ts";
import { namesIn } from "../../files/locate.ts";
import { findProgram } from "../../lsp/programs.ts";
import type { Launch, Located, ServerSpec } from "../../lsp/spec.ts";

const DATABASE = "compile_commands.json";
const USUAL_PLACES = [DATABASE, `build/${DATABASE}`, "compile_flags.txt"];
const CLANGD = {
  name: "clangd",
  probe: ["--version"],
  install: process.platform === "darwin" ? "brew install llvm" : "apt install clangd",
};
const FLAGS = [
  // Every file that holds a name is opened, so no index is needed, and none is written into the project.
  "--background-index=false",
  "--use-dirty-headers",
  "--limit-references=0",
  "--limit-results=0",
  "--clang-tidy=false",
  "--pch-storage=memory",
];
const NO_DATABASE = `There is no compilation database, so clangd has to guess how files are built. Make ${DATABASE} with \`cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON\` or \`bear -- make\`.`;

/** `languageOf` gives a source file's language, by its id. */
export function clangdServer(languageOf: (path: string) => string | undefined): ServerSpec {
  return {
    locate,
    rootMarkers: [DATABASE, "compile_flags.txt"],
    languageId: (path) => languageOf(path) ?? "cpp",
    isSource: (path) => languageOf(path) !== undefined,
    settings: () => null,
    // It builds a file before it answers for that file.
    ready: async () => {},
    problemWith: (root, path) => (databaseFor(root, path) ? undefined : NO_DATABASE),
    isIncluded: (path) => !/\.(?:c|cc|cpp|cxx|c\+\+)$/i.test(path),
    refusesUnknownCode: true,
    diagnostics: "push",
    configuration: /^(?:compile_commands\.json|compile_flags\.txt|\.clangd)$/,
    installMarks: USUAL_PLACES,
    authority: (root, path) => displayPath(root, databaseFor(root, path) ?? "no compilation database"),
  };
}

async function locate(launch: Launch): Promise<Located> {
  const found = await findProgram(CLANGD, launch);
  if ("missing" in found) return found;
  const elsewhere = usualDatabase(launch.root, launch.root) ? undefined : otherDatabase(launch.root);
  const flags = elsewhere ? [...FLAGS, `--compile-commands-dir=${dirname(elsewhere)}`] : FLAGS;
  return { name: found.name, command: [found.path, ...flags] };
}

export function databaseFor(root: string, path: string): string | undefined {
  return usualDatabase(root, dirname(path)) ?? otherDatabase(root);
}

/** One that clangd finds by itself. */
function usualDatabase(root: string, folder: string): string | undefined {
  const isDatabase = (path: string): boolean =>
    path.endsWith(".clangd") ? /CompilationDatabase:/.test(textOnDisk(path) ?? "") : existsSync(path);
  return foldersUpFrom(folder)
    .filter((parent) => isInside(root, parent))
    .flatMap((parent) => [...USUAL_PLACES, ".clangd"].map((name) => join(parent, name)))
    .find(isDatabase);
}

/** One in a build folder of another name, or in one for a preset. */
function otherDatabase(root: string): string | undefined {
  const folders = namesIn(root)
    .filter((name) => /build|^out$|^obj/i.test(name))
    .map((name) => join(root, name));
  const inner = folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  return [...folders, ...inner].map((folder) => join(folder, DATABASE)).find((path) => existsSync(path));
}
