import type { Files } from "../testkit/index.ts";
import { manyFiles, type Tool, times } from "./scenario.ts";

const crate = (library: string, files: Files = {}): Files => ({
  "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": library,
  ...files,
});

const modules = (count: number, source: (n: number) => string, files: Files = {}): Files =>
  crate(times(count, (n) => `pub mod part${n};\n`).join(""), {
    ...manyFiles(count, (n) => [`src/part${n}.rs`, source(n)]),
    ...files,
  });

const PASSING = times(260, (n) => `#[test] fn keeps_item_${n}_in_the_cart() {}\n`).join("");
const WARNING = "pub fn count() { let unused_total = 1; }\n";
const MISMATCH = 'pub fn total() -> u32 {\n    "107"\n}\n';
const MOVED = "pub fn both(name: String) -> (String, String) {\n    (name, name)\n}\n";
const NO_TRAIT = 'pub struct Cart;\npub fn show() -> String {\n    format!("{}", Cart)\n}\n';
const ERRORS: Record<number, string> = { 5: MISMATCH, 17: MOVED, 30: NO_TRAIT };

const FAILING = `#[test] fn adds_tax() { assert_eq!(107, 108, "the total is off"); }
#[test] fn reads_price() { println!("price list has 3 rows"); "1,50".parse::<f32>().unwrap(); }
#[test] fn saves() -> Result<(), String> { Err("disk is full".into()) }
#[test] #[should_panic] fn rejects_negative() {}
#[test] #[ignore] fn prints_receipt() {}
`;
const FAILING_FACTS = [
  ...["adds_tax", "the total is off", "left: 107", "right: 108", "src/lib.rs:1:"],
  ...["reads_price", "ParseFloatError", "saves", "disk is full", "rejects_negative", "did not panic", "4 failed"],
];

const DOC_TEST = "/// ```\n/// assert_eq!(shop::rate(), 20);\n/// ```\npub fn rate() -> u32 { 19 }\n";
const LINTS = "pub fn empty(items: &Vec<u32>) -> bool {\n    return items.len() == 0;\n}\n";
const LINT_FACTS = ["unneeded `return`", "length comparison to zero", "&Vec", ...times(24, (n) => `src/part${n}.rs`)];

const CARGO = { versionCommand: "cargo --version", colourFlag: "--color=always" };

export const CARGO_TOOLS: Tool[] = [
  {
    ...CARGO,
    name: "cargo-build",
    scenarios: [
      {
        name: "passing",
        files: modules(45, () => WARNING),
        command: "cargo build {colour}",
        facts: ["unused variable: `unused_total`", "45 warnings", "Finished"],
      },
      {
        name: "failing",
        files: modules(40, (n) => ERRORS[n] ?? WARNING),
        command: "cargo build {colour}",
        facts: [
          ...["E0308", "src/part5.rs:2:", "expected `u32`, found `&str`"],
          ...["E0382", "src/part17.rs:2:", "use of moved value: `name`"],
          ...["E0277", "src/part30.rs:3:", "`Cart` doesn't implement"],
        ],
      },
      {
        name: "overflowing",
        files: modules(30, () => times(8, (k) => `pub fn price${k}() -> u32 { base_price(${k}) }\n`).join("")),
        command: "cargo check {colour}",
        facts: [...times(30, (n) => `src/part${n}.rs`), "cannot find function `base_price`", "240 previous errors"],
      },
      {
        name: "build-script",
        files: crate("", {
          "build.rs":
            'fn main() {\n    for n in 0..250 { println!("cargo:rerun-if-env-changed=SHOP_OPTION_{n}"); }\n    panic!("libledger was not found");\n}\n',
        }),
        command: "cargo build {colour}",
        facts: ["failed to run custom build command", "libledger was not found", "build.rs:3:"],
      },
      {
        name: "link-error",
        files: modules(45, () => WARNING, {
          "src/main.rs": 'extern "C" { fn ledger_open(); }\nfn main() { unsafe { ledger_open() } }\n',
        }),
        command: "cargo build {colour}",
        facts: ["linking with `cc` failed", "ledger_open"],
      },
    ],
  },
  {
    ...CARGO,
    name: "cargo-test",
    scenarios: [
      { name: "passing", files: crate(PASSING), command: "cargo test {colour} -- {colour}", facts: ["260 passed"] },
      {
        name: "failing",
        files: crate(FAILING + PASSING),
        command: "cargo test {colour} -- {colour}",
        facts: FAILING_FACTS,
      },
      {
        name: "backtraces",
        files: crate(FAILING + PASSING),
        command: "RUST_BACKTRACE=1 cargo test {colour}",
        facts: FAILING_FACTS,
      },
      {
        name: "identical-failures",
        files: crate(
          `#[cfg(test)] fn open() { panic!("cannot open the orders database") }\n${times(80, (n) => `#[test] fn order_${n}_loads() { open() }\n`).join("")}`,
        ),
        command: "cargo test {colour}",
        facts: [...times(80, (n) => `order_${n}_loads`), "cannot open the orders database", "src/lib.rs:1:"],
      },
      {
        name: "several-targets",
        files: crate(DOC_TEST + PASSING, {
          "tests/checkout.rs": '#[test] fn pays() { assert!(shop::rate() > 19, "the rate is too low"); }\n',
        }),
        command: "cargo test {colour} --no-fail-fast",
        facts: ["pays", "the rate is too low", "tests/checkout.rs:1:", "rate (line 1)", "left: 19", "right: 20"],
      },
      {
        name: "build-failure",
        files: modules(45, () => WARNING, { "tests/checkout.rs": "#[test] fn pays() { shop::pay(); }\n" }),
        command: "cargo test {colour}",
        facts: ["cannot find function `pay`", "tests/checkout.rs:1:", "could not compile"],
      },
      {
        name: "crashing",
        files: crate(
          `fn depth(n: u64) -> u64 { if n == 0 { 0 } else { depth(n + 1) + 1 } }\n#[test] fn walks_tree() { depth(1); }\n${PASSING}`,
        ),
        command: "cargo test {colour} -- --test-threads=1",
        facts: ["walks_tree", "overflowed its stack", "SIGABRT"],
      },
    ],
  },
  {
    ...CARGO,
    name: "cargo-clippy",
    scenarios: [
      { name: "passing", files: modules(24, () => LINTS), command: "cargo clippy {colour}", facts: LINT_FACTS },
      {
        name: "failing",
        files: modules(24, () => LINTS),
        command: "cargo clippy {colour} -- -D warnings",
        facts: [...LINT_FACTS, "could not compile"],
      },
    ],
  },
];
