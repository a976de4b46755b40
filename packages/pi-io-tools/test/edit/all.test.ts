import { expect, test } from "vitest";
import { bench, failure } from "../harness.ts";

test("all replaces every occurrence, keeps line endings, and goes with other edits", async () => {
  const tools = bench({ f: `\uFEFFaaa x\r\n${"x x\r\n".repeat(150)}end` });
  const result = await tools.edit(
    "f",
    { oldText: "x\n", newText: "y\nz\n", all: true },
    { oldText: "aa", newText: "b", all: true },
    { oldText: "end", newText: "END" },
  );
  expect(result).toContain('Replaced 151 occurrences of "x\\\\n".');
  expect(tools.text("f")).toBe(`\uFEFFba y\r\nz\r\n${"x y\r\nz\r\n".repeat(150)}END`);
});

test.each([
  [[{ oldText: "a", newText: "b" }], /more than once.*all: true/],
  [[{ oldText: "z", newText: "b", all: true }], /not in the file/],
  [[{ op: "replace_symbol", symbol: "a", text: "", all: true }], /all goes with oldText/],
  [
    [
      { oldText: "a", newText: "b", all: true },
      { oldText: "a;", newText: "c" },
    ],
    /edits\[0\].*edits\[1\] overlap/,
  ],
])("%j is refused", async (edits, reason) => {
  const tools = bench({ "f.js": "a, a;\n" });
  expect(await failure(tools.edit("f.js", ...edits))).toMatch(reason);
  expect(tools.text("f.js")).toBe("a, a;\n");
});
