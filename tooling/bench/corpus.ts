import { cpSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, installPinned, testRepo } from "../testkit/index.ts";

/** Real third-party TypeScript: 363 files and 235,000 lines under `src/`. */
const CORPUS = "effect@3.22.6";

/** A throwaway git repository that holds the corpus's source, with a manifest, a tsconfig and its dependencies. */
export function corpusRepo(): string {
  const modules = installPinned(CORPUS);
  const repository = testRepo();
  cpSync(join(modules, "effect/src"), join(repository, "src"), { recursive: true });
  for (const dependency of ["fast-check", "pure-rand", "@standard-schema/spec"]) {
    cpSync(join(modules, dependency), join(repository, "node_modules", dependency), { recursive: true });
  }
  const compilerOptions = {
    strict: true,
    target: "es2022",
    module: "nodenext",
    noEmit: true,
    skipLibCheck: true,
    types: [],
  };
  commitFiles(repository, {
    ".gitignore": "node_modules/\n.fallow/\n",
    "package.json": JSON.stringify({ name: "corpus", type: "module", main: "src/index.ts" }),
    "tsconfig.json": JSON.stringify({ compilerOptions, include: ["src"] }),
  });
  return repository;
}
