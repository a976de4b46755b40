import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mavenProject, needs, testdir } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { onPath } from "../../src/lsp/programs.ts";
import { edit, expectThroughPi } from "../through-pi.ts";
import { C_PROOF, GO_PROOF, JAVA_PROOF, RUST_PROOF } from "./proofs.ts";

const SLOW = { timeout: 400_000 };

const GO = {
  "a/go.mod": "module a\n\ngo 1.22\n",
  "a/a.go": "package a\n\ntype Box struct{}\n\n// Open opens.\nfunc (b *Box) Open() int { return 1 }\n",
  "b/go.mod": "module b\n\ngo 1.22\n\nrequire a v0.0.0\n\nreplace a => ../a\n",
  "b/b.go": 'package b\n\nimport "a"\n\nvar N = new(a.Box).Open()\n',
};
const RUST = {
  "Cargo.toml": '[package]\nname = "m"\nedition = "2021"\n',
  "src/lib.rs": "pub fn open() -> u8 { 1 }\npub fn old() { missing() }\npub fn f() -> u8 { open() }\n",
};
const BUILD_SCRIPT = (marker) => ({
  "build.rs": `fn main() { std::fs::write(${JSON.stringify(marker)}, "").unwrap() }\n`,
});
const C = { "a.c": "int open_it(void) { return 1; }\nint f(void) { return open_it(); }\n" };
const JAVA = {
  "src/main/java/A.java": "public class A {\n  int open() { return 1; }\n  int f() { return open(); }\n}\n",
};

test("with no server, the syntax serves, and the rest says how to get one", async () => {
  const bin = testdir();
  for (const name of ["git", "sh"]) symlinkSync(onPath(name)[0], join(bin, name));
  const replace = { op: "replace_symbol", symbol: "(*Box).Open", text: "func (b *Box) Open() int { return 2" };
  const rename = { path: "a/a.go", name: "Open", newName: "Lift", apply: true };
  const steps = [
    ["read", { path: "a/a.go", map: true }, /method Box\.Open\(\)/],
    ["grep", { pattern: "return", mode: "symbols" }, /A\.open[\s\S]*function open_it|function open_it[\s\S]*A\.open/],
    ["search", { pattern: "open()" }, /^2 matches in 2 files/],
    [
      "refs",
      { path: "a/a.go", name: "Open" },
      /0 binding-proven, 3 name match[\s\S]*go install golang[\s\S]*Closure: degraded/,
    ],
    ["refs", { name: "open" }, /rustup component add[\s\S]*jdtls is not on PATH/],
    ["refs", { name: "open_it" }, /\/nowhere\/clangd, which the setting .* does not run/],
    ["rename", rename, /^Rename blocked.*gopls is not on PATH/],
    ["rewrite", { pattern: "open_it()", replacement: "open_it() + 1", apply: true }, /open_it\(\) \+ 1/],
    ["edit", { path: "a/a.go", edits: [replace] }, /syntax error[\s\S]*Not checked for errors.*gopls is not on PATH/],
  ];
  const settings = { servers: { clangd: "/nowhere/clangd" } };
  await expectThroughPi({ ...GO, ...RUST, ...C, ...JAVA }, steps, ["a.c", "a/a.go"], { env: { PATH: bin }, settings });
});

test("Go is renamed across modules, and C only with a compilation database", {
  ...needs("gopls", "go", "clangd"),
  ...SLOW,
}, async () => {
  const inC = { path: "a.c", name: "open_it", newName: "lift", apply: true };
  const steps = [
    ["rename", { path: "a/a.go", name: "Open", newName: "Lift", apply: true }, /^Renamed.*2 files/],
    [...edit("a/a.go", "return 1", 'return ""'), /1 new error, by gopls[\s\S]*cannot use ""/],
    ["refs", { path: "a.c", name: "open_it" }, /Closure: degraded \(There is no compilation database/],
    ["rename", inC, /^Rename blocked[\s\S]*DCMAKE_EXPORT_COMPILE_COMMANDS/],
    [
      "bash",
      {
        command: `mkdir build && printf '[{"directory":"%s","file":"a.c","command":"cc -c a.c"}]' "$PWD" > build/compile_commands.json`,
      },
      /./,
    ],
    ["rename", inC, /^Renamed/],
    [...edit("a.c", "return 1", "return missing"), /1 new error, by clangd[\s\S]*undeclared identifier 'missing'/],
    ["bash", { command: "ls -A build" }, /^compile_commands\.json\s*$/],
  ];
  await expectThroughPi({ ...GO, ...C }, steps, ["a.c", "a/a.go", "b/b.go", "build/"]);
});

test("Go, C and C++ are proven by servers that load the project, and by no others", {
  ...needs("gopls", "go", "clangd"),
  ...SLOW,
}, async () => {
  const inJava = { path: "src/main/java/A.java", name: "open" };
  const inGo = { path: "go/lid.go", name: "Shut", line: 4 };
  const steps = [
    ...GO_PROOF.steps,
    ...C_PROOF.steps,
    [
      "refs",
      inJava,
      /0 binding-proven, 2 name match.*\n.*server stopped: jdtls (?:exited 1|closed).*\nClosure: degraded/,
    ],
    ["rename", { ...inJava, newName: "lift", apply: true }, /^Rename blocked[\s\S]*server stopped/],
    ["write", { path: "go/go.mod", content: "modul m\n" }, /^Replaced/],
    ["refs", inGo, /Closure: degraded.*could not load/],
    [
      "rename",
      { ...inGo, newName: "Seal", apply: true },
      /^Rename blocked[\s\S]*could not load.*go\.mod: go\.mod:1: unknown directive/,
    ],
    ["refs", { path: "a/a.go", name: "Box" }, /3 binding-proven[\s\S]*Closure: complete/],
  ];
  const clangd = join(testdir(), "quiet-server");
  writeFileSync(clangd, `#!/bin/sh\nexec '${onPath("clangd")[0]}' "$@" --log=error\n`, { mode: 0o755 });
  // `false` ends before it is ever ready.
  const settings = { servers: { clangd, jdtls: "false" } };
  const files = { ...GO, ...GO_PROOF.files, ...C_PROOF.files, ...JAVA };
  const changed = [...C_PROOF.changed, "go/go.mod", ...GO_PROOF.changed];
  await expectThroughPi(files, steps, changed, { settings, servers: [/gopls/, /clangd.*--log=error/] });
});

test("a Go package, a C header, a Rust module and a Java class move", {
  ...needs("gopls", "go", "clangd", "cargo", "jdtls"),
  ...SLOW,
}, async () => {
  const files = {
    "go.mod": "module m\n\ngo 1.22\n",
    "box/box.go": "package box\n",
    "cmd/main.go": 'package main\n\nimport _ "m/box"\n\nfunc main() {}\n',
    "c/compile_flags.txt": "",
    "c/box.h": "int open_it(void);\n",
    "c/main.c": '#include "box.h"\nint main(void) { return open_it(); }\n',
    "Cargo.toml": RUST["Cargo.toml"],
    "src/lib.rs": "pub mod lid;\npub use lid::open;\n",
    "src/lid.rs": "pub fn open() {}\n",
    "java/shop/Box.java": "package shop;\n\npublic class Box {}\n",
    "java/shop/Shelf.java": "package shop;\n\nclass Shelf { Box box; }\n",
  };
  const move = (from, to, result) => ["move", { from, to, apply: true }, result];
  const steps = [
    move("box", "lib/internal/box", /^Move blocked[\s\S]*use of internal package/),
    move("box", "lib/box", /^Moved[\s\S]*by gopls[\s\S]*"m\/lib\/box"/),
    move("c/box.h", "c/lib/box.h", /^Moved[\s\S]*by clangd[\s\S]*"lib\/box\.h"/),
    move("src/lid.rs", "src/top.rs", /^Moved[\s\S]*by cargo check[\s\S]*use top::open/),
    move("java/shop/Box.java", "java/shop/lib/Box.java", /^Moved[\s\S]*by jdtls[\s\S]*import shop\.lib\.Box/),
  ];
  const gone = ["box/box.go", "c/box.h", "java/shop/Box.java", "src/lid.rs"];
  const repaired = ["c/main.c", "cmd/main.go", "java/shop/Shelf.java", "src/lib.rs"];
  const changed = [...[...gone, ...repaired].sort(), "c/lib/", "java/shop/lib/", "lib/", "src/top.rs"];
  await expectThroughPi(files, steps, changed, { args: ["--approve"] });
});

test("an untrusted project's code is not run, and Rust is still proven", {
  ...needs("rust-analyzer", "cargo", "jdtls"),
  ...SLOW,
}, async () => {
  const marker = join(testdir(), "ran");
  const steps = [
    ["refs", { path: "src/lib.rs", name: "open" }, /2 binding-proven[\s\S]*no build scripts or macros run/],
    [
      ...edit("src/lib.rs", "{ 1 }", '{ "" }'),
      /1 new error, by rust-analyzer[\s\S]*cargo check did not run.*--approve/,
    ],
    [
      "rename",
      { path: "src/main/java/A.java", name: "open", newName: "lift" },
      /^Rename blocked[\s\S]*has not loaded the build.*--approve/,
    ],
    ...RUST_PROOF.steps,
    ["write", { path: ".cargo/config.toml", content: '[build]\nrustc-wrapper = "./x"\n' }, /^Created/],
    ["bash", { command: "touch Cargo.toml" }, /./],
    ["refs", { path: "src/lib.rs", name: "open" }, /2 name match[\s\S]*would run what \.cargo\/config\.toml names/],
  ];
  const files = mavenProject({ ...RUST, ...RUST_PROOF.files, ...JAVA, ...BUILD_SCRIPT(marker) });
  // As on a new machine that is offline.
  const env = { CARGO_HOME: testdir() };
  await expectThroughPi(files, steps, [...RUST_PROOF.changed, "src/lib.rs", ".cargo/"], { env, servers: [/jdtls/] });
  expect(existsSync(marker)).toBe(false);
});

test("a trusted one is checked by cargo and loaded by Maven, outside the project", {
  ...needs("cargo", "jdtls", "mvn"),
  ...SLOW,
}, async () => {
  const marker = join(testdir(), "ran");
  const steps = [
    [...edit("src/lib.rs", "pub fn open", "\npub fn open"), /: no new errors, by cargo check/],
    [
      ...edit("src/lib.rs", "{ open() }", "{ opn() }"),
      /\[1 new error, by cargo check\][\s\S]*cannot find function `opn`/,
    ],
    ["diagnostics", {}, /^2 errors in 1 file.*by cargo check/],
    ["refs", { path: "src/lib.rs", name: "open" }, /1 binding-proven.*\nProvider: rust-analyzer [\d.]+ Project/],
    [
      "rename",
      { path: "src/main/java/A.java", name: "open", newName: "lift", apply: true },
      /^Renamed[\s\S]*Project: pom\.xml/,
    ],
    ...JAVA_PROOF.steps,
    [...edit("src/main/java/A.java", "return 1", "return gone"), /1 new error, by jdtls[\s\S]*gone cannot be resolved/],
  ];
  const files = mavenProject({ ...RUST, ...JAVA, ...JAVA_PROOF.files, ...BUILD_SCRIPT(marker) });
  const changed = ["src/lib.rs", "src/main/java/A.java", ...JAVA_PROOF.changed];
  await expectThroughPi(files, steps, changed, { args: ["--approve"], servers: [/jdtls/, /rust-analyzer/] });
  expect(existsSync(marker)).toBe(true);
});
