import { basename, dirname, join, resolve } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import { isAtOrUnder, type Layout } from "../../files/layout.ts";
import { baseUrlOf, parseManifest, TSCONFIG_NAME, tsconfigChain } from "./tsconfig.ts";

/** A specifier that stands for a path. Each may hold one `*`. */
export interface Alias {
  pattern: string;
  target: string;
  /** It starts with the name of one of the project's packages. */
  isPackage?: boolean;
}

interface Manifest {
  name: string;
  main: string;
  module: string;
  types: string;
  exports: unknown;
  imports: Record<string, unknown>;
}

/** Every way other than a relative path by which a project's files name each other. */
export class Aliases {
  readonly #layout: Layout;
  readonly #tsconfigs: Map<string, string[]>;
  readonly #packages: Alias[];
  readonly #byFolder = new Map<string, Alias[]>();

  constructor(layout: Layout) {
    this.#layout = layout;
    this.#tsconfigs = Map.groupBy(
      layout.files.filter((path) => TSCONFIG_NAME.test(basename(path))),
      (path) => dirname(path),
    );
    const manifests = layout.files.filter((path) => basename(path) === "package.json");
    this.#packages = manifests.flatMap((path) => packageAliases(dirname(path), this.#manifestIn(dirname(path))));
  }

  /** Those that hold in a folder, the one that wins first. */
  in(folder: string): Alias[] {
    const known = this.#byFolder.get(folder);
    if (known) return known;
    const configured = foldersUpFrom(folder).find((parent) => this.#tsconfigs.has(parent)) ?? "";
    const paths = (this.#tsconfigs.get(configured) ?? []).flatMap((path) => this.#pathsOf(path));
    const own = this.packageAround(folder);
    const subpaths = own ? mapped(own, this.#manifestIn(own).imports ?? {}, "") : [];
    const aliases = [...paths, ...subpaths, ...this.#packages];
    this.#byFolder.set(folder, aliases);
    return aliases;
  }

  packageAround(folder: string): string | undefined {
    const layout = this.#layout;
    return foldersUpFrom(folder).find(
      (parent) => isAtOrUnder(layout.root, parent) && layout.kindOf(join(parent, "package.json")),
    );
  }

  #manifestIn(folder: string): Partial<Manifest> {
    return parseManifest<Manifest>(this.#layout.textOf(join(folder, "package.json")));
  }

  #pathsOf(tsconfig: string): Alias[] {
    const chain = tsconfigChain(tsconfig, this.#layout.textOf);
    const base = baseUrlOf(chain);
    const owner = chain.find(({ config }) => config.compilerOptions?.paths);
    const paths = owner ? mapped(base ?? dirname(owner.path), owner.config.compilerOptions?.paths ?? {}, "") : [];
    return base ? [...paths, { pattern: "*", target: join(base, "*") }] : paths;
  }
}

/** What stands in the place of the pattern's `*`, if the text fits it. */
export function wildcardOf(pattern: string, text: string): string | undefined {
  const [head = "", tail] = pattern.split("*", 2);
  if (tail === undefined) return pattern === text ? "" : undefined;
  const fits = text.length > head.length + tail.length && text.startsWith(head) && text.endsWith(tail);
  return fits ? text.slice(head.length, text.length - tail.length) : undefined;
}

function packageAliases(folder: string, { name, exports, types, module, main }: Partial<Manifest>): Alias[] {
  if (typeof name !== "string") return [];
  if (!exports) return mapped(folder, { ".": [types, module, main, "index"], "./*": "*" }, name);
  const hasSubpaths = Object.keys(exports).some((key) => key.startsWith("."));
  return mapped(folder, hasSubpaths ? exports : { ".": exports }, name);
}

/** An exact key wins, and then the one with the most before its `*`. */
function mapped(folder: string, targets: object, packageName: string): Alias[] {
  const rank = (key: string): number => (key.includes("*") ? key.indexOf("*") : Number.MAX_SAFE_INTEGER);
  return Object.entries(targets)
    .sort(([a], [b]) => rank(b) - rank(a))
    .flatMap(([key, value]) => {
      const pattern = packageName ? packageName + key.slice(1) : key;
      return stringsIn(value).map((target) => ({
        pattern,
        target: resolve(folder, target),
        isPackage: packageName !== "",
      }));
    });
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
