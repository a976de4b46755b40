// No table of operators: the new text is parsed, and whatever has come apart there gets parentheses.
import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "../../syntax/tree.ts";
import { holds, type Span, spanOf } from "./matches.ts";
import { IS_NO_EXPRESSION, isInBlock } from "./statements.ts";
import type { Unit } from "./substitute.ts";

const GROUPING = /parenthesized|tuple|generator_expression/;
/** Two characters that are one token once they touch. */
const FUSED = /^(?:--|\+\+|\/\*)/;

/** Decides, over several parses, which units to wrap. */
export class Parentheses {
  readonly wrapped = new Set<string>();
  /** Parentheses were of no use to these, as in a string or in part of a name. */
  readonly #hopeless = new Set<string>();

  /** Returns whether anything has changed, so that the text must be made again. */
  review(root: SgNode, text: string, units: readonly Unit[]): boolean {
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
      (unit) => !this.wrapped.has(unit.id) && !this.#hopeless.has(unit.id) && hasComeApart(root, text, unit),
    );
    // An outer unit may be whole again once its inner ones are.
    const innermost = broken.filter(
      ({ id }) => !broken.some((other) => other.id.startsWith(id) && /^[#/]/.test(other.id.slice(id.length))),
    );
    for (const { id } of innermost) this.wrapped.add(id);
    return innermost.length > 0;
  }
}

function hasComeApart(root: SgNode, text: string, unit: Unit): boolean {
  if (unit.from >= unit.to || IS_NO_EXPRESSION.test(unit.kind)) return false;
  const innermost = nodesAt(root, unit).at(-1);
  if (FUSED.test(text.slice(unit.from - 1, unit.from + 1))) return true;
  if (innermost) return isMisreadObject(innermost, unit) || isOnlyTolerated(innermost) || hasBareLineBreak(innermost);
  // The last of several statements takes the semicolon that was there.
  const span = { from: unit.from, to: unit.to + Number(text[unit.to] === ";") };
  const parts = (pathTo(root, unit).at(-1)?.children() ?? []).filter((node) => holds(span, spanOf(node)));
  const isCovered = parts[0] && spanOf(parts[0]).from === unit.from && spanOf(parts.at(-1) ?? parts[0]).to >= unit.to;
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

/** The grammars read `a || b ?? c`, `-a ** b` and `a as T.b` as they were meant, but no compiler does. */
function isOnlyTolerated(node: SgNode): boolean {
  const follower = node.next()?.text() ?? "";
  if (kindOf(node) === "type_cast_expression") return /^(?:[.[(?]|<<?$)/.test(follower);
  if (/^(?:unary|await)_expression$/.test(kindOf(node))) return follower === "**";
  const operators = [node, node.parent()].map((one) => one?.field("operator")?.text());
  return operators.includes("??") && (operators.includes("||") || operators.includes("&&"));
}

/** Python ends a statement at a line break after an operator, unless brackets are open. Its grammar does not. */
function hasBareLineBreak(node: SgNode): boolean {
  const breaks = (one: SgNode): boolean =>
    /_operator$/.test(kindOf(one)) &&
    one.children().some((child) => breaks(child) || child.range().end.line < (child.next()?.range().start.line ?? 0));
  return breaks(node) && !node.ancestors().some((outer) => /^[([{]$/.test(kindOf(outer.child(0))));
}

/** Says how a unit has taken in the code after it, where no parentheses can mend that. */
export function findOverrun(root: SgNode, text: string, units: readonly Unit[]): string | undefined {
  for (const { from, to } of units) {
    for (const node of pathTo(root, { from: to - 1, to })) {
      const span = spanOf(node);
      const taken = text.slice(to, span.to).replace(/^;?\s*/, "");
      if (span.from < from || taken === "") continue;
      if (kindOf(node) === "if_statement" && !isInBlock(node))
        return "an if would take the else of another; put braces in the replacement";
      if (/comment$/.test(kindOf(node)) && !/^(?:\/\/|#)/.test(taken))
        return "the replacement's comment would hide the rest of a line; put it elsewhere";
    }
  }
  return undefined;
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
