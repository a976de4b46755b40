import { needs } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { bench } from "../harness.ts";
import { conforms } from "./conformance.ts";

const file = (code, name = "a") => `package ${name}\n${code}\n`;
const FUNCTION = file("func §() {}");
const METHOD = "type T struct{}\nfunc (T) §() {}";

conforms({
  options: needs("gopls", "go"),
  sharesProject: true,
  projectFor: () => ({ "go.mod": "module m\n\ngo 1.22\n" }),
  names: ["Foo", "Bar"],
  sample: {
    "a.go": file('func shout(text string) {}\nfunc greet() {\n\tshout("")\n}\ntype Box struct{}\nfunc (Box) open() {}'),
  },
  badNames: [
    ["1x", /not a valid identifier/],
    ["func", /keyword/],
    ["greet", /Collision/],
  ],
  renamed: [
    [
      "with a BOM, CRLF and other scripts before the token",
      { "M0/a é.go": '\uFEFFpackage a\r\nvar é, § = "😀", 1\r\nvar _ = /* 日本 */ §\r\n' },
    ],
    [
      "apart from shadows, members and mentions",
      {
        "M0/a.go": `${FUNCTION}func g(Foo int) int { return Foo }\ntype T struct{ Foo int \`json:"Foo"\` }\n// Foo\nvar _ = T{Foo: 1}.Foo\n`,
      },
    ],
    [
      "through aliases and re-exports",
      { "M0/a.go": FUNCTION, "M1/b.go": file('import other "m/M0"\nimport . "m/M0"\nvar F, G = other.§, §', "b") },
    ],
    [
      "with overrides and implementers",
      {
        "M0/a.go": file(`${METHOD}\ntype Other struct{}\nfunc (Other) Foo(int) {}`),
        "M1/b.go": file("type I interface{ §() }\ntype U struct{}\nfunc (*U) §() {}\nfunc f(i I) { i.§() }", "b"),
      },
    ],
    [
      "with its variants and uses in other builds",
      {
        "M0/a_linux.go": FUNCTION,
        "M0/a_windows.go": `${FUNCTION}var _ = §\n`,
        "M0/b.go": `//go:build integ\n\n${file("var _ = §")}`,
      },
    ],
    [
      "a method, apart from the standard library's name in another build",
      { "M0/a.go": file(METHOD), "M0/b.go": `//go:build integ\n\n${file('import "io"\nvar _ io.Foo = io.Foo()')}` },
    ],
    ["an embedded type", { "M0/a.go": file("type § struct{}\ntype T struct{ § }\nvar _ = T{§: §{}}.§") }],
    ["a method with its example", { "M0/a.go": file(METHOD), "M0/a_test.go": file("func ExampleT_§() {}", "a_test") }],
    [
      "a local, whatever other builds hold",
      { "M0/a.go": file("func f() int { § := 1; return § }\nfunc g(Foo int) {}") },
    ],
  ],
  blocked: [
    [
      "a clash in scope",
      { "M0/a.go": FUNCTION, "M0/b_windows.go": file("var Bar int") },
      /already declared[\s\S]*b_windows/,
    ],
    [
      "capture by another name",
      { "M0/a.go": `${FUNCTION}func f() {\n\tBar := 1\n\t_, _ = Foo, Bar\n}\n` },
      /would capture/,
    ],
    [
      "capture of another name",
      { "M0/a.go": file("func f(§ int) int { return Foo + Bar }\nvar Bar = 1") },
      /same binding/,
    ],
    ["an existing member", { "M0/a.go": file(`${METHOD}\nfunc (T) Bar() {}`) }, /member named Bar/],
    [
      "a use that the server cannot place",
      { "M0/a.go": file(METHOD), "M0/b.go": `//go:build integ\n\n${file("func f(t T) { t.Foo() }")}` },
      /1 token unresolved[\s\S]*b\.go/,
    ],
    [
      "a use in another build, on a variable that hides a package",
      {
        "M0/a.go": file(METHOD),
        "M0/b.go": `//go:build integ\n\n${file('import "log"\nfunc f(log T) { log.Foo() }')}`,
      },
      /1 token unresolved[\s\S]*b\.go/,
    ],
    ["a lookup by its name", { "M0/a.go": file(`${METHOD}\nconst page = "{{ .Foo }}"`) }, /looked up at run time/],
    [
      "a name in another field's tag",
      { "M0/a.go": file('type T struct {\n\t§ int\n\tB int `validate:"eqfield=Foo"`\n}') },
      /looked up at run time/,
    ],
    [
      "a field whose name is its key",
      { "M0/a.go": file('type T struct {\n\t§ int\n\tB int `json:"b"`\n}') },
      /is its key/,
    ],
  ],
});

test(
  "a method is kept for the standard library only if it has the expected parameters",
  needs("gopls", "go"),
  async () => {
    const methods = "func (T) Format(n int) {}\nfunc (U) Format(s fmt.State, verb rune) {}";
    const tools = bench({
      "go.mod": "module m\n\ngo 1.22\n",
      "a.go": file(`import "fmt"\ntype T int\ntype U int\n${methods}`),
    });
    const rename = (line) => tools.rename({ path: "a.go", line, name: "Format", newName: "Show" });
    expect(await rename(5)).toMatch(/^Dry run/);
    expect(await rename(6)).toMatch(/^Rename blocked[\s\S]*standard library looks for/);
  },
);
