import type { SgNode } from "@ast-grep/napi";
import { anyKind, kindOf } from "../../syntax/tree.ts";
import { FOREIGN, type Owner, type Owners } from "./owners.ts";

const MAY_LINK =
  /\.prototype\s*=|__proto__|\bextends\b|(?:\.create|inherits|setPrototypeOf|assign|extend|mixin|merge)\(/i;
const COPIES = /(?:^|\.)(?:setPrototypeOf|assign|extend|mixin|merge)$/i;

/** Two expressions, one of which inherits or copies from the other. With `areMakers`, their prototypes do. */
interface Link {
  ends: (SgNode | null | undefined)[];
  areMakers?: boolean;
}

/** Pairs of owners that share members. An end that cannot be followed counts as foreign. */
export async function linksIn(files: ReadonlyMap<string, string>, owners: Owners): Promise<[Owner, Owner][]> {
  const pairs: [Owner, Owner][] = [];
  const kinds = anyKind(["call_expression", "assignment_expression", "class_heritage"]);
  for (const [path, text] of files) {
    const root = MAY_LINK.test(text) ? await owners.trees.rootOf(path) : undefined;
    for (const { ends, areMakers } of root?.findAll({ rule: kinds }).flatMap(linkAt) ?? []) {
      const found = await Promise.all(ends.map((node) => owners.of({ path, node })));
      const [heir = FOREIGN, ...sources] = found.map((owner) => {
        if (owner === undefined || owner === FOREIGN) return FOREIGN;
        return areMakers ? `${owner}.prototype` : owner;
      });
      for (const source of sources) pairs.push([heir, source]);
    }
  }
  return pairs;
}

/** The owner, with all that it is linked to. Nothing is reached through what is foreign. */
export function kinOf(owner: Owner, links: readonly [Owner, Owner][]): Set<Owner> {
  const kin = new Set([owner]);
  for (const one of kin) {
    for (const pair of one === FOREIGN ? [] : links.filter((link) => link.includes(one)))
      for (const end of pair) kin.add(end);
  }
  return kin;
}

function linkAt(node: SgNode): Link[] {
  if (kindOf(node) === "class_heritage") {
    const base = node.find({ rule: anyKind(["identifier", "member_expression"]) });
    return [{ ends: [node.parent()?.field("name"), base], areMakers: true }];
  }
  if (kindOf(node) === "assignment_expression") {
    const [left, right] = [node.field("left"), node.field("right")];
    if (left?.field("property")?.text() === "__proto__") return [{ ends: [left.field("object"), right] }];
    const takesWhole = left?.text().endsWith(".prototype") && !/^(?:object|call_expression)$/.test(kindOf(right));
    return takesWhole ? [{ ends: [left, right] }] : [];
  }
  const callee = node.field("function")?.text() ?? "";
  const args = (node.field("arguments")?.namedChildren() ?? []).filter(
    (arg) => !/^(?:object|null|true|false)$/.test(kindOf(arg)),
  );
  if (callee === "Object.create") {
    const holder = node.parent();
    return args[0] ? [{ ends: [holder?.field("name") ?? holder?.field("left"), args[0]] }] : [];
  }
  if (/(?:^|\.)inherits$/.test(callee)) return [{ ends: args, areMakers: true }];
  return COPIES.test(callee) ? [{ ends: args }] : [];
}
