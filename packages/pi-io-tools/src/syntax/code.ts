import type { SgNode } from "@ast-grep/napi";
import type { TextDocument } from "../text/document.ts";
import { TOO_DEEP } from "./limits.ts";
import { detailOf, type Outline, type OutlineEntry, type Parsed } from "./outline.ts";
import type { Declaration, DeclarationRules, Syntax } from "./syntax.ts";
import { anyKind, isTooDeep, kindOf, parseTree, syntaxErrors } from "./tree.ts";

/** An error that runs on for longer has another cause, such as a missing brace. */
const MAX_GAP_LINES = 5;
const ABOUT_THE_FILE = /^(?:#!|\/\/!)/;

export async function parseCode(syntax: Syntax, document: TextDocument): Promise<Parsed> {
  const { grammar, declarations, layoutErrors, isKnownGap } = syntax;
  if ("scan" in declarations) {
    const { scan, errorsIn, commentOpening } = declarations;
    return { outline: () => scan(document), errors: () => errorsIn(document), commentOpening };
  }
  const root = await parseTree(grammar, syntax.withoutGaps?.(document.text) ?? document.text);
  return {
    outline: () => outlineOf(declarations, root, document),
    errors: () => [...syntaxErrors(root), ...(layoutErrors?.(root, document) ?? [])],
    isKnownGap:
      isKnownGap && (({ line, last = line }) => last - line < MAX_GAP_LINES && isKnownGap(document.line(line))),
    commentOpening: declarations.commentOpening,
  };
}

export function outlineOf(rules: Syntax["declarations"], root: SgNode, document: TextDocument): Outline {
  if ("scan" in rules) return rules.scan(document);
  if (isTooDeep(root)) throw new RangeError(`The file ${TOO_DEEP}.`);
  const outline: Outline = [];
  const open: { entry: OutlineEntry; end: number }[] = [];
  let signature: OutlineEntry | undefined;
  for (const node of root.findAll({ rule: anyKind(rules.kinds) })) {
    const declaration = rules.describe(node);
    if (!declaration) continue;
    const { start, end } = node.range();
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= start.index) open.pop();
    const entry = {
      ...entryFor(rules, declaration, node, open.at(-1)?.entry.path ?? [], document),
      depth: open.length + 1,
    };
    const symbol = symbolOf(entry, signature, document);
    if (symbol === entry) outline.push(entry);
    symbol.last = entry.last;
    symbol.ownsLines &&= entry.ownsLines;
    signature = declaration.isOverload ? symbol : undefined;
    open.push({ entry, end: end.index });
  }
  return outline;
}

/** Overloads and their implementation are one symbol, so an entry may belong to the `signature` above it. */
function symbolOf(entry: OutlineEntry, signature: OutlineEntry | undefined, document: TextDocument): OutlineEntry {
  if (signature?.kind !== entry.kind || signature.path.join() !== entry.path.join()) return entry;
  const between = document.slice({ first: signature.last + 1, last: entry.commentFirst - 1 });
  return between.every((line) => !line.trim()) ? signature : entry;
}

function entryFor(
  rules: DeclarationRules,
  { name, kind, owners = [], parameters, detail, alias, isSecondary }: Declaration,
  node: SgNode,
  parents: string[],
  document: TextDocument,
): OutlineEntry {
  let outer = node;
  for (let parent = outer.parent(); parent && rules.wraps(parent, outer); parent = outer.parent()) outer = parent;
  const head = firstAttribute(rules, outer);
  const from = head.range().start.index;
  const to = outer.range().end.index;
  const first = document.lineAt(from);
  const last = document.lineAt(Math.max(from, to - 1));
  const lead = document.text.slice(document.start(first), from);
  const trail = document.text.slice(to, document.start(last + 1));
  const ownsLines = !lead.trim() && rules.trailer.test(trail) && !rules.sharesStatement?.(node);
  return {
    path: [...parents, ...owners, name],
    ownNames: owners.length + 1,
    isSecondary,
    kind,
    detail: detail ?? detailOf(parameters?.text() ?? ""),
    alias,
    first,
    last,
    commentFirst: commentStart(rules, head, first, document),
    ownsLines,
  };
}

/** Comments may stand between a declaration's attributes. */
function firstAttribute({ attributeKinds, commentKinds }: DeclarationRules, node: SgNode): SgNode {
  let head = node;
  for (let previous = node.prev(); previous; previous = previous.prev()) {
    if (attributeKinds.includes(kindOf(previous))) head = previous;
    else if (attributeKinds.length === 0 || !commentKinds.includes(kindOf(previous))) break;
  }
  return head;
}

function commentStart(rules: DeclarationRules, node: SgNode, first: number, document: TextDocument): number {
  let line = first;
  for (
    let previous = node.prev();
    previous && rules.commentKinds.includes(kindOf(previous));
    previous = previous.prev()
  ) {
    const { start, end } = previous.range();
    const startsLine = !document.text.slice(document.start(start.line + 1), start.index).trim();
    // Some grammars count a comment's line break as part of it.
    const isAbove = document.lineAt(end.index - 1) + 1 === line;
    if (!isAbove || !startsLine || ABOUT_THE_FILE.test(previous.text())) break;
    line = start.line + 1;
  }
  return line;
}
