import { dirname } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { isAtOrUnder, type Layout, type PathMove, pathAfter } from "../../files/layout.ts";
import { scanImports, submodule } from "./imports.ts";
import { Modules, pathOfModule, pathOfRelative } from "./modules.ts";

/** An import that cannot be made to work after the move. The message is a sentence without its full stop. */
export class Unnameable extends Error {
  override readonly name = "Unnameable";
}

/** Says what one file has to call a module after a move. */
export class ModuleNames {
  // fallow-ignore-next-line code-duplication -- Only the fields look like those of JavaScript's respeller; the `Modules` differ.
  readonly #moves: readonly PathMove[];
  readonly #before: Modules;
  readonly #after: Modules;

  constructor(moves: readonly PathMove[], before: Layout, after: Layout) {
    this.#moves = moves;
    this.#before = new Modules(before);
    this.#after = new Modules(after);
  }

  /** The name, in the same style, that means after the move what `name` means in `file` now. */
  respell(name: string, file: string): string {
    const newFile = pathAfter(this.#moves, file);
    const target = this.#before.resolve(name, file);
    const meaning = this.#after.resolve(name, newFile);
    if (!target && !name.startsWith(".")) {
      if (meaning && this.#after.layout.kindOf(meaning) === "file")
        throw new Unnameable(`${name} would come to mean a moved module; choose another name`);
      return name;
    }
    // A relative name that leads nowhere may be of a module that a build makes.
    const wanted = pathAfter(this.#moves, target ?? pathOfRelative(name, file));
    const fits = (candidate: string): boolean => {
      if (target) return this.#after.resolve(candidate, newFile) === wanted;
      return !candidate.startsWith(".") || pathOfRelative(candidate, newFile) === wanted;
    };
    const relative = name.startsWith(".") ? this.#relativeName(wanted, newFile) : undefined;
    const absolute = this.#absoluteNames(wanted, newFile, name.split(".", 1)[0] ?? "");
    const isAboveRoot = name.startsWith(".") && !relative && dirname(newFile) !== dirname(file);
    const found = [isAboveRoot ? undefined : name, relative, ...absolute].find(
      (candidate) => candidate && fits(candidate),
    );
    if (found) return found;
    throw new Unnameable("No import would lead from here to the new place; each part of it must be a Python name");
  }

  /** Whether `member` of the package `source` is a module, and not a name that the package binds. */
  isSubmodule(source: string, member: string, file: string): boolean {
    const parent = this.#before.resolve(source, file);
    const module = this.#before.resolve(submodule(source, member), file);
    if (!parent || !module || dirname(pathOfModule(module)) !== pathOfModule(parent)) return false;
    return this.#before.layout.kindOf(parent) === "folder" || !this.#binds(parent, member, module);
  }

  /** How many parts at the start of a dotted name make up a module of the project. */
  moduleLength(parts: readonly string[], file: string): number {
    let name = parts[0] ?? "";
    if (!this.#before.resolve(name, file)) return 0;
    let length = 1;
    while (length < parts.length && this.isSubmodule(name, parts[length] ?? "", file)) name += `.${parts[length++]}`;
    return length;
  }

  /** Every dotted name by which a module is known from the project's roots. */
  namesOf(module: string): string[] {
    const roots = this.#before.rootsFor(pathOfModule(module));
    return roots.flatMap((root) => this.#before.nameUnder(root, module) || []);
  }

  /** One that starts as the old name did comes first. Of the others, the shortest has no folder such as `src` in it. */
  #absoluteNames(module: string, file: string, oldStart: string): string[] {
    const names = this.#after.rootsFor(file).flatMap((root) => this.#after.nameUnder(root, module) || []);
    const rank = (name: string): number => (name.startsWith(`${oldStart}.`) ? 0 : name.length);
    return names.sort((a, b) => rank(a) - rank(b));
  }

  #relativeName(module: string, file: string): string | undefined {
    const folders = foldersUpFrom(dirname(file));
    const level = folders.findIndex((folder) => isAtOrUnder(folder, pathOfModule(module)));
    const shared = folders[level] ?? "";
    // A relative import cannot climb out of the outermost package.
    const isInPackage = folders.slice(level).some((folder) => this.#after.isPackage(folder));
    const isNamespace = level === 0 && !this.#after.isSharedRoot(shared);
    const name = isInPackage || isNamespace ? this.#after.nameUnder(shared, module) : undefined;
    return name === undefined ? undefined : ".".repeat(level + 1) + name;
  }

  #binds(packageFile: string, name: string, module: string): boolean {
    const { textOf } = this.#before.layout;
    const definition = new RegExp(`^(?:(?:async +)?def +${name}\\b|class +${name}\\b|${name} *[:=])`, "m");
    if (definition.test(textOf(packageFile))) return true;
    return scanImports(textOf(packageFile)).some(({ specifier, names, passesOn }) => {
      const leadsTo = (dotted: string): boolean => this.#before.resolve(dotted, packageFile) === module;
      if (!names) return passesOn && leadsTo(specifier) && definition.test(textOf(module));
      return names.some((imported) => imported.as === name && !leadsTo(submodule(specifier, imported.name)));
    });
  }
}
