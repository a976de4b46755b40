import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { anyKind, kindOf } from "../../syntax/tree.ts";
import { type Hole, type Template, textOf } from "./template.ts";

export interface Span {
  from: number;
  to: number;
}

/** `kind` is that of a single node. */
export interface Capture extends Span {
  kind?: string;
}

export interface Match extends Span {
  node: SgNode;
  /** A list that is empty has no entry. */
  captures: Map<string, Capture>;
  /** Those that lie in it, outermost only. */
  inner: Match[];
  comments: Span[];
}

/** A match that cannot be rewritten without loss. */
export interface Skip {
  offset: number;
  reason: string;
}

interface Search {
  rule: NapiConfig["rule"];
  pattern: Template;
  commentKinds: readonly string[];
  /** Why a node must be left, if it must. */
  objection(node: SgNode): string | undefined;
}

const HOLDS_MORE = "they hold more than the pattern, such as async or an else, which would be lost";

/** The outermost matches, each with those inside it. */
export function findMatches(root: SgNode, text: string, search: Search): { matches: Match[]; skips: Skip[] } {
  const matches: Match[] = [];
  const skips: Skip[] = [];
  const open: Match[] = [];
  for (const node of root.findAll({ rule: search.rule })) {
    const match = readMatch(node, search);
    const reason = isAllOf(match, text, search.pattern) ? search.objection(node) : HOLDS_MORE;
    if (reason) {
      skips.push({ offset: match.from, reason });
      continue;
    }
    while ((open.at(-1)?.to ?? Number.POSITIVE_INFINITY) <= match.from) open.pop();
    (open.at(-1)?.inner ?? matches).push(match);
    open.push(match);
  }
  return { matches, skips };
}

export function spanOf(node: SgNode): Span {
  const { start, end } = node.range();
  return { from: start.index, to: end.index };
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

function readMatch(node: SgNode, { pattern, commentKinds }: Search): Match {
  const captures = new Map<string, Capture>();
  for (const hole of pattern.filter((part) => typeof part !== "string")) {
    const capture = captureOf(node, hole, commentKinds);
    if (capture) captures.set(hole.name, capture);
  }
  const comments = node.findAll({ rule: anyKind(commentKinds) }).map(spanOf);
  return { ...spanOf(node), node, captures, inner: [], comments };
}

function captureOf(match: SgNode, { name, isList }: Hole, commentKinds: readonly string[]): Capture | undefined {
  const single = isList ? undefined : match.getMatch(name);
  if (single) return { ...spanOf(single), kind: kindOf(single) };
  const items = match.getMultipleMatches(name).filter((node) => ![",", ...commentKinds].includes(kindOf(node)));
  const [first] = items;
  return first && { from: spanOf(first).from, to: spanOf(items.at(-1) ?? first).to };
}

/** The matcher passes over keywords and trailing clauses that the pattern lacks. */
function isAllOf({ from, to, captures, comments }: Match, text: string, pattern: Template): boolean {
  const code = (span: Span): string => {
    const cuts = comments.filter((comment) => holds(span, comment));
    const starts = [span.from, ...cuts.map((cut) => cut.to)];
    return starts.map((start, index) => text.slice(start, cuts[index]?.from ?? span.to)).join("");
  };
  const bare = (source: string): string => source.replace(/[\s,;]/g, "");
  const expected = bare(textOf(pattern, ({ name }) => code(captures.get(name) ?? { from, to: from })));
  return expected === bare(code({ from, to })) || expected === bare(text.slice(from, to));
}
