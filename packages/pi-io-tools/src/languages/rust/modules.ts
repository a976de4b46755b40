import { basename, dirname, join, relative, sep } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import type { Layout } from "../../files/layout.ts";

/** Where a file stands in its package. */
export interface Module {
  /** The package's `src` folder. */
  source: string;
  /** The name by which other crates know the package. */
  crate: string;
  /** Empty for a crate's root. Missing for a test, an example or a further binary, which is a crate of its own. */
  path: string[] | undefined;
}

export function moduleAt(file: string, layout: Layout): Module | undefined {
  const folder = foldersUpFrom(dirname(file)).find((parent) => layout.kindOf(join(parent, "Cargo.toml")));
  if (!folder) return undefined;
  const crate = crateNameIn(layout.textOf(join(folder, "Cargo.toml"))) ?? basename(folder).replaceAll("-", "_");
  const source = join(folder, "src");
  const parts = relative(source, file).replace(/\.rs$/, "").split(sep);
  if (["..", "bin"].includes(parts[0] ?? "")) return { source, crate, path: undefined };
  const isRoot = parts.length === 1 && ["lib", "main"].includes(parts[0] ?? "");
  return { source, crate, path: isRoot || parts.at(-1) === "mod" ? parts.slice(0, -1) : parts };
}

export function crateNameIn(manifest: string): string | undefined {
  const nameIn = (table: string): string | undefined =>
    new RegExp(`^\\[${table}\\](?:(?!\\n\\[)[\\s\\S])*?^name\\s*=\\s*"(.*?)"`, "m").exec(manifest)?.[1];
  return (nameIn("lib") ?? nameIn("package"))?.replaceAll("-", "_");
}

/** The files that hold a module. A package may have two roots. */
export function filesOf(source: string, path: readonly string[], layout: Layout): string[] {
  const stem = join(source, ...path);
  const candidates =
    path.length > 0 ? [`${stem}.rs`, join(stem, "mod.rs")] : [join(source, "lib.rs"), join(source, "main.rs")];
  return candidates.filter((file) => layout.kindOf(file) === "file");
}
