import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "./tree.ts";

const CONTEXT_CHARS = 200;

export function startOf(node: SgNode | null | undefined): number | undefined {
  return node?.range().start.index;
}

/** The closest node around this one whose kind matches. */
export function nearest(node: SgNode | null | undefined, kinds: RegExp): SgNode | undefined {
  return node?.ancestors().find((ancestor) => kinds.test(kindOf(ancestor)));
}

export function outermost(node: SgNode, kinds: RegExp): SgNode | undefined {
  return node.ancestors().findLast((ancestor) => kinds.test(kindOf(ancestor)));
}

/** Whether a node is one of those that its parent holds in a field. */
export function isIn(field: string, node: SgNode): boolean {
  return (
    node
      .parent()
      ?.fieldChildren(field)
      .some((child) => child.id() === node.id()) ?? false
  );
}

/** What stands before and after a name at `offset`, within the text of a string or a comment. */
export function around(node: SgNode, name: string, offset: number): { before: string; after: string } {
  const text = node.text();
  const at = offset - node.range().start.index;
  return {
    before: text.slice(Math.max(0, at - CONTEXT_CHARS), at),
    after: text.slice(at + name.length, at + name.length + CONTEXT_CHARS),
  };
}
