import { rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, normalize, parse, resolve } from "node:path";
import { isMoved, type Moving, type Relocation, type Repairs, routeFrom } from "../../bindings/moving.ts";
import { isAtOrUnder, pathAfter, textOnDisk } from "../../files/layout.ts";
import { INCLUDED, includeResolver } from "./imports.ts";
import { databaseFor } from "./server.ts";

const BUILD_FILE = /^(?:CMakeLists\.txt|(?:GNU)?[Mm]akefile(?:\.am)?|meson\.build)$/;
const SOURCE_PATH = /(?<![^\s(:='"])[\w./+-]+\.(?:[ch]|[ch]pp|[ch]xx|cc|hh)(?![^\s)'"\\:])/g;
const SOURCE = /\.(?:c|cc|cpp|cxx)$/;
const DATABASE = "compile_commands.json";

export const C_MOVING: Moving = {
  async repair(relocation: Relocation, repairs: Repairs) {
    repairIncludes(relocation, repairs);
    for (const path of relocation.before.files.filter((file) => BUILD_FILE.test(basename(file))))
      repairBuildFile(path, relocation, repairs);
    // A Makefile often names a source by its object file alone.
    for (const { from } of relocation.moves.filter((move) => SOURCE.test(move.from)))
      repairs.spellings.push(new RegExp(`\\b${parse(from).name.replace(/\W/g, "\\$&")}\\.(?:l?o|obj)\\b`, "g"));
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
  const includes = suspects.flatMap((path) =>
    [...before.textOf(path).matchAll(INCLUDED)].map(({ index, 0: specifier }) => ({ path, offset: index, specifier })),
  );
  for (const { path, offset, specifier } of includes) {
    const range = { from: offset, to: offset + specifier.length };
    const targets = resolveBefore(specifier, path);
    const [target, rival] = targets;
    repairs.settle(path, range);
    if (rival && targets.some((file) => isMoved(moves, file)))
      repairs.blockers.push({ path, offset, reason: "This may mean the moved file or another of its name" });
    if (!target || rival || !(isMoved(moves, target) || isMoved(moves, path))) continue;
    const newPath = pathAfter(moves, path);
    const wanted = pathAfter(moves, target);
    const throughPath = throughIncludePath(specifier, path, target, wanted);
    const fits = throughPath && resolveAfter(throughPath, newPath).includes(wanted);
    const text = fits ? throughPath : `"${routeFrom(dirname(newPath), wanted)}"`;
    if (text !== specifier) repairs.change(path, { ...range, text });
  }
}

/** A header that was not found beside its includer was found through a folder that the build will still name. */
function throughIncludePath(specifier: string, path: string, target: string, wanted: string): string | undefined {
  const name = specifier.slice(1, -1);
  if (specifier.startsWith('"') && resolve(dirname(path), name) === target) return undefined;
  const searched = target.slice(0, -normalize(name).length - 1);
  return isAtOrUnder(searched, wanted) ? specifier.replace(name, () => routeFrom(searched, wanted)) : undefined;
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
