import type { SgNode } from "@ast-grep/napi";
import type { SyntaxProblem } from "../../syntax/outline.ts";
import { anyKind, kindOf } from "../../syntax/tree.ts";
import type { TextDocument } from "../../text/document.ts";

const NO_STATEMENTS = ["comment", "line_continuation", "ERROR"];
const CLAUSES = anyKind(["elif_clause", "else_clause", "except_clause", "finally_clause"]);

/** The grammar accepts any indentation, and an empty block too. */
export function indentationErrors(root: SgNode, document: TextDocument): SyntaxProblem[] {
  const blocks = [root, ...root.findAll({ rule: { kind: "block" } })];
  return [
    ...blocks.flatMap((block) => blockError(block, document) ?? []),
    ...root.findAll({ rule: CLAUSES }).flatMap((clause) => clauseError(clause, document) ?? []),
  ];
}

function blockError(block: SgNode, document: TextDocument): SyntaxProblem | undefined {
  const statements = block.namedChildren().filter((node) => !NO_STATEMENTS.includes(kindOf(node)));
  const isModule = kindOf(block) === "module";
  if (statements.length === 0 && !isModule)
    return { line: (block.parent() ?? block).range().start.line + 1, message: "expected an indented block" };
  const indented = statements.flatMap((node) => indentOf(node, document) ?? []);
  const expected = isModule ? "" : indented[0]?.indent;
  const stray = indented.find(({ indent }) => indent !== expected);
  return stray && { line: stray.line, message: "its indentation differs from that of its block" };
}

function clauseError(clause: SgNode, document: TextDocument): SyntaxProblem | undefined {
  const own = indentOf(clause, document);
  const statement = indentOf(clause.parent() ?? clause, document);
  if (!own || !statement || own.indent === statement.indent) return undefined;
  return { line: own.line, message: "its indentation differs from that of its statement" };
}

/** Undefined for a statement that does not start its line. */
function indentOf(node: SgNode, document: TextDocument): { line: number; indent: string } | undefined {
  const start = node.range().start.index;
  const line = document.lineAt(start);
  const indent = document.text.slice(document.start(line), start);
  if (indent.trim() || kindOf(node.prev()) === "line_continuation") return undefined;
  return { line, indent: indent.replace(/.*\f/, "") };
}
