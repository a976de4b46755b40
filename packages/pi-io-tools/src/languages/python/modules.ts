import { basename, dirname, join, relative, sep } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { isAtOrUnder, type Layout } from "../../files/layout.ts";

export const PACKAGE_FILE = "__init__.py";
const PROJECT_FILES = ["pyproject.toml", "setup.py", "setup.cfg"];
const IDENTIFIER = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

/** Finds modules by their dotted names, and names them. A package with no `__init__.py` is its folder. */
export class Modules {
  readonly layout: Layout;
  /** The folders that may be on the import path of any file. */
  readonly #sharedRoots: string[];
  readonly #rootsByFolder = new Map<string, string[]>();

  constructor(layout: Layout) {
    this.layout = layout;
    const manifests = layout.files.filter((path) => PROJECT_FILES.includes(basename(path)));
    const projects = [layout.root, ...manifests.map((path) => dirname(path))];
    const beside = projects.flatMap((folder) => [join(folder, "src"), join(folder, "lib"), folder]);
    this.#sharedRoots = [...new Set(beside)].filter((folder) => layout.kindOf(folder) && !this.isPackage(folder));
  }

  isPackage(folder: string): boolean {
    return [PACKAGE_FILE, `${PACKAGE_FILE}i`].some((name) => this.layout.kindOf(join(folder, name)));
  }

  isSharedRoot(folder: string): boolean {
    return this.#sharedRoots.includes(folder);
  }

  /** The import path of a file: the folder above its packages, then the project's roots, nearest first. */
  rootsFor(path: string): string[] {
    const folder = dirname(path);
    const known = this.#rootsByFolder.get(folder);
    if (known) return known;
    const above = foldersUpFrom(folder).filter((parent) => isAtOrUnder(dirname(this.layout.root), parent));
    const nearness = (root: string): number => above.findIndex((parent) => isAtOrUnder(parent, root));
    // A folder with no `__init__.py` may be a script's, or may lie inside a package all the same.
    const tops = above.filter((parent, index) => !this.isPackage(parent) && this.#topsPackages(above, index));
    const roots = [...new Set([...tops, ...this.#sharedRoots.toSorted((a, b) => nearness(a) - nearness(b))])];
    this.#rootsByFolder.set(folder, roots);
    return roots;
  }

  /** `name` may start with dots. */
  resolve(name: string, from: string): string | undefined {
    if (name.startsWith(".")) return this.#moduleAt(pathOfRelative(name, from), name.endsWith("."));
    const parts = name.split(".");
    const found = this.rootsFor(from).flatMap((root) => this.#moduleAt(join(root, ...parts), false) ?? []);
    return found.find((path) => this.layout.kindOf(path) === "file") ?? found[0];
  }

  /** The dotted name of a module below a folder, if it has one. */
  nameUnder(root: string, module: string): string | undefined {
    const path = pathOfModule(module);
    if (!isAtOrUnder(root, path)) return undefined;
    const parts = relative(root, path).split(sep);
    return path === root || parts.every((part) => IDENTIFIER.test(part)) ? parts.join(".") : undefined;
  }

  #topsPackages(above: readonly string[], index: number): boolean {
    return index === 0 || this.isPackage(above[index - 1] ?? "");
  }

  #moduleAt(path: string, isFolder: boolean): string | undefined {
    const { kindOf } = this.layout;
    const files = [join(path, PACKAGE_FILE), join(path, `${PACKAGE_FILE}i`)];
    if (!isFolder) files.push(`${path}.py`, `${path}.pyi`, `${path}.pyx`);
    return files.find((file) => kindOf(file) === "file") ?? (kindOf(path) === "folder" ? path : undefined);
  }
}

/** Without the extension, or the package's folder. */
export function pathOfModule(module: string): string {
  const path = module.replace(/\.py[ix]?$/, "");
  return basename(path) === "__init__" ? dirname(path) : path;
}

export function pathOfRelative(name: string, from: string): string {
  const [, dots = "", rest = ""] = /^(\.*)(.*)$/.exec(name) ?? [];
  return join(from, ...Array.from(dots, () => ".."), ...rest.split("."));
}
