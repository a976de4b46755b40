import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runPi, testdir } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";

test("through Pi, odd files are read, and a range beside a parse error is not trusted", async () => {
  const broken = "interface B<in out T> {\n  a: T;\n}\n";
  const cwd = testdir({
    "latin1.txt": Buffer.from("caf\xE9\n", "latin1"),
    "deep.json": `${"[\n".repeat(5000)}${"]\n".repeat(5000)}`,
    "deep.js": `${"function f() {\n".repeat(5000)}${"}\n".repeat(5000)}`,
    "broken.ts": broken,
    "a.ts": "export function f() {}\n",
  });
  const replace = (path, symbol, text) => ({ path, edits: [{ op: "replace_symbol", symbol, text }] });
  const cases = [
    ["read", { path: "latin1.txt" }, false, /caf[\s\S]*UTF-8|UTF-8[\s\S]*caf/],
    ["edit", { path: "latin1.txt", edits: [{ oldText: "caf", newText: "x" }] }, true, /not UTF-8/],
    ["read", { path: "deep.json" }, false, /500 levels/],
    ["read", { path: "deep.js" }, false, /500 levels/],
    ["edit", replace("broken.ts", "B", "interface B {}"), true, /syntax error|pars/],
    ["edit", replace("a.ts", "f", "function f() { return 1; }"), false, /export/],
  ];
  const script = cases.map(([tool, args]) => ({ tool, args }));
  const { toolResults } = await runPi({ packages: ["pi-io-tools"], cwd, script });
  expect(toolResults.map(({ isError, text }) => [isError, text])).toEqual(
    cases.map(([, , isError, text]) => [isError, expect.stringMatching(text)]),
  );
  expect(readFileSync(join(cwd, "broken.ts"), "utf8")).toBe(broken);
});
