import { basename, dirname, join } from "node:path";
import type { Imports } from "../../bindings/imports.ts";
import { routeFrom } from "../../bindings/moving.ts";
import { isAtOrUnder, type Layout } from "../../files/layout.ts";

const IMPORT_DECLARATION = /^import\s*(?:\((?:\/\/.*|[^)])*\)|.*)/gm;
const IMPORT_PATH = /(?<=["`])[^"`\s]+(?=["`])/g;
/** The files of a package use each other with no import. */
const OWN_PACKAGE = ".";

export const GO_IMPORTS: Imports = {
  scan: (text) =>
    [OWN_PACKAGE, ...importPathsIn(text).map(({ path }) => path)].map((specifier) => ({ specifier, passesOn: false })),
  resolverFor(layout) {
    const packages = new Packages(layout);
    const byFolder = Map.groupBy(
      layout.files.filter((path) => path.endsWith(".go")),
      (path) => dirname(path),
    );
    return (specifier, from) => {
      if (specifier === OWN_PACKAGE) return byFolder.get(dirname(from)) ?? [];
      return byFolder.get(packages.folderOf(specifier) ?? "")?.filter((path) => !path.endsWith("_test.go")) ?? [];
    };
  },
};

export function importPathsIn(text: string): { offset: number; path: string }[] {
  return [...text.matchAll(IMPORT_DECLARATION)].flatMap((declaration) =>
    [...declaration[0].matchAll(IMPORT_PATH)].map(({ index, 0: path }) => ({
      offset: declaration.index + index,
      path,
    })),
  );
}

export function moduleNameIn(manifest: string): string {
  return /^\uFEFF?module\s+"?([^"\s]+)/m.exec(manifest)?.[1] ?? "";
}

/** The import paths of a project's folders. */
export class Packages {
  /** The innermost first. */
  readonly #modules: { folder: string; name: string }[];

  constructor(layout: Layout) {
    this.#modules = layout.files
      .filter((path) => basename(path) === "go.mod")
      .map((path) => ({ folder: dirname(path), name: moduleNameIn(layout.textOf(path)) }))
      .sort((a, b) => b.folder.length - a.folder.length);
  }

  folderOf(importPath: string): string | undefined {
    const module = this.#modules.find(({ name }) => `${importPath}/`.startsWith(`${name}/`));
    return module && join(module.folder, importPath.slice(module.name.length));
  }

  importPathOf(folder: string): string | undefined {
    const module = this.#modules.find((candidate) => isAtOrUnder(candidate.folder, folder));
    return module && [module.name, routeFrom(module.folder, folder)].filter(Boolean).join("/");
  }
}
