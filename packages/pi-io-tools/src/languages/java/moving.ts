import { basename, dirname, sep } from "node:path";
import { isMoved, type Moving, type Relocation, type Repairs, routeFrom } from "../../bindings/moving.ts";
import { isAtOrUnder, pathAfter } from "../../files/layout.ts";
import { IMPORT, PACKAGE, qualified } from "./imports.ts";

/** A file's class, with its package before and after the move. */
interface Type {
  path: string;
  name: string;
  from: string;
  to: string;
}

const NOT_CODE = /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\])+'|\/\/.*|\/\*[\s\S]*?\*\//g;
const SOURCE_ROOT = /^.*[\\/]src[\\/]\w+[\\/]java(?=[\\/]|$)/;
const PACKAGE_NAME = /^[\p{ID_Start}_]\p{ID_Continue}*(?:\.[\p{ID_Start}_]\p{ID_Continue}*)*$/u;
const QUALIFIED_TYPE = /(?<![\w.])((?:[a-z]\w*\.)+)(\p{Lu}\p{ID_Continue}*)/gu;

export const JAVA_MOVING: Moving = {
  async repair(relocation: Relocation, repairs: Repairs) {
    const { before, moves, suspects } = relocation;
    const sources = before.files.filter((path) => path.endsWith(".java"));
    if (!sources.some((path) => isMoved(moves, path))) return;
    const types = sources.map((path) => typeOf(path, relocation, repairs));
    const moved = types.filter(({ from, to }) => from !== to);
    for (const { from, name } of moved)
      if (from) repairs.spellings.push(new RegExp(`\\b${qualified(from, name).replace(/[.$]/g, "\\$&")}\\b`, "g"));
    for (const own of types.filter(({ path }) => suspects.includes(path))) {
      const text = before.textOf(own.path);
      repairQualifiedNames(own.path, text, moved, repairs);
      repairHeader(own, text, types, repairs);
      dropEmptiedImports(own.path, text, types, repairs);
    }
  },
};

function typeOf(path: string, { before, moves }: Relocation, repairs: Repairs): Type {
  const from = PACKAGE.exec(before.textOf(path))?.[1] ?? "";
  const type = { path, name: basename(path, ".java"), from, to: from };
  const newPath = pathAfter(moves, path);
  const block = (reason: string): Type => {
    repairs.blockers.push({ path, offset: 0, reason });
    return type;
  };
  if (basename(newPath) !== basename(path))
    return block("A class has its file's name. Use rename, which moves the file too");
  if (dirname(newPath) === dirname(path)) return type;
  const folders = from && sep + from.replaceAll(".", sep);
  if (!dirname(path).endsWith(folders))
    return block("Its package is not that of its folder, so its new package is unknown");
  const ownRoot = pathAfter(moves, dirname(path).slice(0, dirname(path).length - folders.length));
  const root = SOURCE_ROOT.exec(newPath)?.[0] ?? ownRoot;
  const to = routeFrom(root, dirname(newPath)).replaceAll("/", ".");
  if (to !== from && (!isAtOrUnder(root, newPath) || !PACKAGE_NAME.test(to)))
    return block("The new folder is no package of a source root");
  return { ...type, to };
}

/** In imports, code, comments and strings alike: a full name means the class wherever it stands. */
function repairQualifiedNames(path: string, text: string, moved: readonly Type[], repairs: Repairs): void {
  for (const { index, 1: prefix = "", 2: name } of text.matchAll(QUALIFIED_TYPE)) {
    const type = moved.find((candidate) => candidate.name === name && `${candidate.from}.` === prefix);
    if (type) repairs.change(path, { from: index, to: index + type.from.length, text: type.to });
  }
}

/** Sets the package, and imports the classes that were in sight without an import and no longer are. */
function repairHeader(own: Type, text: string, types: readonly Type[], repairs: Repairs): void {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const clause = PACKAGE.exec(text);
  const imports = [...text.matchAll(IMPORT)];
  const stars = imports.flatMap(([, name = "", star]) => (star ? name : []));
  const named = new Set(imports.map(([, name = ""]) => name.slice(name.lastIndexOf(".") + 1)));
  const words = new Set(text.replace(NOT_CODE, " ").match(/(?<![\w.])\p{Lu}\p{ID_Continue}*/gu));
  const namesakes = Map.groupBy(
    types.filter(({ name }) => words.has(name) && !named.has(name)),
    ({ name }) => name,
  );
  const lost = [...namesakes.values()].flatMap((rivals) => {
    // A class of the file's own package hides those of its star imports.
    const seen = (side: "from" | "to"): Type | undefined =>
      rivals.find((type) => type[side] === own[side]) ?? rivals.find((type) => stars.includes(type[side]));
    const meant = seen("from");
    return meant?.to && meant.to !== seen("to")?.to ? meant : [];
  });
  const added = [...new Set(lost.map(({ to, name }) => `import ${to}.${name};`))].sort().join(newline);

  if (own.to !== own.from) {
    const from = clause ? clause.index + clause[0].lastIndexOf(own.from) : Number(text.startsWith("\uFEFF"));
    repairs.change(own.path, {
      from,
      to: from + own.from.length,
      text: clause ? own.to : `package ${own.to};${newline}${newline}`,
    });
  }
  const last = imports.at(-1) ?? clause;
  const at = last ? last.index + last[0].length : Number(text.startsWith("\uFEFF"));
  const lead = newline.repeat(imports.length > 0 ? 1 : 2);
  if (added) repairs.change(own.path, { from: at, to: at, text: last ? lead + added : added + lead });
}

/** A package that is left empty cannot be imported. */
function dropEmptiedImports(path: string, text: string, types: readonly Type[], repairs: Repairs): void {
  for (const { index, 0: line, 1: name, 2: star } of text.matchAll(IMPORT)) {
    const members = types.filter(({ from }) => from === name);
    if (star && members.length > 0 && !types.some(({ to }) => to === name))
      repairs.change(path, { from: index, to: index + line.length, text: "" });
  }
}
