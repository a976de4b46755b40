import { basename, dirname } from "node:path";
import type { Moving, Relocation, Repairs } from "../../bindings/moving.ts";
import { pathAfter } from "../../files/layout.ts";
import { importPathsIn, Packages } from "./imports.ts";

const PACKAGE_NAME = /(?<=^\uFEFF?package\s+)\w+?(?=(?:_test)?\b)/m;
const RUNS_ON_IMPORT = /^func init\(\)|^(?:import)?[ \t]+_ "/m;

export const GO_MOVING: Moving = {
  async repair(relocation: Relocation, repairs: Repairs) {
    const { moves, before, after, suspects } = relocation;
    const old = new Packages(before);
    const now = new Packages(after);
    for (const path of suspects) {
      for (const { offset, path: importPath } of importPathsIn(before.textOf(path))) {
        const range = { from: offset, to: offset + importPath.length };
        const folder = old.folderOf(importPath);
        const text = folder ? now.importPathOf(pathAfter(moves, folder)) : importPath;
        repairs.settle(path, range);
        if (!text) repairs.blockers.push({ path, offset, reason: "This package would be in no module" });
        else if (text !== importPath) repairs.change(path, { ...range, text });
      }
      repairClause(path, relocation, repairs);
    }
  },
};

/** A file that changes folders joins the package there. A package that moves whole keeps its name, and so do its uses. */
function repairClause(path: string, { moves, before }: Relocation, repairs: Repairs): void {
  const clause = PACKAGE_NAME.exec(before.textOf(path));
  const folder = dirname(pathAfter(moves, path));
  if (!clause || folder === dirname(path)) return;
  const { index, 0: name } = clause;
  if (pathAfter(moves, dirname(path)) === folder) {
    const isFirst = before.files.find((file) => dirname(file) === dirname(path) && file.endsWith(".go")) === path;
    if (isFirst && name === basename(dirname(path)) && name !== basename(folder))
      repairs.warnings.push({
        path,
        offset: index,
        reason: "The package keeps its name, which is no longer its folder's",
      });
    return;
  }
  const offset = before.textOf(path).search(RUNS_ON_IMPORT);
  if (offset >= 0)
    repairs.warnings.push({ path, offset, reason: "This will run only in programs that import the new package" });
  const neighbour = before.files.find((file) => dirname(file) === folder && file.endsWith(".go"));
  const text = neighbour ? PACKAGE_NAME.exec(before.textOf(neighbour))?.[0] : basename(folder).replace(/\W/g, "");
  if (text && text !== name && (neighbour || name !== "main"))
    repairs.change(path, { from: index, to: index + name.length, text });
}
