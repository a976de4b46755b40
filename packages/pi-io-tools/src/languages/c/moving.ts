import { rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, normalize, resolve } from "node:path";
import { isMoved, type Moving, type Relocation, type Repairs, routeFrom } from "../../bindings/moving.ts";
import { isAtOrUnder, pathAfter, textOnDisk } from "../../files/layout.ts";
import { INCLUDED, includeResolver } from "./imports.ts";
import { databaseFor } from "./server.ts";

const BUILD_FILE = /^(?:CMakeLists\.txt|(?:GNU)?[Mm]akefile(?:\.am)?|meson\.build)$/;
const SOURCE_PATH = /(?<![^\s(:='"])[\w./+-]+\.(?:[ch]|[ch]pp|[ch]xx|cc|hh)(?![^\s)'"\\:])/g;
const DATABASE = "compile_commands.json";

export const C_MOVING: Moving = {
  async repair(relocation: Relocation, repairs: Repairs) {
    repairIncludes(relocation, repairs);
    for (const path of relocation.before.files.filter((file) => BUILD_FILE.test(basename(file))))
      repairBuildFile(path, relocation, repairs);
  },
  // The database names the project by absolute paths, through which the server would see the files that have not moved.
  prepareCopy(root, copy) {
    const database = databaseFor(root, join(root, DATABASE));
    const text = database?.endsWith(DATABASE) && textOnDisk(database);
    if (!text) return;
    const quoted = (path: string): string => JSON.stringify(path).slice(1, -1);
    rmSync(join(copy, DATABASE), { force: true });
    writeFileSync(
      join(copy, DATABASE),
      text.replaceAll(quoted(root), () => quoted(copy)),
    );
  },
};

function repairIncludes({ moves, before, after, suspects }: Relocation, repairs: Repairs): void {
  const resolveBefore = includeResolver(before);
  const resolveAfter = includeResolver(after);
  for (const path of suspects) {
    const newPath = pathAfter(moves, path);
    for (const { index: offset, 0: specifier } of before.textOf(path).matchAll(INCLUDED)) {
      const range = { from: offset, to: offset + specifier.length };
      const [target, ...rivals] = resolveBefore(specifier, path);
      repairs.settle(path, range);
      if (!target) continue;
      if (rivals.length > 0) {
        if ([target, ...rivals].some((file) => isMoved(moves, file)))
          repairs.blockers.push({ path, offset, reason: "This may mean the moved file or another of its name" });
        continue;
      }
      const name = specifier.slice(1, -1);
      const wanted = pathAfter(moves, target);
      const relative = `"${routeFrom(dirname(newPath), wanted)}"`;
      const isBeside = specifier.startsWith('"') && resolve(dirname(path), name) === target;
      // The folder through which it was found is on the include path, and the build will still name that one.
      const searched = target.slice(0, -normalize(name).length - 1);
      const throughPath = specifier.replace(name, () => routeFrom(searched, wanted));
      const fitsPath =
        !isBeside && isAtOrUnder(searched, wanted) && resolveAfter(throughPath, newPath).includes(wanted);
      const text = fitsPath ? throughPath : relative;
      if (text !== specifier && (wanted !== target || newPath !== path)) repairs.change(path, { ...range, text });
    }
  }
}

function repairBuildFile(path: string, { moves, before }: Relocation, repairs: Repairs): void {
  for (const { index, 0: route } of before.textOf(path).matchAll(SOURCE_PATH)) {
    const target = resolve(dirname(path), route);
    const wanted = pathAfter(moves, target);
    const folder = dirname(pathAfter(moves, path));
    if (before.kindOf(target) && resolve(folder, route) !== wanted)
      repairs.change(path, { from: index, to: index + route.length, text: routeFrom(folder, wanted) });
  }
}
