import type { NapiConfig } from "@ast-grep/napi";
import type { CodeLanguage } from "../syntax/languages.ts";
import { kindOf, parseSnippet, syntaxErrors } from "../syntax/tree.ts";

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

/** Surroundings in which a fragment is valid code, and the kinds of node that it may be there. */
const SCRIPT_CONTEXTS = [
  {
    before: "class C { ",
    after: " }",
    kinds: ["method_definition", "public_field_definition", "field_definition", "decorator"],
  },
  { before: "try {} ", after: "", kinds: ["catch_clause", "finally_clause"] },
  { before: "switch (x) { ", after: " }", kinds: ["switch_case", "switch_default"] },
  { before: "if (x) {} ", after: "", kinds: ["else_clause"] },
  { before: "x = { ", after: " }", kinds: ["pair"] },
  { before: "", after: " class C {}", kinds: ["decorator"] },
];
const PYTHON_CONTEXTS = [
  { before: "try: pass\n", after: "", kinds: ["except_clause", "finally_clause"] },
  { before: "if x: pass\n", after: "", kinds: ["elif_clause", "else_clause"] },
  { before: "", after: "\ndef f(): pass", kinds: ["decorator"] },
];

const TYPED: CodeLanguage[] = ["typescript", "tsx"];
const SCRIPTS: CodeLanguage[] = ["javascript", ...TYPED];
const VARIATIONS: { reason: string; languages: CodeLanguage[]; vary(pattern: string): string }[] = [
  { reason: "a return type", languages: TYPED, vary: (pattern) => pattern.replace(/\)\s*(?=\{|=>)/, "): $$_ ") },
  {
    reason: "a return type",
    languages: ["python"],
    vary: (pattern) => pattern.replace(/^((?:async\s+)?def\b.*?\))\s*:/s, "$1 -> $$_:"),
  },
  { reason: "type arguments", languages: TYPED, vary: (pattern) => pattern.replace(/(?<=[\w$])\(/, "<$$$$$$>(") },
  {
    reason: "a type",
    languages: TYPED,
    vary: (pattern) => pattern.replace(/^((?:const|let|var)\s+[\w$]+)\s*=/, "$1: $$_ ="),
  },
  { reason: "an optional call", languages: SCRIPTS, vary: (pattern) => pattern.replace(/(?<=[\w$])\(/, "?.(") },
  {
    reason: "optional chaining",
    languages: SCRIPTS,
    vary: (pattern) => pattern.replace(/(?<=[\w$])\.(?=[A-Za-z_$])/, "?."),
  },
  {
    reason: "base classes",
    languages: ["python"],
    vary: (pattern) => pattern.replace(/^(class\s+[\w$]+)\s*:/, "$1($$$$$$):"),
  },
  {
    reason: "the other quotes",
    languages: [...SCRIPTS, "python"],
    vary: (pattern) => pattern.replace(/["']/g, (quote) => (quote === '"' ? "'" : '"')),
  },
];

/** Throws if the grammar cannot use the pattern at all. */
export function compileShape(language: CodeLanguage, pattern: string): Shape {
  const shape = readPattern(language, pattern);
  const vary = (
    sources: { pattern: string; reason: string }[],
    { reason, vary }: (typeof VARIATIONS)[number],
  ): typeof sources =>
    sources.flatMap((source) => {
      const varied = vary(source.pattern);
      // A generic function usually has a return type too; other combinations are rare.
      const combines = !source.reason || (source.reason === "a return type" && reason === "type arguments");
      return varied === source.pattern || !combines
        ? [source]
        : [source, { pattern: varied, reason: [source.reason, reason].filter(Boolean).join(" and ") }];
    });
  const variants = VARIATIONS.filter(({ languages }) => languages.includes(language))
    .reduce(vary, [{ pattern, reason: "" }])
    .slice(1)
    .flatMap((variant) => {
      try {
        const { rule, fault, kind } = readPattern(language, variant.pattern);
        return fault || kind !== shape.kind ? [] : { ...variant, rule };
      } catch {
        return [];
      }
    });
  return { ...shape, variants };
}

/** Words that a file must hold for the pattern or any of its variants to match there. */
export function requiredWords(pattern: string): string[] {
  return [...new Set(pattern.replace(METAVARIABLE, " ").match(/[\p{ID_Continue}$]+/gu))];
}

function readPattern(language: CodeLanguage, pattern: string): Omit<Shape, "variants"> {
  // Not every grammar allows `$` in a name.
  const code = pattern.replace(METAVARIABLE, "_x");
  const root = parseSnippet(language, code);
  const [error] = syntaxErrors(root);
  const statements = root.namedChildren();
  const [statement] = statements;
  const isPlain = !error && statements.length === 1 && kindOf(statement) !== "labeled_statement";
  // `catch (e) {}` is a valid method too, so the class comes last for keywords that start a clause.
  const contexts =
    language === "python"
      ? PYTHON_CONTEXTS
      : SCRIPT_CONTEXTS.slice(Number(/^(?:catch|finally|else|case|default)\b/.test(pattern)));
  for (const { before, after, kinds } of isPlain ? [] : contexts) {
    const wrapped = parseSnippet(language, before + code + after);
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
