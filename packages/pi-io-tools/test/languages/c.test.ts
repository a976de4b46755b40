import { needs } from "pi-workbench-tooling/testkit";
import { conforms } from "./conformance.ts";

const FUNCTION = "int §(void) { return 1; }\n";
const FIELD = "struct s { int §; };\n";

conforms({
  options: needs("clangd"),
  sharesProject: true,
  projectFor: () => ({ "compile_flags.txt": "-Wall\n" }),
  sample: {
    "a.cpp": 'void shout(const char *text) {}\nvoid greet() {\n  shout("");\n}\nclass Box {\n  void open() {}\n};\n',
  },
  badNames: [
    ["1x", /not a valid identifier/],
    ["int", /keyword/],
    ["greet", /Collision/],
  ],
  renamed: [
    [
      "with a BOM, CRLF and other scripts before the token",
      { "M0 é.c": '\uFEFFchar *a = "😀"; int §;\r\nint *b = /* 日本 */ &§;\r\n' },
    ],
    [
      "apart from shadows, members and mentions",
      {
        "M0.c": `${FUNCTION}struct s { int foo; };\n// foo\n#define ID(foo) (foo)\nint g(struct s *foo) { return foo->foo + sizeof "foo"; }\n`,
        "M1.c": "static int foo;\n",
      },
    ],
    [
      "through aliases and re-exports",
      {
        "M0.h": "#define API(type) type\nAPI(int) §(void);\n#define ALIAS §\n",
        "M0.c": `#include "M0.h"\n${FUNCTION}`,
        "M1.c": '#include "M0.h"\nint g(void) { return ALIAS() + §(); }\n',
      },
    ],
    [
      "with overrides and implementers",
      {
        "M0/b.cpp":
          '#include "a.h"\nstruct B : A { void §() override; };\nvoid B::§() { A::§(); }\nstruct D { void foo(); };\n',
        "M0/a.h": "struct A { virtual void §() {} };\n",
        "M0/compile_flags.txt": "-xc++\n",
        "M0/c.cpp": '#include "a.h"\nstruct C : A { void §() {} };\n',
      },
    ],
    [
      "with its variants and uses behind #ifdef",
      { "M0.c": `#ifndef _WIN32\n${FUNCTION}#else\n${FUNCTION}int g(void) { return §(); }\n#endif\n` },
    ],
    [
      "a macro",
      {
        "M0.h": "#define §(x) (x)\n#define TWICE(x) §(§(x))\n",
        "M0.c": '#include "M0.h"\n#ifdef §\nint a = §(1);\n#endif\n',
      },
    ],
    ["a field in a macro's body", { "M0.c": `${FIELD}#define GET(p) (p)->§\nint g(struct s *p) { return GET(p); }\n` }],
    ["a class with its constructors", { "M0.cpp": "class § {\n  §();\n  ~§();\n};\n§::§() {}\n§::~§() {}\n" }],
    ["one of two overloads", { "M0.cpp": "void §(int);\nvoid foo(char *);\nvoid g() { §(1); }\n" }],
  ],
  blocked: [
    ["a clash in scope", { "M0.c": `${FUNCTION}int bar;\n` }, /already declared/],
    [
      "a clash at link time",
      { "M0.c": FUNCTION, "M1.c": "int bar(void) { return 2; }\n" },
      /already declared[\s\S]*_1\.c/,
    ],
    ["a macro of the new name", { "M0.c": `${FIELD}#ifdef _WIN32\n#define bar 1\n#endif\n` }, /a macro would replace/],
    ["capture by another name", { "M0.c": "int §;\nint f(int bar) {\n  return foo;\n}\n" }, /would capture/],
    ["capture of another name", { "M0.c": "int bar;\nint f(int §) { return foo + bar; }\n" }, /same binding/],
    ["an existing member", { "M0.c": "struct s {\n  int §;\n  int bar;\n};\n" }, /member named bar/],
    [
      "a use that the server cannot place",
      { "M0.c": `${FIELD}#ifdef _WIN32\nint g(WIN *w) { return w->foo; }\n#endif\n` },
      /1 token unresolved/,
    ],
    [
      "an override of a method whose header is read as C",
      { "M0.h": "struct A { virtual void §() {} };\n", "M0.cpp": '#include "M0.h"\nstruct C : A { void foo() {} };\n' },
      /overrides are unknown/,
    ],
    ["a lookup by its name", { "M0.c": `${FUNCTION}void g(void) { dlsym(0, "foo"); }\n` }, /looked up at run time/],
    [
      "a name that a macro pastes together",
      {
        "M0.h": "int §(void);\n#define CALL(rest) f##rest()\n",
        "M0.c": '#include "M0.h"\nint g(void) { return CALL(oo18); }\n',
      },
      /type error/,
    ],
  ],
});
