// Grammars name their nodes alike, and that is all that a rewrite needs to know of statements.
import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "../../syntax/tree.ts";
import type { TextDocument } from "../../text/document.ts";
import { spanOf } from "./matches.ts";

const HOLDS_STATEMENTS =
  /block$|body$|^(?:program|module|source_file|translation_unit|compound_statement|preproc_\w+)$|(?:statement|declaration)_list$|case|^switch_default$|statement_group$/;
const ENDS_WITH_BLOCK = /^(?:if|for|while|try|switch|function|class)_/;
export const IS_NO_EXPRESSION = /block$|statement$|declaration$|definition$|_item$/;

/** The statement that a node makes up, but for its semicolon. */
export function statementOf(node: SgNode): SgNode | undefined {
  const parent = node.parent();
  const statement = kindOf(parent) === "expression_statement" && parent?.namedChildren().length === 1 ? parent : node;
  return IS_NO_EXPRESSION.test(kindOf(statement)) || isInBlock(statement) ? statement : undefined;
}

/** Whether a statement has others beside it, or could have: one under an `if` with no braces could not. */
export function isInBlock(statement: SgNode): boolean {
  return HOLDS_STATEMENTS.test(kindOf(statement.parent()));
}

/** Whether a node starts a statement, and no semicolon or block has ended the one before. */
export function followsOpenStatement(node: SgNode): boolean {
  const statement = [node, ...node.ancestors()].find(isInBlock);
  if (!statement || spanOf(statement).from !== spanOf(node).from) return false;
  let previous = statement.prev();
  while (previous && kindOf(previous) === "comment") previous = previous.prev();
  if (!previous?.isNamed() || previous.text().endsWith(";")) return false;
  return !(ENDS_WITH_BLOCK.test(kindOf(previous)) && previous.text().endsWith("}"));
}

export function startsLine(node: SgNode, document: TextDocument): boolean {
  const { from } = spanOf(node);
  return document.text.slice(document.start(document.lineAt(from)), from).trim() === "";
}

/** The nearest line above which a comment can stand. */
export function lineOfStatement(node: SgNode, document: TextDocument): number {
  const statement = [node, ...node.ancestors()].find(
    (candidate) => isInBlock(candidate) && startsLine(candidate, document),
  );
  return document.lineAt(spanOf(statement ?? node).from);
}
