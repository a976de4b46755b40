import { join } from "node:path";
import { needs, testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { ImportGraph } from "../../src/diagnostics/importers.ts";
import { layoutOnDisk } from "../../src/files/layout.ts";
import { JAVA_IMPORTS } from "../../src/languages/java/imports.ts";
import { repairMove } from "../../src/refactor/move/repair.ts";
import { bench, failure } from "../harness.ts";
import { expectMove, expectRepairs, side } from "./move-scene.ts";

const GO = {
  "go.mod": "module example.com/shop\n\ngo 1.21\n",
  "cart/cart.go": 'package cart\n\nimport "example.com/shop/«cart|order/basket»/tax"\n\nvar Total = tax.Rate\n',
  "cart/tax/tax.go": "package tax\n\nconst Rate = 1\n",
  "cartography/map.go": "package cartography\n",
  "main.go": `package main\r\n\r\nimport (\r\n\t// see (this)\r\n\t"example.com/shop/«cart|order/basket»"\r\n\t_ "example.com/shop/cartography"\r\n)\r\n\r\nfunc main() { _ = cart.Total }\r\n`,
  "other_windows.go": 'package main\n\nimport _ "example.com/shop/«cart|order/basket»"\n',
};

const C = {
  Makefile: "app: src/main.c include/«cart|shop/basket».h\n",
  "include/cart.h": '#include "«|../»money.h"\nmoney total(void);\n',
  "include/money.h": "typedef int money;\n",
  "src/main.c": `#include "«cart|shop/basket».h"\n#ifdef _WIN32\n# include <«cart|shop/basket».h>\n#endif\n#include "../include/«cart|shop/basket».h"\nint main(void) { return total(); }\n`,
};

const JAVA = {
  "src/main/java/shop/Cart.java":
    "package «shop|shop.order»;«|\n\nimport shop.Item;»\n\npublic class Cart { public static Item first; }\n",
  "src/main/java/shop/Item.java": "package shop;«|\n\nimport shop.order.Cart;»\n\npublic class Item { Cart cart; }\n",
  "src/main/java/shop/Tax.java": "package shop;\n\n// No Cart here.\nclass Tax {}\n",
  "src/main/java/app/A.java":
    "package app;\n\nimport static «shop|shop.order».Cart.first;\n\nclass A { «shop|shop.order».Cart cart; Object o = first; }\n",
  "src/main/java/app/B.java":
    "package app;\n\nimport shop.*;«|\nimport shop.order.Cart;»\n\nclass B { Cart cart; Item item; }\n",
};

const RUST = {
  "Cargo.toml": '[package]\nname = "my-shop"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": `//! Shop.\n«/// The cart.\npub mod cart;\n|»pub mod tax;\n«|pub mod order;\n»pub use «cart|crate::order::basket»::total;\npub const RATE: u32 = 1;\n`,
  "src/cart.rs": `pub fn total() -> u32 { «super|crate»::RATE }\n#[cfg(test)]\nmod tests { use super::total; }\n`,
  "src/tax.rs": `use crate::{«cart|order::basket as cart», RATE};\npub fn due() -> String { format!("cart::{}", cart::total() + crate::«cart|order::basket»::total() * RATE) }\n`,
  "tests/it.rs": "#[test]\nfn sums() { my_shop::«cart|order::basket»::total(); }\n",
};

test("Go: a package's importers follow it, behind build tags too", needs("gopls"), async () => {
  const { result } = await expectMove(GO, "cart", "order/basket");
  expect(result).toMatch(/No new error in \d files, by gopls[\s\S]*keeps its name/);
});

test("Go: a package that would be out of its importers' reach blocks", needs("gopls"), async () => {
  const tools = bench({}, { cwd: testRepo(side(GO, "before")) });
  expect(await failure(tools.move("cart", "order/internal/cart"))).toMatch(/^Move blocked[\s\S]*internal/);
});

test("C: includes follow a header, and the copy is checked by its own database", needs("clangd"), async () => {
  const tools = bench({}, { cwd: testRepo({ ...side(C, "before"), ".gitignore": "build\n" }) });
  const file = join(tools.cwd, "src/main.c");
  const entry = { directory: tools.cwd, file, arguments: ["cc", `-I${tools.cwd}/include`, "-c", file] };
  tools.put({ "build/compile_commands.json": JSON.stringify([entry]) });
  expect(await tools.move("include/cart.h", "include/shop/basket.h")).toMatch(/No new error in 2 files, by clangd/);
  expect(["Makefile", "src/main.c"].map(tools.text)).toEqual([
    side(C, "after").Makefile,
    side(C, "after")["src/main.c"],
  ]);
});

test("Java: a class gets its package, and the imports that it and its neighbours now need", async () => {
  await expectRepairs(JAVA, "src/main/java/shop/Cart.java", "src/main/java/shop/order/Cart.java");
});

test("Rust: a module's declaration and paths follow it, and cargo checks the result", needs("cargo"), async () => {
  const { result, text } = await expectMove(RUST, "src/cart.rs", "src/order/basket.rs");
  expect(result).toMatch(/No new error in \d files, by cargo check/);
  expect(result).toContain("Nothing else names the old path");
  expect(text("src/order/mod.rs")).toBe("/// The cart.\npub mod basket;\n");
});

test("Java: a class of the new package does not take the place of one that a star imports", async () => {
  const files = {
    "src/main/java/p/A.java": "package «p|q»;\nimport r.*;«|\nimport r.Util;»\nclass A { int n = Util.N; }\n",
    "src/main/java/q/Util.java": "package q;\npublic class Util { public static int N = 2; }\n",
    "src/main/java/r/Util.java": "package r;\npublic class Util { public static int N = 1; }\n",
  };
  await expectRepairs(files, "src/main/java/p/A.java", "src/main/java/q/A.java");
});

test("Java: a file whose library class the moved one would hide is rehearsed", async () => {
  const files = {
    "p/List.java": "package p;\npublic class List {}\n",
    "q/A.java": "package q;\nimport java.util.*;\nclass A { List<A> all; }\n",
  };
  const { cwd } = bench(files);
  const paths = Object.keys(files).map((path) => join(cwd, path));
  const { importers } = await repairMove({ from: paths[0], to: join(cwd, "q/List.java") }, layoutOnDisk(cwd, paths));
  expect(importers).toContain(paths[1]);
});

test("Java: those who use a subclass, or a file's second class, are its importers", async () => {
  const files = {
    "p/B.java": "package p;\npublic class B { public int m; }\nfinal class Second {}\n",
    "p/C.java": "package p;\npublic class C extends B {}\n",
    "p/U.java": "package p;\nclass U { Second s; }\n",
    "p/Apart.java": "package p;\nclass Apart { U u; }\n",
    "q/D.java": "package q;\nimport p.C;\nclass D { int x = new C().m; }\n",
  };
  const { cwd } = bench(files);
  const paths = Object.keys(files).map((path) => join(cwd, path));
  const graph = new ImportGraph(JAVA_IMPORTS, { isSource: () => true });
  await graph.update({ root: cwd, files: paths }, new Map(paths.map((path) => [path, "1"])));
  expect(graph.importersOf(new Map([[paths[0], files["p/B.java"]]]))).toEqual([paths[1], paths[2], paths[4]]);
});

test("C: a Makefile's object file is a mention of its source", async () => {
  const { spellings } = await expectRepairs({ "src/a-b.c": "int a;\n" }, "src/a-b.c", "lib/a-b.c");
  expect("app: src/a-b.o a-b.h".match(spellings[0])).toEqual(["a-b.o"]);
});

test("Go: a file that runs on import is pointed out when it leaves its package", async () => {
  const files = { "go.mod": GO["go.mod"], "a/a.go": "package «a|b»\n\nfunc init() {}\n" };
  const { warnings } = await expectRepairs(files, "a/a.go", "b/a.go");
  expect(warnings).toMatchObject([{ reason: expect.stringContaining("import the new package") }]);
});

test("Rust: a module that leaves its parent leaves the parent's use list too", async () => {
  const files = {
    "Cargo.toml": RUST["Cargo.toml"],
    "src/lib.rs": "pub mod net;\nmod x;\n«|pub mod tcp;\n»",
    "src/net.rs": "«pub mod tcp;\n|»pub mod udp;\n",
    "src/net/tcp.rs": "",
    "src/x.rs": `#[cfg(windows)]\npub use crate::net::{«tcp, |»udp};«|\n#[cfg(windows)]\npub use crate::tcp;»
fn f() {\n    use crate::{net::{udp«, tcp::{A, B as C}|»}, x};«|\n    use crate::tcp::{A, B as C};»\n}\n`,
  };
  const { spellings } = await expectRepairs(files, "src/net/tcp.rs", "src/tcp.rs");
  expect(spellings.some((spelling) => spelling.test("/// use my_shop::net::{udp, tcp};"))).toBe(true);
});

test.each(["#[cfg(windows)] ", "#[cfg(any(\n    windows,\n    unix\n))]\n"])(
  "Rust: %j goes with its module",
  async (attribute) => {
    const files = {
      "Cargo.toml": RUST["Cargo.toml"],
      "src/lib.rs": `«${attribute}pub mod a;\n|»mod b;\n`,
      "src/a.rs": "",
      "src/b.rs": `«|${attribute}pub mod a;\n»`,
    };
    await expectRepairs(files, "src/a.rs", "src/b/a.rs");
  },
);

test("Rust: a new name alone changes one word of each path", async () => {
  const files = {
    "Cargo.toml": RUST["Cargo.toml"],
    "src/lib.rs": "mod «a|z»;\nmod b;\nuse «a|z»::{inner::X, f};\n",
    "src/a/mod.rs": "pub mod inner;\nuse super::b;\n",
    "src/a/inner.rs": "use crate::«a|z»::f;\n",
    "src/b.rs": "use super::«a|z as a»;\nfn g(a: u8) { a::f(a) }\n",
  };
  await expectRepairs(files, "src/a", "src/z");
});
