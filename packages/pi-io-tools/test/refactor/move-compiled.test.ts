import { join } from "node:path";
import { needs, testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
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
  expect(text("src/order/mod.rs")).toBe("/// The cart.\npub mod basket;\n");
});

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
