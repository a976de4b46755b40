import type { Imports } from "../../bindings/imports.ts";
import { filesOf, moduleAt } from "./modules.ts";

const PATH_WORD = /\b[a-z_]\w*(?=\s*::)|(?<=(?:\bmod\s|::|::\s?\{[^{}]{0,500})\s?)\b[a-z_]\w*/g;

/** A file is taken to use each module of its package whose name stands in one of its paths. */
export const RUST_IMPORTS: Imports = {
  scan: (text) => [...new Set(text.match(PATH_WORD))].map((specifier) => ({ specifier, passesOn: false })),
  resolverFor(layout) {
    const modules = new Map(
      layout.files.filter((file) => file.endsWith(".rs")).map((file) => [file, moduleAt(file, layout)]),
    );
    const byName = Map.groupBy(modules.keys(), (file) => modules.get(file)?.path?.at(-1) ?? modules.get(file)?.crate);
    return (specifier, from) => {
      const own = modules.get(from);
      if (!own) return [];
      if (specifier === "crate") return filesOf(own.source, [], layout);
      if (specifier === "super") return filesOf(own.source, own.path?.slice(0, -1) ?? [], layout);
      return byName.get(specifier)?.filter((file) => modules.get(file)?.path !== undefined) ?? [];
    };
  },
};
