import { existsSync } from "node:fs";
import { join } from "node:path";
import { needs } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { conforms } from "./conformance.ts";

const options = { ...needs("jdtls"), timeout: 300_000 };
const inA = (members) => ({ "src/M0/A.java": `package M0;\npublic class A {\n${members}\n}\n` });

const tools = conforms({
  options,
  sharesProject: true,
  sample: {
    "src/p/Box.java":
      'package p;\nclass Box {\n  void shout(String text) {}\n  void greet() {\n    shout("");\n  }\n  void open() {}\n}\n',
    "src/p/Lid.java": "package p;\npublic class Lid {\n  Lid() {}\n  public String toString() { return null; }\n}\n",
    "src/p/Use.java": "package p;\nclass Use { Lid lid = new Lid(); }\n",
  },
  badNames: [
    ["1x", /not a valid identifier/],
    ["class", /keyword/],
    ["greet", /Collision/],
  ],
  renamed: [
    [
      "with a BOM, CRLF and other scripts before the token",
      { "src/M0/A.java": '\uFEFFpackage M0;\r\nclass A { String é = "😀", § = é;\r\nObject o = /* 日本 */ §; }\r\n' },
    ],
    [
      "apart from shadows, members and mentions",
      inA('void §() { §(); }\nvoid foo(int foo) { foo(foo); }\n// foo\n/** {@link #§()} */\nString s = "foo";'),
    ],
    [
      "through aliases and re-exports",
      {
        ...inA("public static void §() {}"),
        "src/M1/B.java": "package M1;\nimport static M0.A.§;\nclass B { Runnable r = M0.A::§; { §(); } }\n",
      },
    ],
    [
      "with overrides and implementers",
      inA(
        "class B implements I { public void §() {} }\ninterface I { void §(); }\nclass C implements I { @Override public void §() {} }\nclass D { void foo() {} }",
      ),
    ],
  ],
  blocked: [
    ["a clash in scope", inA("void f(int §) { int bar; }"), /already declared/],
    ["capture by another name", inA("int §;\nint f(int bar) { return foo; }"), /would capture/],
    ["capture of another name", inA("int f(int §) { return foo + bar; }\nint bar;"), /same binding/],
    ["an existing member", inA("void §() {}\nclass B extends A { void bar() {} }"), /Collision/],
    ["a use that the server cannot place", inA("void §() {}\nvoid f(Missing m) { m.foo(); }"), /1 token unresolved/],
    ["a lookup by its name", inA('void §() throws Exception { A.class.getMethod("foo"); }'), /looked up at run time/],
  ],
});

test("an override of the JDK's method is blocked, and a class takes its file along", options, async () => {
  expect(await tools.rename({ path: "src/p/Lid.java", name: "toString", newName: "show" })).toMatch(
    /^Rename blocked.*outside the project/s,
  );
  expect(await tools.rename({ path: "src/p/Lid.java", name: "Lid", newName: "Cap", apply: true })).toMatch(
    /^Renamed.*4 occurrences/,
  );
  expect(existsSync(join(tools.cwd, "src/p/Lid.java"))).toBe(false);
  expect(tools.text("src/p/Cap.java")).toContain("public class Cap {\n  Cap() {}");
});
