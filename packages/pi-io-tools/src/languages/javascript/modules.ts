import { dirname, extname, join, resolve } from "node:path";
import type { Layout } from "../../files/layout.ts";
import { Aliases, wildcardOf } from "./aliases.ts";
import { parseManifest } from "./tsconfig.ts";

/** The source files that an import of a built file means. */
const SOURCES_OF: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".js", ".jsx", ".d.ts"],
  ".jsx": [".tsx", ".jsx"],
  ".mjs": [".mts", ".mjs", ".d.mts"],
  ".cjs": [".cts", ".cjs", ".d.cts"],
};
const IMPLIED_EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue"];

export function isRelative(specifier: string): boolean {
  return /^\.\.?(?:\/|$)/.test(specifier);
}

/** Finds the file that a specifier means, by the rules that Node, TypeScript and bundlers have between them. */
export class Modules {
  readonly layout: Layout;
  readonly aliases: Aliases;

  constructor(layout: Layout) {
    this.layout = layout;
    this.aliases = new Aliases(layout);
  }

  resolve(specifier: string, from: string): string | undefined {
    const folder = dirname(from);
    if (isRelative(specifier)) {
      const path = resolve(folder, specifier);
      return /(?:^|\/)\.{0,2}$/.test(specifier) ? this.#entryOf(path) : this.moduleAt(path);
    }
    for (const { pattern, target } of this.aliases.in(folder)) {
      const wildcard = wildcardOf(pattern, specifier);
      const found = wildcard !== undefined && this.moduleAt(resolve(target.replaceAll("*", () => wildcard)));
      if (found) return found;
    }
    return undefined;
  }

  /** The file at a path whose extension or `index` may be left out. */
  moduleAt(path: string): string | undefined {
    return this.#fileAt(path) ?? this.#entryOf(path);
  }

  #fileAt(path: string): string | undefined {
    const extension = extname(path);
    const stem = path.slice(0, path.length - extension.length);
    const sources = (SOURCES_OF[extension] ?? [extension]).map((ending) => stem + ending);
    const implied = IMPLIED_EXTENSIONS.map((ending) => path + ending);
    return [...sources, ...implied].find((candidate) => this.layout.kindOf(candidate) === "file");
  }

  #entryOf(folder: string): string | undefined {
    if (this.layout.kindOf(folder) !== "folder") return undefined;
    const manifest = join(folder, "package.json");
    const { main } = this.layout.kindOf(manifest) ? parseManifest<{ main: unknown }>(this.layout.textOf(manifest)) : {};
    const entries = typeof main === "string" ? [main, join(main, "index"), "index"] : ["index"];
    return entries.map((entry) => this.#fileAt(resolve(folder, entry))).find(Boolean);
  }
}
