import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "../../syntax/tree.ts";
import type { TextDocument } from "../../text/document.ts";
import type { Splice } from "../../text/splice.ts";
import { submodule } from "./imports.ts";
import type { ModuleNames } from "./move-names.ts";

/** One file that is being repaired. */
export interface Script {
  path: string;
  document: TextDocument;
  names: ModuleNames;
}

/** `a.b` or `a.b as c` after `import`. */
interface Imported {
  node: SgNode;
  name: string;
  alias: string | undefined;
}

export function importedBy(statement: SgNode): Imported[] {
  return statement.fieldChildren("name").map((node) => {
    const isAliased = kindOf(node) === "aliased_import";
    const name = ((isAliased ? node.field("name") : node)?.text() ?? "").replace(/[\s\\]/g, "");
    return { node, name, alias: isAliased ? node.field("alias")?.text() : undefined };
  });
}

export function replacing(node: SgNode, text: string): Splice {
  const { start, end } = node.range();
  return { from: start.index, to: end.index, text };
}

/** A module that was one word keeps that word as its local name, so that no use has to change. */
export function repairImport(statement: SgNode, { path, names }: Script): Splice[] {
  return importedBy(statement).flatMap(({ node, name, alias }) => {
    const newName = names.respell(name, path);
    if (newName === name) return [];
    return replacing(node, withAlias(newName, alias ?? (name.includes(".") ? newName : name)));
  });
}

/** A name that is a module may now be in another package than the rest, and then gets a statement of its own. */
export function repairFromImport(statement: SgNode, script: Script): Splice[] {
  const { path, names, document } = script;
  const sourceNode = statement.field("module_name") as SgNode;
  const source = sourceNode.text().replace(/[\s\\]/g, "");
  const entries = importedBy(statement).map(({ node, name, alias }) => {
    if (!names.isSubmodule(source, name, path)) return { node, source: names.respell(source, path), text: node.text() };
    const { parent, leaf } = splitLast(names.respell(submodule(source, name), path));
    return { node, source: parent, text: leaf === name ? node.text() : withAlias(leaf, alias ?? name) };
  });
  const groups = [...Map.groupBy(entries, (entry) => entry.source)];
  const staying = groups.find(([from]) => from === source) ?? groups.findLast(([from]) => from);
  const [newSource, kept] = staying ?? [];
  const others = groups
    .filter(([from]) => from !== newSource)
    .map(([from, group]) => `${from && `from ${from} `}import ${group.map(({ text }) => text).join(", ")}`);
  if (!kept && others[0]) return [replacing(statement, others[0])];

  const splices = [replacing(sourceNode, newSource ?? names.respell(source, path))];
  const start = statement.range().start.index;
  const lead = document.text.slice(document.start(document.lineAt(start)), start);
  const separator = lead.trim() ? "; " : document.endingNear(document.lineAt(start)) + lead;
  if (others.length > 0) splices.unshift({ from: start, to: start, text: others.join(separator) + separator });
  const lastKept = entries.findLastIndex((entry) => entry.source === newSource);
  for (const [index, { node, source: from, text }] of entries.entries()) {
    if (from === newSource) splices.push(replacing(node, text));
    else splices.push(removal(node, index > lastKept, document));
  }
  return splices.filter(({ from, to, text }) => document.text.slice(from, to) !== text);
}

/** Takes a name out of its list with one comma, or with its line if it has that to itself. */
function removal(node: SgNode, isAtEnd: boolean, document: TextDocument): Splice {
  const { from, to } = replacing(node, "");
  const line = document.lineAt(from);
  if (document.line(line).trim() === `${node.text()},`)
    return { from: document.start(line), to: document.start(line + 1), text: "" };
  const before = /,(?:[ \t]|\\\r?\n)*$/.exec(document.text.slice(Math.max(0, from - 200), from))?.[0];
  if (isAtEnd && before) return { from: from - before.length, to, text: "" };
  return { from, to: to + (/^[ \t]*,[ \t]*/.exec(document.text.slice(to, to + 200))?.[0].length ?? 0), text: "" };
}

function splitLast(name: string): { parent: string; leaf: string } {
  const [, dots = "", parent = "", leaf = ""] = /^(\.*)(?:(.*)\.)?([^.]*)$/.exec(name) ?? [];
  return { parent: dots + parent, leaf };
}

function withAlias(name: string, alias: string): string {
  return name === alias ? name : `${name} as ${alias}`;
}
