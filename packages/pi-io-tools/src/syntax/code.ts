import type { SgNode } from "@ast-grep/napi";
import { oneLine } from "pi-workbench-core/host/text";
import type { TextDocument } from "../text/document.ts";
import { type Declaration, declarationKinds, describeDeclaration } from "./declarations.ts";
import { type CodeLanguage, TOO_DEEP } from "./languages.ts";
import type { Outline, OutlineEntry, Parsed } from "./outline.ts";
import { anyKind, isTooDeep, kindOf, parseTree, syntaxErrors } from "./tree.ts";

const WRAPPERS = new Set([
  "export_statement",
  "ambient_declaration",
  "decorated_definition",
  "expression_statement",
  "lexical_declaration",
  "variable_declaration",
]);
const MAX_DETAIL_CHARS = 100;

export async function parseCode(language: CodeLanguage, document: TextDocument): Promise<Parsed> {
  const root = await parseTree(language, document.text);
  return { outline: () => outlineOf(language, root, document), errors: () => syntaxErrors(root) };
}

export function outlineOf(language: CodeLanguage, root: SgNode, document: TextDocument): Outline {
  if (isTooDeep(root)) throw new RangeError(`The file ${TOO_DEEP}.`);
  const outline: Outline = [];
  const open: { entry: OutlineEntry; end: number }[] = [];
  let signature: OutlineEntry | undefined;
  for (const node of root.findAll({ rule: anyKind(declarationKinds(language)) })) {
    const declaration = describeDeclaration(language, node);
    if (!declaration) continue;
    const { start, end } = node.range();
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= start.index) open.pop();
    const entry = entryFor(declaration, node, open.at(-1)?.entry.path ?? [], document);
    // Overloads and their implementation are one symbol.
    const overloaded =
      signature?.path.join() === entry.path.join() && signature?.kind === entry.kind ? signature : undefined;
    const isAdjacent =
      overloaded &&
      document.slice({ first: overloaded.last + 1, last: entry.commentFirst - 1 }).every((line) => !line.trim());
    if (isAdjacent) Object.assign(overloaded, { last: entry.last, ownsLines: overloaded.ownsLines && entry.ownsLines });
    else outline.push(entry);
    signature = kindOf(node).endsWith("_signature") ? (isAdjacent ? overloaded : entry) : undefined;
    open.push({ entry, end: end.index });
  }
  return outline;
}

function entryFor(
  { name, kind, callable }: Declaration,
  node: SgNode,
  parents: string[],
  document: TextDocument,
): OutlineEntry {
  let outer = node;
  for (let parent = outer.parent(); parent && wrapsOnly(parent, outer); parent = outer.parent()) outer = parent;
  let head = outer;
  for (let previous = head.prev(); previous && kindOf(previous) === "decorator"; previous = head.prev())
    head = previous;
  const [from, to] = [head.range().start.index, outer.range().end.index];
  const [first, last] = [document.lineAt(from), document.lineAt(Math.max(from, to - 1))];
  const lead = document.text.slice(document.start(first), from);
  const trail = document.text.slice(to, document.start(last + 1));
  const ownsLines =
    !lead.trim() &&
    /^[\s;,]*(?:$|\/\/|#\s|\/\*.*\*\/\s*$)/.test(trail) &&
    (outer !== node || kindOf(node) !== "variable_declarator");
  const parameters = callable?.field("parameters")?.text() ?? "";
  const detail = oneLine(
    parameters.replace(/\s+/g, " ").replace(/^\( | ?,? ?(?=\)$)/g, (part) => (part === "( " ? "(" : "")),
    MAX_DETAIL_CHARS,
  );
  return {
    path: [...parents, name],
    kind,
    detail,
    first,
    last,
    commentFirst: commentStart(head, first, document),
    ownsLines,
  };
}

function wrapsOnly(parent: SgNode, child: SgNode): boolean {
  if (!WRAPPERS.has(kindOf(parent))) return false;
  return (
    kindOf(child) !== "variable_declarator" ||
    parent.namedChildren().filter((node) => kindOf(node) !== "comment").length === 1
  );
}

function commentStart(node: SgNode, first: number, document: TextDocument): number {
  let line = first;
  for (let previous = node.prev(); previous && kindOf(previous) === "comment"; previous = previous.prev()) {
    const { start, end } = previous.range();
    const startsLine = !document.text.slice(document.start(start.line + 1), start.index).trim();
    if (end.line + 2 !== line || !startsLine || previous.text().startsWith("#!")) break;
    line = start.line + 1;
  }
  return line;
}
