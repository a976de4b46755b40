import { symlinkSync } from "node:fs";
import { extname, join } from "node:path";
import { testdir } from "pi-workbench-tooling/testkit";
import { test } from "vitest";
import { onPath } from "../../src/lsp/programs.ts";
import { edit, expectThroughPi } from "../through-pi.ts";
import { SAMPLES } from "./samples.ts";

/** In each sample: a call, the declaration that holds it, and another text for that declaration. */
const CALLS = {
  ".go": { callee: "fmt.Sprint", symbol: "Box.Open", replacement: "func (b *Box[T]) Open() {}" },
  ".rs": { callee: "shout", symbol: "Box.open", replacement: "    #[cold]\n    pub fn open(&self) {}" },
  ".java": { callee: "shout", symbol: "Box.open(int)", replacement: "    @Deprecated\n    void open(int n) {}" },
  ".c": { callee: "shout", symbol: "box_open", replacement: "Box *box_open(void) {}" },
  ".cpp": { callee: "util::shout", symbol: "Box.open", replacement: "void Box::open() {}" },
};

/** Matches a result that shows these lines and no others. */
function sourceOf(range) {
  const [first, last] = range.split("-").map(Number);
  return new RegExp(`^\\[.*\\n${first}\\|(?:.*\\n){${last - first}}.*(?:\\n\\[.*)*$`);
}

function stepsFor({ path, text, map, spellings, broken, valid }) {
  const { callee, symbol, replacement } = CALLS[extname(path)];
  const lines = text.split("\n");
  const restore = ["bash", { command: `git restore ${path}` }];
  const holder = symbol.replace(/\(.*/, "");
  const [first, last] = spellings[symbol].split("-").map(Number);
  // The first line is the doc comment, which stays.
  const replaced = [...lines.slice(0, first), replacement, ...lines.slice(last)].join("\n");
  return [
    ["read", { path, map: true }, `\n${map.join("\n")}\n[`],
    ...Object.entries(spellings).map(([symbol, range]) => ["read", { path, symbol, bundle: false }, sourceOf(range)]),
    ["grep", { path, pattern: `${callee}\\(n\\)`, mode: "symbols" }, holder],
    ["search", { path, pattern: `${callee}(n)` }, /^1 match/, holder],
    ["edit", { path, edits: [{ op: "replace_symbol", symbol, text: replacement }] }, /^Edited/],
    ["bash", { command: `cat ${path}` }, replaced.trimEnd()],
    restore,
    [
      "rewrite",
      { path, pattern: `${callee}(n)`, replacement: "yell(n, 0)", apply: true },
      /^Rewrote 1 match/,
      "yell(n, 0)",
    ],
    restore,
    [...edit(path, ...broken[0]), /new syntax error/],
    restore,
    [...edit(path, ...valid[0]), /^Edited(?![\s\S]*syntax error)/],
    restore,
  ];
}

test("through Pi with no server, every language has maps, symbols, patterns and a syntax check", async () => {
  const bin = testdir();
  for (const name of ["git", "sh", "cat"]) symlinkSync(onPath(name)[0], join(bin, name));
  const files = Object.fromEntries(SAMPLES.map(({ path, text }) => [path, text]));
  await expectThroughPi(files, SAMPLES.flatMap(stepsFor), [], { env: { PATH: bin } });
});
