import { basename } from "node:path";
import { needs } from "pi-workbench-tooling/testkit";
import { conforms } from "./conformance.ts";

const FUNCTION = "pub fn §() {}\n";
const METHOD = "pub struct T;\nimpl T { pub fn §(&self) {} }\n";

conforms({
  options: { ...needs("rust-analyzer", "cargo"), timeout: 180_000 },
  sharesProject: true,
  projectFor: (paths) => ({
    "Cargo.toml": '[package]\nname = "m"\nedition = "2021"\n',
    "src/lib.rs": paths.map((path) => `pub mod ${basename(path, ".rs")};\n`).join(""),
  }),
  sample: {
    "src/a.rs":
      'fn shout(text: &str) {}\npub fn greet() {\n    shout("");\n}\nstruct Box;\nimpl Box {\n    fn open() {}\n}\n',
  },
  badNames: [
    ["1x", /not a valid identifier/],
    ["fn", /keyword/],
    ["greet", /Collision/],
  ],
  renamed: [
    [
      "with a BOM, CRLF and other scripts before the token",
      { "src/M0.rs": '\uFEFFconst É: &str = "😀"; fn §() {}\r\nfn g() { /* 日本 */ §() }\r\n' },
    ],
    [
      "apart from shadows, members and mentions",
      { "src/M0.rs": `${FUNCTION}struct S { foo: u8 }\n// foo\nfn g(foo: u8) -> u8 { "foo"; S { foo }.foo }\n` },
    ],
    [
      "through aliases and re-exports",
      {
        "src/M0.rs": FUNCTION,
        "src/M1.rs": "pub use crate::M0::§;\nuse crate::M0::§ as other;\nfn f() { other(); crate::M1::§(); }\n",
      },
    ],
    [
      "with overrides and implementers",
      {
        "src/M0.rs":
          "pub struct A;\nimpl Tr for A { fn §(&self) {} }\npub trait Tr { fn §(&self); }\nfn f() { A.§() }\n",
        "src/M1.rs": "struct B;\nimpl crate::M0::Tr for B { fn §(&self) {} }\nstruct C;\nimpl C { fn foo(&self) {} }\n",
      },
    ],
    [
      "in macro arguments and format strings",
      { "src/M0.rs": 'fn f(§: usize) { println!("{§} {:§$} {{foo}}", §); }\n' },
    ],
    [
      "with its variants and uses behind cfg",
      { "src/M0.rs": `#[cfg(unix)]\n${FUNCTION}#[cfg(windows)]\n${FUNCTION}#[cfg(feature = "off")]\nfn g() { §() }\n` },
    ],
    [
      "with its imports behind cfg",
      {
        "src/M0.rs": `${FUNCTION}#[cfg(windows)]\nmod a { use super::§; }\n#[cfg(windows)]\nmod b { use m::M0::§; }\n`,
      },
    ],
    [
      "in a macro's body and a doc test",
      { "src/M0.rs": `${FUNCTION}/// \`\`\`\n/// m::M0::§();\n/// \`\`\`\nmacro_rules! m { () => { §() }; }\n` },
    ],
  ],
  blocked: [
    ["a clash in scope", { "src/M0.rs": `${FUNCTION}fn bar() {}\n` }, /already declared/],
    ["capture by another name", { "src/M0.rs": `${FUNCTION}fn f(bar: fn()) {\n    foo()\n}\n` }, /would capture/],
    ["capture of another name", { "src/M0.rs": "fn f(§: fn()) { bar() }\nfn bar() {}\n" }, /same binding/],
    ["an existing member", { "src/M0.rs": `${METHOD}impl T { fn bar(&self) {} }\n` }, /member named bar/],
    [
      "a use that the server cannot place",
      { "src/M0.rs": `${METHOD}#[cfg(windows)]\nfn f(t: T) { t.foo() }\n` },
      /1 token unresolved[\s\S]*\n4:/,
    ],
    [
      "another crate's import of the name behind cfg",
      { "src/M0.rs": `${FUNCTION}#[cfg(windows)]\nmod a { use other::foo; fn f() { foo() } }\n` },
      /unresolved[\s\S]*use other::/,
    ],
    [
      "a method's call in a doc test",
      { "src/M0.rs": `/// \`\`\`\n/// t.foo();\n/// \`\`\`\n${METHOD}` },
      /in a doc test/,
    ],
    [
      "a lookup by its name",
      { "src/M0.rs": `${FUNCTION}struct S { #[serde(default = "foo")] a: u8 }\n` },
      /looked up at run time/,
    ],
  ],
});
