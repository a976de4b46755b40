import type { SgNode } from "@ast-grep/napi";
import type { Resolver } from "../../bindings/resolver.ts";
import type { ServerTrees, Spot } from "../../bindings/trees.ts";
import { kindOf } from "../../syntax/tree.ts";

export const UNTYPED = /\.[cm]?jsx?$/i;

const MAX_BASES = 12;

/** Whether a class descends from one whose members the server does not know, as from a package without types. */
export async function hasUnknownBase(start: Spot, trees: ServerTrees, resolver: Resolver): Promise<boolean> {
  let { path, node } = start;
  for (let step = 0; step < MAX_BASES; step++) {
    const base = baseOf(node);
    if (!base) return false;
    const name = await trees.placeOf(path, base.field("property") ?? base);
    const [place] = await resolver.client.definitions(name, resolver.signal);
    if (place && !UNTYPED.test(place.path)) return false;
    if (!place || !resolver.projectFiles.includes(place.path)) return true;
    node = declaredBy(await trees.nameAt(place));
    path = place.path;
    if (!/^class/.test(kindOf(node))) return true;
  }
  return true;
}

function declaredBy(name: SgNode | null | undefined): SgNode | null | undefined {
  const declaration = name?.parent();
  if (kindOf(name) !== "shorthand_property_identifier") return declaration?.field("value") ?? declaration;
  // The server stops at `module.exports = { Base }`.
  const statements = name?.ancestors().at(-1)?.children();
  return statements?.find((statement) => statement.field("name")?.text() === name?.text());
}

function baseOf(node: SgNode | null | undefined): SgNode | undefined {
  const heritage = node?.children().find((child) => kindOf(child) === "class_heritage");
  return heritage?.namedChildren()[0];
}
