import type { SgNode } from "@ast-grep/napi";
import { oneLine } from "pi-workbench-core/host/text";
import type { TextDocument } from "../text/document.ts";
import { TOO_DEEP } from "./limits.ts";
import type { Outline, OutlineEntry, Parsed } from "./outline.ts";
import type { Declaration, DeclarationRules, Syntax } from "./syntax.ts";
import { anyKind, isTooDeep, kindOf, parseTree, syntaxErrors } from "./tree.ts";

const MAX_DETAIL_CHARS = 100;

export async function parseCode(
  { grammar, declarations, layoutErrors }: Syntax,
  document: TextDocument,
): Promise<Parsed> {
  const root = await parseTree(grammar, document.text);
  return {
    outline: () => outlineOf(declarations, root, document),
    errors: () => [...syntaxErrors(root), ...(layoutErrors?.(root, document) ?? [])],
    commentOpening: declarations.commentOpening,
  };
}

export function outlineOf(rules: DeclarationRules, root: SgNode, document: TextDocument): Outline {
  if (isTooDeep(root)) throw new RangeError(`The file ${TOO_DEEP}.`);
  const outline: Outline = [];
  const open: { entry: OutlineEntry; end: number }[] = [];
  let signature: OutlineEntry | undefined;
  for (const node of root.findAll({ rule: anyKind(rules.kinds) })) {
    const declaration = rules.describe(node);
    if (!declaration) continue;
    const { start, end } = node.range();
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= start.index) open.pop();
    const entry = entryFor(rules, declaration, node, open.at(-1)?.entry.path ?? [], document);
    // Overloads and their implementation are one symbol.
    const overloaded =
      signature?.path.join() === entry.path.join() && signature?.kind === entry.kind ? signature : undefined;
    const isAdjacent =
      overloaded &&
      document.slice({ first: overloaded.last + 1, last: entry.commentFirst - 1 }).every((line) => !line.trim());
    if (isAdjacent) Object.assign(overloaded, { last: entry.last, ownsLines: overloaded.ownsLines && entry.ownsLines });
    else outline.push(entry);
    signature = declaration.isOverload ? (isAdjacent ? overloaded : entry) : undefined;
    open.push({ entry, end: end.index });
  }
  return outline;
}

function entryFor(
  rules: DeclarationRules,
  { name, kind, owners = [], parameters, isSecondary }: Declaration,
  node: SgNode,
  parents: string[],
  document: TextDocument,
): OutlineEntry {
  let outer = node;
  for (let parent = outer.parent(); parent && rules.wraps(parent, outer); parent = outer.parent()) outer = parent;
  let head = outer;
  for (let previous = head.prev(); previous && rules.attributeKinds.includes(kindOf(previous)); previous = head.prev())
    head = previous;
  const from = head.range().start.index;
  const to = outer.range().end.index;
  const first = document.lineAt(from);
  const last = document.lineAt(Math.max(from, to - 1));
  const lead = document.text.slice(document.start(first), from);
  const trail = document.text.slice(to, document.start(last + 1));
  const ownsLines = !lead.trim() && rules.trailer.test(trail) && !rules.sharesStatement?.(node);
  const detail = oneLine(
    (parameters?.text() ?? "")
      .replace(/\s+/g, " ")
      .replace(/^\( | ?,? ?(?=\)$)/g, (part) => (part === "( " ? "(" : "")),
    MAX_DETAIL_CHARS,
  );
  return {
    path: [...parents, ...owners, name],
    ownNames: owners.length + 1,
    isSecondary,
    kind,
    detail,
    first,
    last,
    commentFirst: commentStart(rules, head, first, document),
    ownsLines,
  };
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
    if (end.line + 2 !== line || !startsLine || previous.text().startsWith("#!")) break;
    line = start.line + 1;
  }
  return line;
}
