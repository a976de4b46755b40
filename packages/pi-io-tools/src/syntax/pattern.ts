import type { NapiConfig } from "@ast-grep/napi";
import type { NearMiss, Syntax } from "./syntax.ts";
import { kindOf, parseSnippet, syntaxErrors } from "./tree.ts";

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

function readPattern({ grammar, patterns }: Syntax, pattern: string): Omit<Shape, "variants"> {
  // Not every grammar allows `$` in a name.
  const code = pattern.replace(METAVARIABLE, "_x");
  const root = parseSnippet(grammar, code);
  const [error] = syntaxErrors(root);
  const statements = root.namedChildren();
  const [statement] = statements;
  const isPlain = !error && statements.length === 1 && !patterns.accidentalKinds.includes(kindOf(statement));
  for (const { before, after, kinds } of isPlain ? [] : patterns.contextsFor(pattern)) {
    const wrapped = parseSnippet(grammar, before + code + after);
    if (syntaxErrors(wrapped).length > 0) continue;
    const selector = wrapped
      .findAll({ rule: { pattern: "$$A" } })
      .filter((node) => node.text() === code.replace(/[;,]$/, "") || node.text() === code)
      .map(kindOf)
      .find((kind) => kinds.includes(kind));
    if (selector)
      return {
        rule: { pattern: { context: before + pattern + after, selector } },
        kind: selector.replaceAll("_", " "),
      };
  }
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
