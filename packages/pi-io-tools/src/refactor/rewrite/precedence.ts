// No table of operators: the new text is parsed, and whatever has come apart there gets parentheses.
import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "../../syntax/tree.ts";
import { holds, type Span, spanOf } from "./matches.ts";
import { IS_NO_EXPRESSION } from "./statements.ts";
import type { Unit } from "./substitute.ts";

const GROUPING = /parenthesized|tuple|generator_expression/;

/** Decides, over several parses, which units to wrap. */
export class Parentheses {
  readonly wrapped = new Set<string>();
  /** Parentheses were of no use to these, as in a string or in part of a name. */
  readonly #hopeless = new Set<string>();

  /** Returns whether anything has changed, so that the text must be made again. */
  review(root: SgNode, units: readonly Unit[]): boolean {
    const useless = units.filter(({ id, from, to }) => {
      const around = { from: from - 1, to: to + 1 };
      return this.wrapped.has(id) && !nodesAt(root, around).some((node) => GROUPING.test(kindOf(node)));
    });
    for (const { id } of useless) {
      this.wrapped.delete(id);
      this.#hopeless.add(id);
    }
    if (useless.length > 0) return true;
    const broken = units.filter(
      (unit) => !this.wrapped.has(unit.id) && !this.#hopeless.has(unit.id) && hasComeApart(root, unit),
    );
    // An outer unit may be whole again once its inner ones are.
    const innermost = broken.filter(
      ({ id }) => !broken.some((other) => other.id.startsWith(id) && /^[#/]/.test(other.id.slice(id.length))),
    );
    for (const { id } of innermost) this.wrapped.add(id);
    return innermost.length > 0;
  }
}

function hasComeApart(root: SgNode, unit: Unit): boolean {
  if (unit.from >= unit.to || IS_NO_EXPRESSION.test(unit.kind)) return false;
  const innermost = nodesAt(root, unit).at(-1);
  if (innermost) return isMisreadObject(innermost, unit);
  const parts = (pathTo(root, unit).at(-1)?.children() ?? []).filter((node) => holds(unit, spanOf(node)));
  const isCovered = parts[0] && spanOf(parts[0]).from === unit.from && spanOf(parts.at(-1) ?? parts[0]).to === unit.to;
  // A replacement may be meant as several arguments or several statements.
  return !(
    unit.isWhole &&
    isCovered &&
    parts.some((node) => kindOf(node) === "," || IS_NO_EXPRESSION.test(kindOf(node)))
  );
}

/** As the body of an arrow function, `{ a: 1 }` is a block, whatever the grammar takes it for. */
function isMisreadObject(node: SgNode, { isWhole }: Unit): boolean {
  if (!/arrow/.test(kindOf(node.parent())) || !node.text().startsWith("{")) return false;
  return !isWhole || !/;|\breturn\b/.test(node.text());
}

/** The nodes that have exactly this span, outermost first. */
function nodesAt(root: SgNode, span: Span): SgNode[] {
  return pathTo(root, span).filter((node) => holds(span, spanOf(node)));
}

function pathTo(root: SgNode, span: Span): SgNode[] {
  const path: SgNode[] = [];
  for (let node: SgNode | undefined = root; node; node = childHolding(node, span)) path.push(node);
  return path;
}

const childrenOf = new WeakMap<SgNode, { node: SgNode; span: Span }[]>();

function childHolding(parent: SgNode, span: Span): SgNode | undefined {
  const children = childrenOf.get(parent) ?? parent.children().map((node) => ({ node, span: spanOf(node) }));
  childrenOf.set(parent, children);
  return children.find((child) => holds(child.span, span))?.node;
}
