import { expect, test } from "vitest";
import { languageOf } from "../../src/languages/index.ts";
import { rewriteBySyntax } from "../../src/refactor/rewrite/by-syntax.ts";
import { readTemplates, textOf } from "../../src/refactor/rewrite/template.ts";
import { compileShape } from "../../src/syntax/pattern.ts";
import { TextDocument } from "../../src/text/document.ts";
import { applySplices } from "../../src/text/splice.ts";
import { bare, bench, failure } from "../harness.ts";

async function rewritten(extension, pattern, replacement, text) {
  const syntax = await languageOf(`a.${extension}`).syntax();
  const templates = readTemplates(pattern, replacement);
  const { rule } = compileShape(syntax, textOf(templates.pattern));
  const { splices } = await rewriteBySyntax(new TextDocument(text), { ...templates, syntax, rule });
  return applySplices(text, splices);
}

test.each([
  ["ts", "f($A)", "g($A)", "\n  f(f(f(1))) + 'é😀' + f(2);", "\n  g(g(g(1))) + 'é😀' + g(2);"],
  ["ts", "$A.then($B)", "chain($A, $B)", "p.then(a).then(b);", "chain(chain(p, a), b);"],
  ["ts", "f($A)", "[$A, $A]", "x = f(f(1));", "x = [[1, 1], [1, 1]];"],
  ["ts", "m($A)", "$A * 2", "m(a + b); m(a); k / m(c); m(d) + 1;", "(a + b) * 2; a * 2; k / (c * 2); d * 2 + 1;"],
  ["ts", "m($A)", "$A * 2", "x = k / m(m(a + b));", "x = k / (((a + b) * 2) * 2);"],
  ["ts", "m($A)", "$A", "x = m(a || b).c + m(a * b) - m(a - b);", "x = (a || b).c + a * b - (a - b);"],
  ["ts", "m($A)", "-$A", "x = m(-a);", "x = -(-a);"],
  ["ts", "m($A)", "await $A", "x = m(p).q;", "x = (await p).q;"],
  ["ts", "m($A)", "$A.toFixed()", "x = m(1);", "x = (1).toFixed();"],
  ["ts", "m($A)", "() => $A", "x = m({ a: 1 });", "x = () => ({ a: 1 });"],
  ["ts", "m($A)", "{ a: $A }", "x = () => m(1);", "x = () => ({ a: 1 });"],
  ["ts", "m($A)", 'n("$A", $A)', "m(a + b);", 'n("a + b", a + b);'],
  ["ts", "m($A)", "$A, 1", "f(m(a));", "f(a, 1);"],
  ["ts", "f($$$A)", "g(0, $$$A)", "f(); f(1, 2);", "g(0); g(0, 1, 2);"],
  ["ts", "f($$$A)", "g($$$A, 0)", "f(); f(1, 2,);", "g(0); g(1, 2, 0);"],
  ["ts", "f($$$A)", "g(0, $$$A, 1)", "f();", "g(0, 1);"],
  ["ts", "f($$$A)", "g($$$A)", "f(\r\n  a, // one\r\n  b, // two\r\n);", "g(\r\n  a, // one\r\n  b, // two\r\n);"],
  ["ts", "h($A, $B)", "h($B, $A)", "h(a, /* why */ b);", "h(/* why */ b, a);"],
  ["ts", "h($A, $B)", "h($B, $A)", "{\n  x = h(a, // why\n    b);\n}", "{\n  // why\n  x = h(b, a);\n}"],
  ["ts", "f($$$A)", "g($$$A)", "f(/* none */);", "/* none */ g();"],
  ["ts", "var $A = $B", "let $A = $B", "var a = 1;\nvar b = 2\n", "let a = 1;\nlet b = 2\n"],
  ["ts", "f($A)", "g($A);", "f(1);", "g(1);"],
  ["ts", "log($$$)", "", "a();\n  log(1);\nif (a) log(2);\nb();\n", "a();\nif (a) log(2);\nb();\n"],
  ["ts", "f($A)", "g($A);\nh();", "{\n\tf(1);\n\tif (a) f(2);\n}", "{\n\tg(1);\n\th();\n\tif (a) f(2);\n}"],
  ["ts", "if ($C) { $$$B }", "while ($C) { $$$B }", "if (a) {\n  // c\n  b();\n}", "while (a) {\n  // c\n  b();\n}"],
  ["ts", "if ($C) { $$$B }", "while ($C) { $$$B }", "if (a) { b(); } else c();", "if (a) { b(); } else c();"],
  [
    "ts",
    "function $F() { $$$B }",
    "const $F = () => { $$$B }",
    "async function f() { a; }",
    "async function f() { a; }",
  ],
  ["ts", "f($A)", "{\n  g($A);\n}", "f(() => {\n  a(`x\ny`);\n});", "{\n  g(() => {\n    a(`x\ny`);\n  });\n};"],
  [
    "go",
    "m($A)",
    "$A * 2",
    "package p\nfunc f() { x := m(a + b); m(c) }\n",
    "package p\nfunc f() { x := (a + b) * 2; c * 2 }\n",
  ],
  [
    "go",
    "fmt.Println($$$A)",
    "log(0, $$$A)",
    "package p\nfunc f() {\n\tfmt.Println()\n}\n",
    "package p\nfunc f() {\n\tlog(0)\n}\n",
  ],
  [
    "rs",
    "m($A)",
    "$A.len()",
    'fn f() { println!("{}", m(&a)); m(/* c */ b) }',
    'fn f() { println!("{}", (&a).len()); /* c */ b.len() }',
  ],
  [
    "java",
    "m($A)",
    "$A.size()",
    "class A { int f() { return m((B) a); } }",
    "class A { int f() { return ((B) a).size(); } }",
  ],
  ["c", "m($A)", "$A * 2", "int f(void) { return m(a + b); }", "int f(void) { return (a + b) * 2; }"],
  ["c", "g($A)", "h($A, 0)", "void f(void) { g(1); if (a) g(2); }", "void f(void) { h(1, 0); if (a) h(2, 0); }"],
  ["c", "m($A)", "g($A); h()", "void f(void) { m(1); }", "void f(void) { g(1); h(); }"],
  ["c", "m($A)", "*$A", "int x = a /m(p);", "int x = a /(*p);"],
  ["rs", "m($A)", "g($A);\nh()", "fn f() {\n  m(1);\n}", "fn f() {\n  g(1);\n  h();\n}"],
  ["rs", "m($A)", "$A.abs()", "fn f() { m(a as i8); }", "fn f() { (a as i8).abs(); }"],
  ["java", "m($A)", "g($A); h()", "class A { void f() { m(1); } }", "class A { void f() { g(1); h(); } }"],
  ["go", "m($A)", "-$A", "package p\nvar x = m(-a)\n", "package p\nvar x = -(-a)\n"],
  ["js", "m($A)", "$A ?? 1", "x = m(a || b); y = m(a + b);", "x = (a || b) ?? 1; y = a + b ?? 1;"],
  ["js", "m($A)", "$A ** 2", "x = m(-a);", "x = (-a) ** 2;"],
  ["js", "m($A)", "$A.go()", "f()\nm(a || b)\nm(c);\nm([1])\n", "f()\n;(a || b).go()\nc.go();\n[1].go()\n"],
  ["js", "m($A)", "n($A) // why", "m(1)\nm(2) // old\n", "n(1) // why\nn(2) // why // old\n"],
  ["py", "m($A)", "$A", "x = m(a +\n  b)\nf(m(a or\n  b))\n", "x = (a +\n  b)\nf(a or\n  b)\n"],
  ["py", "m($A)", "not $A", "x = m(a or b) + 1\n", "x = (not (a or b)) + 1\n"],
  ["py", "return $A", "return f($A)", "def g():\n    return a, b\n", "def g():\n    return f((a, b))\n"],
  [
    "py",
    "if $C:\n    $$$B",
    "with lock:\n    if $C:\n        $$$B",
    'def f():\n    if a:\n        b()\n\n        c("""\n x""")\n    d()\n',
    'def f():\n    with lock:\n        if a:\n            b()\n\n            c("""\n x""")\n    d()\n',
  ],
  ["py", "f($A)", "g($A)\nh()", "if a:\n    f(1)\nif b: f(2)\n", "if a:\n    g(1)\n    h()\nif b: f(2)\n"],
])("%s: %j to %j in %j", async (extension, pattern, replacement, text, expected) => {
  expect(await rewritten(extension, pattern, replacement, text)).toBe(expected);
});

test.each([
  ["c", "m($A);", "if ($A) go();", "void f(void) { if (a) m(b); else c(); }", "take the else"],
  ["java", "m($A)", "if ($A) go()", "class A { void f() { if (a) m(b); else c(); } }", "take the else"],
  ["js", "if ($C) { $A } else { $B }", "if ($C) $A else $B", "if (a) { if (b) c(); } else { d(); }", "take the else"],
  ["py", "m($A)", "n($A)  # why", "x = m(1) + 2\n", "hide the rest"],
  ["js", "m($A)", "n($A) // why", "m(1); save();\n", "hide the rest"],
])("%s: %j to %j would swallow code in %j", async (extension, pattern, replacement, text, reason) => {
  await expect(rewritten(extension, pattern, replacement, text)).rejects.toThrow(reason);
});

const FILES = {
  "a.ts": "export const half = (n: number): number => n / 2;\nexport const a = half(4);\n",
  "b.ts": 'import { a } from "./a";\na.toFixed();\n',
};

test("a dry run shows both sides and the errors that it would add, and writes nothing", async () => {
  const tools = bench(FILES);
  const result = await tools.rewrite("half($N)", "String($N)", { apply: false });
  expect(bare(result).replace(/TypeScript [\d.]+/, "TypeScript")).toMatchInlineSnapshot(`
    "Dry run: it would rewrite 1 match in 1 file. Repeat with apply: true to write it.
    == a.ts
    2|export const a = half(4);
      -> export const a = String(4);
    [It would add 1 error, by TypeScript]
    == b.ts
    -- error: Property 'toFixed' does not exist on type 'string'. Did you mean 'fixed'?
    2|a.toFixed();"
  `);
  expect(tools.text("a.ts")).toBe(FILES["a.ts"]);
});

test("literal text is replaced in any file, whatever its line endings, and other encodings are named", async () => {
  const latin = Buffer.from("caf\xE9 $A\nx", "latin1");
  const tools = bench({ "a b.md": "\uFEFF$A\r\nx $A\r\nx", Makefile: "$A\nx\n", latin, other: "$A x" });
  const result = await tools.rewrite("$A\nx", "$&\ny", { literal: true });
  expect(result).toMatch(/^Rewrote 3 matches in 2 files\n[\s\S]*\[Skipped: latin is not UTF-8/);
  expect(["a b.md", "Makefile"].map(tools.text)).toEqual(["\uFEFF$&\r\ny $&\r\ny", "$&\ny\n"]);
});

test.each([
  ["half($N)", "half($N", {}, /^Rewrite blocked: 1 match in 1 file would add 1 syntax error/],
  ["(4)", "(4", { literal: true }, /^Rewrite blocked/],
  ["half($N)", "half($M)", {}, /uses \$M, which the pattern does not capture\. It has \$N\./],
  ["half($_)", "half($_)", {}, /does not capture/],
  ["half(", "x", {}, /does not parse as typescript.*literal: true/],
  [" ", "x", {}, /pattern is empty/],
  ["a", "b", { language: "cobol" }, /no parser for cobol/],
  ["a", "b", { path: "c.ts" }, /does not exist/],
])("%j to %j is refused", async (pattern, replacement, options, reason) => {
  const tools = bench(FILES);
  expect(await failure(tools.rewrite(pattern, replacement, options))).toMatch(reason);
  expect(tools.text("a.ts")).toBe(FILES["a.ts"]);
});

test("operators that may not be mixed are errors in untyped JavaScript too", async () => {
  const tools = bench({ "a.js": "export const f = (a, b) => [a || b || 1, -a * 2];\n" });
  const dryRun = { literal: true, apply: false };
  expect(await tools.rewrite("-a *", "-a **", dryRun)).toMatch(/would add 1 error/);
  expect(await tools.rewrite("|| 1", "?? 1", dryRun)).toMatch(/would add 1 error/);
});
