import type { NapiConfig, SgNode } from "@ast-grep/napi";
import type { NearMiss, Syntax } from "./syntax.ts";
import { anyKind, kindOf, parseSnippet, syntaxErrors } from "./tree.ts";

type Rule = NapiConfig["rule"];

/** A pattern as one grammar reads it. */
export interface Shape {
  rule: Rule;
  /** Patterns that differ in a way the writer probably did not mean to exclude. */
  variants: { pattern: string; reason: string; rule: Rule }[];
  /** What the pattern was read as, such as `call expression`. */
  kind: string;
  /** Why the pattern is not valid code. It may match all the same. */
  fault?: string;
}

type Reading = Omit<Shape, "variants">;

const LIST = /,\s*\$\$\$[A-Z_]*|\$\$\$[A-Z_]*,?/g;
const METAVARIABLE = /\$\$\$[A-Z_]*|\$\$?[A-Z_][A-Z0-9_]*/g;

/** Throws if the grammar cannot use the pattern at all. */
export function compileShape(syntax: Syntax, pattern: string): Shape {
  const shape = readPattern(syntax, pattern);
  const variants = variantsOf(pattern, syntax.patterns.nearMisses).flatMap((variant) => {
    try {
      const { rule, fault, kind } = readPattern(syntax, variant.pattern);
      return fault || kind !== shape.kind ? [] : { ...variant, rule };
    } catch {
      return [];
    }
  });
  return { ...shape, variants };
}

function variantsOf(pattern: string, nearMisses: readonly NearMiss[]): { pattern: string; reason: string }[] {
  const singles = new Map(nearMisses.map(({ reason, vary }) => [reason, vary(pattern)]));
  return nearMisses.flatMap(({ reason, vary, combinesWith = "" }) => {
    if (singles.get(reason) === pattern) return [];
    const alone = { pattern: vary(pattern), reason };
    const other = singles.get(combinesWith) ?? pattern;
    return other === pattern ? [alone] : [alone, { pattern: vary(other), reason: `${combinesWith} and ${reason}` }];
  });
}

/** Words that a file must hold for the pattern or any of its variants to match there. */
export function requiredWords(pattern: string): string[] {
  return [...new Set(pattern.replace(METAVARIABLE, " ").match(/[\p{ID_Continue}$]+/gu))];
}

/** The lines of code that the grammar leaves unparsed, and that holds all of `words`. */
export function unparsedLines(
  { patterns: { unparsedKinds } }: Syntax,
  root: SgNode,
  words: readonly string[],
): number[] {
  if (!unparsedKinds || words.length === 0) return [];
  const holdsWords = words.map((word) => ({ regex: `\\b${word.replaceAll("$", "\\$")}\\b` }));
  const isOutermost = { not: { inside: anyKind(unparsedKinds) } };
  const nodes = root.findAll({ rule: { all: [anyKind(unparsedKinds), isOutermost, ...holdsWords] } });
  return nodes.map((node) => node.range().start.line + 1);
}

function readPattern(syntax: Syntax, pattern: string): Reading {
  const reading = readAsWritten(syntax, pattern);
  const unfolded = syntax.patterns.unfold?.(pattern) ?? pattern;
  if (unfolded === pattern) return reading;
  return { ...reading, rule: { any: [reading.rule, readAsWritten(syntax, unfolded).rule] } };
}

function readAsWritten(syntax: Syntax, pattern: string): Reading {
  const { grammar, patterns } = syntax;
  // Not every grammar allows `$` in a name, nor a lone name wherever a list may stand.
  const codes = [pattern, pattern.replace(LIST, "")].map((text) => text.replace(METAVARIABLE, "_x"));
  const roots = codes.map((code) => parseSnippet(grammar, code));
  const root = roots.find((one) => syntaxErrors(one).length === 0) ?? (roots[0] as SgNode);
  const [error] = syntaxErrors(root);
  const statements = root.namedChildren();
  const [statement] = statements;
  const isPlain = !error && statements.length === 1 && !patterns.accidentalKinds.includes(kindOf(statement));
  const inContext = isPlain && !patterns.prefersContexts ? undefined : readInContext(syntax, pattern, codes);
  if (inContext) return inContext;

  const fault = error ? error.message.replaceAll("_x", "$_") : undefined;
  try {
    root.find({ rule: { pattern } });
  } catch (cause) {
    const reason =
      fault ??
      (statements.length > 1
        ? "it is several statements, and a pattern must be one node"
        : "it matches no kind of node");
    throw new Error(reason, { cause });
  }
  const node = kindOf(statement) === "expression_statement" ? statement?.child(0) : statement;
  return { rule: { pattern }, kind: kindOf(node).replaceAll("_", " "), ...(fault && { fault }) };
}

function readInContext({ grammar, patterns }: Syntax, pattern: string, codes: string[]): Reading | undefined {
  for (const code of new Set(codes)) {
    for (const { before, after, kinds } of patterns.contextsFor(pattern)) {
      const wrapped = parseSnippet(grammar, before + code + after);
      if (syntaxErrors(wrapped).length > 0) continue;
      const spellings = [code, code.replace(/[;,]$/, ""), `${code};`];
      const selector = wrapped
        .findAll({ rule: { pattern: "$$A" } })
        .filter((node) => spellings.includes(node.text()))
        .map(kindOf)
        .find((kind) => (kinds instanceof RegExp ? kinds.test(kind) : kinds.includes(kind)));
      if (!selector) continue;
      return {
        rule: { pattern: { context: before + pattern + after, selector } },
        kind: selector.replaceAll("_", " "),
      };
    }
  }
  return undefined;
}
