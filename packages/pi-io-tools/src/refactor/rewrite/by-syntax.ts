import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { requiredWords, unparsedLines } from "../../syntax/pattern.ts";
import type { Syntax } from "../../syntax/syntax.ts";
import { kindOf, parseSnippet, parseTree } from "../../syntax/tree.ts";
import type { TextDocument } from "../../text/document.ts";
import { applySplices, type Splice } from "../../text/splice.ts";
import { findMatches, type Match, type Skip, spanOf } from "./matches.ts";
import { findOverrun, Parentheses } from "./precedence.ts";
import { followsOpenStatement, isInBlock, startsLine, statementOf } from "./statements.ts";
import { type Source, Substitution, type Unit } from "./substitute.ts";
import { type Template, textOf } from "./template.ts";

export interface Recipe {
  syntax: Syntax;
  rule: NapiConfig["rule"];
  pattern: Template;
  replacement: Template;
}

export interface Rewritten {
  splices: Splice[];
  count: number;
  skips: Skip[];
}

const MAX_ROUNDS = 20;
const NEEDS_BLOCK = "the replacement is not one statement, and only one can stand there; add braces or a block first";

export async function rewriteBySyntax(document: TextDocument, recipe: Recipe): Promise<Rewritten> {
  const { grammar, declarations, patterns } = recipe.syntax;
  const parse = (text: string): Promise<SgNode> => parseTree(grammar, patterns.unfold?.(text) ?? text);
  const root = await parse(document.text);
  const search = { ...recipe, commentKinds: declarations.commentKinds, objection: objectionTo(recipe, document) };
  const { matches, skips } = findMatches(root, document.text, search);
  for (const line of unparsedLines(recipe.syntax, root, requiredWords(textOf(recipe.pattern))))
    skips.push({
      offset: document.start(line),
      reason: "they are macros that hold the pattern's words, and are not parsed",
    });
  if (matches.length === 0) return { splices: [], count: 0, skips };
  fitEnds(matches, document, recipe);
  const source = {
    document,
    verbatim: root
      .findAll({ rule: { regex: "^\\w{0,4}#*[\"'`][^\\n]*\\n", pattern: "$A" } })
      .filter(isString)
      .map(spanOf),
  };

  const parentheses = new Parentheses();
  for (let round = 1; ; round++) {
    const { splices, units, count } = substituteAll(source, matches, recipe, parentheses.wrapped);
    const text = applySplices(document.text, splices);
    const result = await parse(text);
    if (!parentheses.review(result, text, units)) {
      const overrun = findOverrun(result, text, units);
      if (overrun) throw new Error(`is left as it is, since ${overrun}`);
      return { splices, count, skips };
    }
    if (round === MAX_ROUNDS) throw new Error("has matches that are nested too deeply to keep their precedence");
  }
}

function substituteAll(
  source: Source,
  matches: readonly Match[],
  { replacement, syntax }: Recipe,
  wrapped: ReadonlySet<string>,
): { splices: Splice[]; units: Unit[]; count: number } {
  const substitutions = matches.map((match) => new Substitution(source, match, replacement, wrapped));
  const semicolonFor = ({ node, from }: Match, text: string): Splice[] =>
    syntax.patterns.continuesStatement?.test(text) && followsOpenStatement(node) ? [{ from, to: from, text: ";" }] : [];
  const owned = substitutions.flatMap((substitution: Substitution) => {
    const own = substitution.splices();
    const splices = [...own, ...semicolonFor(substitution.match, own.at(-1)?.text ?? "")];
    return splices.map((splice) => ({ splice, units: splice.from < splice.to ? substitution.units : [] }));
  });
  owned.sort((a, b) => a.splice.from - b.splice.from || a.splice.to - b.splice.to);
  let shift = 0;
  const units = owned.flatMap(({ splice, units: own }) => {
    const start = splice.from + shift;
    shift += splice.text.length - (splice.to - splice.from);
    return own.map((unit) => ({ ...unit, from: start + unit.from, to: start + unit.to }));
  });
  const count = substitutions.reduce((sum, substitution) => sum + substitution.count, 0);
  return { splices: owned.map(({ splice }) => splice), units, count };
}

/** Under an `if` with no braces, a second statement would run always, and with none the next one would not. */
function objectionTo({ syntax, replacement }: Recipe, document: TextDocument): (node: SgNode) => string | undefined {
  const code = textOf(replacement, () => "_x");
  const parts = parseSnippet(syntax.grammar, code).namedChildren();
  const statements = parts.filter((node) => !syntax.declarations.commentKinds.includes(kindOf(node)));
  if (statements.length === 1 || statements.some((node) => kindOf(node) === "ERROR")) return () => undefined;
  return (node) => {
    const statement = statementOf(node);
    if (!statement) return undefined;
    const isCramped = code.includes("\n") && syntax.layoutErrors !== undefined && !startsLine(statement, document);
    return isInBlock(statement) && !isCramped ? undefined : NEEDS_BLOCK;
  };
}

/** A semicolon is kept unless the replacement has its own, and a statement that is removed takes its line along. */
function fitEnds(matches: readonly Match[], document: TextDocument, recipe: Recipe): void {
  const replacement = textOf(recipe.replacement);
  const { text } = document;
  for (const match of matches) {
    const statement = statementOf(match.node);
    if (statement && (replacement === "" || replacement.endsWith(";"))) match.to = spanOf(statement).to;
    else if (text[match.to - 1] === ";" && !/[;}]$/.test(textOf(recipe.pattern))) match.to--;
    if (statement && replacement === "" && match.comments.length === 0 && startsLine(statement, document)) {
      const next = document.start(document.lineAt(match.to) + 1);
      if (text.slice(match.to, next).trim() === "")
        Object.assign(match, { from: document.start(document.lineAt(match.from)), to: next });
    }
    fitEnds(match.inner, document, recipe);
  }
}

function isString(node: SgNode): boolean {
  return /string|text_block/.test(kindOf(node)) && kindOf(node) !== "concatenated_string";
}
