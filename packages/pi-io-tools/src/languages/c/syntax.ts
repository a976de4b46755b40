// C and C++ share a preprocessor, a server and most of their declarations, so they are one folder.
import type { Grammar } from "../../syntax/grammar.ts";
import { C_COMMENTS, type PatternRules, QUALIFIED_CALL, type Syntax } from "../../syntax/syntax.ts";
import { certainErrors } from "./errors.ts";
import { scanDeclarations } from "./outline.ts";

const PATTERNS: PatternRules = {
  prefersContexts: true,
  contextsFor: () => [
    { before: "int x = (", after: ");", kinds: /(?<!^parenthesized)_expression$/ },
    { before: "void f() {\n", after: "\n}", kinds: /(?<!^compound)_statement$|^declaration$|^for_range_loop$/ },
    { before: "void f() {\n", after: ";\n}", kinds: /(?<!^compound)_statement$|^declaration$/ },
    { before: "void f() { try {} ", after: " }", kinds: ["catch_clause"] },
  ],
  unparsedKinds: ["preproc_arg"],
  accidentalKinds: [],
  nearMisses: [
    QUALIFIED_CALL,
    { reason: "a scope", vary: (pattern) => pattern.replace(/^(?=[\w:]+\()/, "$$_::") },
    { reason: "static", vary: (pattern) => pattern.replace(/^(?!static\b)(?=[^{]*\)\s*\{)/, "static ") },
  ],
};

export function cSyntax(grammar: Grammar): Syntax {
  return {
    grammar,
    declarations: {
      scan: scanDeclarations,
      errorsIn: certainErrors,
      commentKinds: ["comment"],
      commentOpening: C_COMMENTS.commentOpening,
    },
    patterns: PATTERNS,
  };
}
