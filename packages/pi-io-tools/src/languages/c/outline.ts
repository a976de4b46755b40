import { detailOf, type Outline, type OutlineEntry } from "../../syntax/outline.ts";
import { C_COMMENTS } from "../../syntax/syntax.ts";
import type { TextDocument } from "../../text/document.ts";
import { type Item, nest } from "./brackets.ts";
import { type Declared, declaredBy } from "./declarators.ts";
import { type Lexeme, lexemesOf } from "./lexemes.ts";
import { statementsOf } from "./statements.ts";

/**
 * Outlines C and C++ by brackets and semicolons. Macros such as `class API Box` make the grammar end a declaration
 * in the wrong place, often without an error there, and they do not change how brackets pair.
 */
export function scanDeclarations(document: TextDocument): Outline {
  const { text } = document;
  const lexemes = lexemesOf(text);
  const commentAbove = commentsByNextLine(lexemes, document);
  const outline: Outline = [];

  const visit = (items: readonly Item[], parents: string[], depth: number, owner: string | undefined): void => {
    for (const statement of statementsOf(items, document, owner)) {
      const declared = declaredBy(statement, text, owner);
      if (!declared) continue;
      const { kind, names, members, alias } = declared;
      const path = [...parents, ...names];
      if (names.length > 0) outline.push({ ...entryFor(statement, declared, document, commentAbove), path, depth });
      const isScope = kind === "namespace" || kind === "";
      const innerOwner = isScope ? undefined : (alias ?? names.at(-1) ?? owner ?? kind);
      if (members) visit(members, path, depth + Math.sign(names.length), innerOwner);
    }
  };
  visit(nest(lexemes, document).items, [], 1, undefined);
  return outline;
}

function entryFor(
  statement: readonly Item[],
  declared: Declared,
  document: TextDocument,
  commentAbove: ReadonlyMap<number, number>,
): Omit<OutlineEntry, "path" | "depth"> {
  const { text } = document;
  const { kind, names, parameters, alias, isSecondary, sharesStatement } = declared;
  const from = statement[0]?.start ?? 0;
  const to = statement.at(-1)?.end ?? from;
  const first = document.lineAt(from);
  const last = document.lineAt(to - 1);
  const lead = text.slice(document.start(first), from);
  const trail = text.slice(to, document.start(last + 1));
  let commentFirst = first;
  while (commentAbove.has(commentFirst)) commentFirst = commentAbove.get(commentFirst) as number;
  return {
    ownNames: names.length,
    kind,
    nameAt: offsetOfName(statement, declared),
    detail: parameters ? detailOf(text.slice(parameters.start, parameters.end)) : "",
    alias,
    isSecondary,
    first,
    last,
    commentFirst,
    ownsLines: !lead.trim() && C_COMMENTS.trailer.test(trail) && !sharesStatement,
  };
}

/** The last word of that name before the parameters. A macro's is inside its directive. */
function offsetOfName(statement: readonly Item[], { kind, names, parameters }: Declared): number | undefined {
  const name = names.at(-1)?.replace("~", "") ?? "";
  const [first] = statement;
  if (first && kind === "macro")
    return first.start + first.text.indexOf(name, first.text.indexOf("define") + "define".length);
  const words = statement.flatMap((item) => (item.text === "(" && item !== parameters ? (item.inside ?? []) : item));
  const named = words.filter(
    ({ text, start }) => text === name && start < (parameters?.start ?? Number.POSITIVE_INFINITY),
  );
  return named.at(parameters || kind === "type" ? -1 : 0)?.start;
}

/** For each comment that has its lines to itself: its first line, by the line below it. */
function commentsByNextLine(lexemes: readonly Lexeme[], document: TextDocument): Map<number, number> {
  const firstLines = new Map<number, number>();
  for (const { start, end } of lexemes.filter(({ kind }) => kind === "comment")) {
    const first = document.lineAt(start);
    const next = document.lineAt(end - 1) + 1;
    const around = document.text.slice(document.start(first), start) + document.text.slice(end, document.start(next));
    if (!around.trim()) firstLines.set(next, first);
  }
  return firstLines;
}
