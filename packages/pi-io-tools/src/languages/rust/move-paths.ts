import type { SgNode } from "@ast-grep/napi";
import type { Splice } from "../../text/splice.ts";

/** One module's move, as a file sees it. Paths are from the crate's root. */
export interface ModuleMove {
  from: readonly string[];
  to: readonly string[];
  /** The word by which the file names that root. */
  root: string;
  /** The file's own module, if it is in that crate. */
  own: readonly string[] | undefined;
}

const NOT_CODE = ["string_literal", "raw_string_literal", "line_comment", "block_comment"];
const LEADING_PATH = /(?:\$?\w+\s*::\s*)*$/;
const LOOK_BEHIND = 300;

/** Goes by the text, so that paths in macros and in inactive code are found too. One that it cannot repair is left to the rehearsal. */
export function repairPaths(root: SgNode, text: string, move: ModuleMove): Splice[] {
  const rangesOf = (kinds: string[]): { from: number; to: number; node: SgNode }[] =>
    root
      .findAll({ rule: { any: kinds.map((kind) => ({ kind })) } })
      .map((node) => ({ from: node.range().start.index, to: node.range().end.index, node }));
  const around = <R extends { from: number; to: number }>(ranges: R[], at: number): R[] =>
    ranges.filter(({ from, to }) => from < at && at < to);
  const prose = rangesOf(NOT_CODE);
  const uses = rangesOf(["use_declaration"]);
  const lists = rangesOf(["scoped_use_list"]);
  const inlineModules = rangesOf(["mod_item"]).filter(({ node }) => node.field("body"));
  const scopeAt = (at: number): string[] | undefined =>
    move.own && [...move.own, ...around(inlineModules, at).map(({ node }) => node.field("name")?.text() ?? "")];
  const oldName = move.from.at(-1) ?? "";
  const isSameParent = same(move.from.slice(0, -1), move.to.slice(0, -1));

  const names = [...text.matchAll(new RegExp(`\\b${oldName}\\b`, "g"))].flatMap(({ index }): Splice[] => {
    const to = index + oldName.length;
    const isInUse = around(uses, index).length > 0;
    const goesOn = /^\s*::/.test(text.slice(to, to + 20));
    if (around(prose, index).length > 0 || !(goesOn || isInUse)) return [];
    const lead = LEADING_PATH.exec(text.slice(Math.max(0, index - LOOK_BEHIND), index))?.[0] ?? "";
    const heads = around(lists, index).flatMap(({ node }) => node.field("path") ?? []);
    const outer = heads.filter((head) => head.range().end.index < index).flatMap((head) => segmentsOf(head.text()));
    if (!same(resolve([...outer, ...segmentsOf(lead), oldName], scopeAt(index), move), move.from)) return [];

    const keepsName = !goesOn && !/^\s+as\b/.test(text.slice(to, to + 20)) && move.to.at(-1) !== oldName;
    const alias = keepsName ? ` as ${oldName}` : "";
    if (isSameParent) return [{ from: index, to, text: move.to.at(-1) + alias }];
    const from = index - lead.length;
    const start = lead.startsWith("$")
      ? `$${move.root}`
      : lead.startsWith(`${move.root}:`) || !move.own
        ? move.root
        : "crate";
    const full = [start, ...move.to].join("::") + alias;
    if (outer.length === 0) return [{ from, to, text: full }];
    const base = resolve(outer, scopeAt(index), move) ?? [];
    if (same(base, move.to.slice(0, base.length)))
      return [{ from, to, text: move.to.slice(base.length).join("::") + alias }];
    return leaveList(around(lists, index).at(-1)?.node, text, { from, to, text: full }, oldName);
  });
  if (isSameParent || !same(move.own?.slice(0, move.from.length), move.from)) return names;

  const climbs = [...text.matchAll(/(?<![\w:])super(?:::super)*(?=::)/g)].flatMap(({ index, 0: climb }) => {
    const target = resolve(segmentsOf(climb), scopeAt(index), move) ?? [];
    const isRepaired = names.some(({ from, to }) => from <= index && index < to);
    if (isRepaired || around(prose, index).length > 0 || target.length >= move.from.length) return [];
    return { from: index, to: index + climb.length, text: ["crate", ...target].join("::") };
  });
  return [...names, ...climbs];
}

/** Takes an entry out of `use a::{b, c}`, and gives it a `use` of its own, with the same attributes and visibility. */
function leaveList(list: SgNode | undefined, text: string, path: Splice, name: string): Splice[] {
  const entries = list?.field("list")?.namedChildren() ?? [];
  const index = entries.findIndex((node) => node.range().start.index === path.from);
  const declaration = list?.ancestors().find((node) => node.kind() === "use_declaration");
  const end = entries[index]?.range().end.index;
  if (!declaration || end === undefined) return [];

  let first = declaration;
  while (first.prev()?.kind() === "attribute_item") first = first.prev() ?? first;
  const start = first.range().start.index;
  const head = text.slice(start, declaration.field("argument")?.range().start.index);
  const indent = /(?<=^|\n)[ \t]*$/.exec(text.slice(text.lastIndexOf("\n", start) + 1, start))?.[0] ?? "";
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const after = declaration.range().end.index;
  const added = `${newline}${indent}${head}${path.text}${text.slice(path.to, end)};`;

  // The comma before the last entry goes with it, unless it goes with the entry before.
  const comma = /^\s*,\s*/.exec(text.slice(end, after))?.[0] ?? "";
  const previous = entries[index - 1];
  const from = comma || !previous || previous.text().includes(name) ? path.from : previous.range().end.index;
  return [
    { from, to: end + comma.length, text: "" },
    { from: after, to: after, text: added },
  ];
}

function resolve(
  segments: readonly string[],
  scope: readonly string[] | undefined,
  move: ModuleMove,
): string[] | undefined {
  const [first, ...rest] = segments;
  if (first === move.root || (scope && first === "crate")) return rest;
  if (!scope) return undefined;
  const climbs = segments.filter((segment) => segment === "super").length;
  return [
    ...scope.slice(0, scope.length - climbs),
    ...segments.filter((segment) => segment !== "super" && segment !== "self"),
  ];
}

function segmentsOf(path: string): string[] {
  return path.match(/\w+/g) ?? [];
}

export function same(a: readonly string[] | undefined, b: readonly string[]): boolean {
  return a?.join("::") === b.join("::");
}
