import { basename, dirname, join } from "node:path";
import { foldersUpFrom } from "pi-workbench-core/entry";
import type { Moving, Relocation, Repairs } from "../../bindings/moving.ts";
import { isAtOrUnder, layoutAfter, pathAfter } from "../../files/layout.ts";
import type { Grammar } from "../../syntax/grammar.ts";
import { parseTree } from "../../syntax/tree.ts";
import { TextDocument } from "../../text/document.ts";
import type { Splice } from "../../text/splice.ts";
import { Modules, PACKAGE_FILE } from "./modules.ts";
import { ModuleNames, Unnameable } from "./move-names.ts";
import { repairFromImport, repairImport, replacing, type Script } from "./move-statements.ts";
import { ENTRY_POINT, repairAttributes, repairNames, repairStrings } from "./move-uses.ts";

const SOURCE = /\.pyi?$/;
const MANIFEST = /^(?:pyproject\.toml|setup\.cfg)$/;
const STATEMENTS = { import_statement: repairImport, import_from_statement: repairFromImport };
const COMPUTED_IMPORT = /\b(?:import_module|__import__|iter_modules|walk_packages)\(\s*(?!["'][\w][\w.]*["']\s*[,)])/g;

export function movingFor(grammar: Grammar): Moving {
  return {
    companions: ({ from, to }) =>
      from.endsWith(".py") && to.endsWith(".py") ? [{ from: `${from}i`, to: `${to}i` }] : [],
    async repair(relocation: Relocation, repairs: Repairs) {
      const { moves, before, suspects } = relocation;
      const packageFiles = newPackageFiles(relocation);
      for (const path of packageFiles.keys()) repairs.created.set(path, "");
      const names = new ModuleNames(moves, before, layoutAfter(before, moves, packageFiles));
      for (const path of suspects.filter((suspect) => SOURCE.test(suspect))) {
        const script = { path, names, document: new TextDocument(before.textOf(path)) };
        await repairScript(script, grammar, repairs);
        warnOfLookups(script, relocation, repairs);
      }
      for (const path of before.files.filter((file) => MANIFEST.test(basename(file))))
        attempt(path, 0, repairs, () => repairNames(before.textOf(path), 0, ENTRY_POINT, path, names));
      const sources = before.files.filter((file) => SOURCE.test(file));
      const modules = moves.filter(({ from }) => sources.some((file) => isAtOrUnder(from, file)));
      repairs.spellings.push(...modules.flatMap(({ from }) => names.namesOf(from)).map(spellingOf));
    },
  };
}

async function repairScript(script: Script, grammar: Grammar, repairs: Repairs): Promise<void> {
  const { path, document } = script;
  const root = await parseTree(grammar, document.text);
  for (const [kind, repair] of Object.entries(STATEMENTS)) {
    for (const statement of root.findAll({ rule: { kind } })) {
      const range = replacing(statement, "");
      repairs.settle(path, range);
      attempt(path, range.from, repairs, () => repair(statement, script));
    }
  }
  attempt(path, 0, repairs, () => [...repairAttributes(root, script), ...repairStrings(root, script)]);
}

function attempt(path: string, offset: number, repairs: Repairs, repair: () => Splice[]): void {
  try {
    for (const splice of repair()) repairs.change(path, splice);
  } catch (error) {
    if (!(error instanceof Unnameable)) throw error;
    if (!repairs.blockers.some((known) => known.path === path && offset === 0))
      repairs.blockers.push({ path, offset, reason: error.message });
  }
}

/** A new folder in a package has to be one too, and so has the new home of a package's module. */
function newPackageFiles({ moves, before, after }: Relocation): Map<string, string> {
  const modules = new Modules(before);
  const files = new Map<string, string>();
  for (const { from, to } of moves.filter((move) => SOURCE.test(move.from) || modules.isPackage(move.from))) {
    const folders = foldersUpFrom(dirname(to));
    const newFolders = folders.filter((folder) => !before.kindOf(folder));
    const isInPackage = modules.isPackage(folders[newFolders.length] ?? "");
    if (!isInPackage && !modules.isPackage(dirname(from))) continue;
    for (const folder of newFolders.filter((made) => isInPackage || basename(made) !== "src"))
      if (!after.kindOf(join(folder, PACKAGE_FILE))) files.set(join(folder, PACKAGE_FILE), "");
  }
  return files;
}

function warnOfLookups({ path, document }: Script, { moves }: Relocation, repairs: Repairs): void {
  const warn = (pattern: RegExp, reason: string): void => {
    for (const { index } of document.text.matchAll(pattern)) repairs.warnings.push({ path, offset: index, reason });
  };
  warn(COMPUTED_IMPORT, "This computed import may lead to what is moved");
  if (dirname(pathAfter(moves, path)) !== dirname(path))
    warn(/\b__(?:file|package)__\b/g, "This depends on the folder that the file is in");
}

/** One word alone is too common to count, unless it is imported or run. */
function spellingOf(name: string): RegExp {
  const literal = name.replaceAll(".", "\\.");
  if (name.includes(".")) return new RegExp(`(?<![\\w.])${literal}(?!\\w)`, "g");
  return new RegExp(`(?<=\\b(?:import|from|automodule::) |-m )${literal}(?!\\w)|(?<=["'\`])${literal}(?=[.:]\\w)`, "g");
}
