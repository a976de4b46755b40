import { basename, dirname, extname, resolve } from "node:path";
import { visit } from "jsonc-parser";
import { isMoved, type Relocation, type Repairs } from "../../bindings/moving.ts";
import { type PathMove, pathAfter } from "../../files/layout.ts";
import { Modules } from "./modules.ts";
import { respellPath } from "./move-specifiers.ts";
import { baseUrlOf, TSCONFIG_NAME, tsconfigChain } from "./tsconfig.ts";

const PACKAGE_PATHS = /^(?:main|module|types|typings|browser|source|bin|man|exports|imports|files|workspaces)(?:\.|$)/;
const TSCONFIG_PATHS =
  /^(?:files|include|exclude|references\.\d+\.path|compilerOptions\.(?:paths|baseUrl|rootDirs?|typeRoots|outDir))(?:\.|$)/;
/** Other values there name packages. */
const RELATIVE_ONLY = /^(?:extends|imports|browser\.)/;
const LOCAL_DEPENDENCY = /^(?:file|link):/;

/** Has the paths in each package.json and tsconfig follow the move. */
export function repairManifests(relocation: Relocation, repairs: Repairs): void {
  const modules = new Modules(relocation.before);
  for (const path of relocation.before.files) {
    if (basename(path) === "package.json" || TSCONFIG_NAME.test(basename(path)))
      repairManifest(path, modules, relocation, repairs);
  }
}

function repairManifest(path: string, modules: Modules, { moves, before }: Relocation, repairs: Repairs): void {
  const isPackage = basename(path) === "package.json";
  const source = before.textOf(path);
  const baseUrl = isPackage ? undefined : baseUrlOf(tsconfigChain(path));
  visit(source, {
    onLiteralValue(value: unknown, offset, length, _line, _column, keys) {
      if (typeof value !== "string" || source.slice(offset + 1, offset + length - 1) !== value) return;
      const key = keys().join(".");
      const lead =
        /^!/.exec(value)?.[0] ?? (/ependencies\./.test(key) ? LOCAL_DEPENDENCY.exec(value)?.[0] : undefined) ?? "";
      const isPath = RELATIVE_ONLY.test(key)
        ? value.startsWith(".")
        : lead.length > 1 || (isPackage ? PACKAGE_PATHS : TSCONFIG_PATHS).test(key);
      if (!isPath) return;

      const ownBase = key.startsWith("compilerOptions.paths") ? baseUrl : undefined;
      const base = ownBase ?? dirname(path);
      const newBase = ownBase ? pathAfter(moves, ownBase) : dirname(pathAfter(moves, path));
      const fixed = value.slice(lead.length).replace(/[^/]*[*?].*/, "");
      if (!fixed) return;
      const text = respellPath(fixed, base, newBase, [...moves, ...impliedMoves(resolve(base, fixed), modules, moves)]);
      const from = offset + 1 + lead.length;
      if (text !== fixed)
        repairs.change(path, { from, to: from + fixed.length, text: JSON.stringify(text).slice(1, -1) });
    },
  });
}

/** `lib/main` stands for `lib/main.js`. */
function impliedMoves(path: string, modules: Modules, moves: readonly PathMove[]): PathMove[] {
  const file = extname(path) || modules.layout.kindOf(path) ? undefined : modules.moduleAt(path);
  return file && isMoved(moves, file) ? [{ from: path, to: pathAfter(moves, file) }] : [];
}
