import { join } from "node:path";
import { anchorFor, HASH_COUNT, lineHash, parseAnchor, SourceReader, splitLines } from "pi-workbench-core/anchors";
import { testdir } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";

it("keeps the hash that released packages exchange", () => {
  expect(["", "}", "const 名 = 1;"].map((text) => lineHash(text))).toMatchInlineSnapshot(`
    [
      "c8d",
      "894",
      "a0a",
    ]
  `);
});

it("gives another hash for every salt", () => {
  expect(new Set(Array.from({ length: HASH_COUNT }, (_, salt) => lineHash("}", salt))).size).toBe(HASH_COUNT);
});

it("parses anchors, with or without their content", () => {
  expect(parseAnchor("12:A1b")).toEqual({ line: 12, hash: "a1b" });
  expect(parseAnchor("12:a1b|  return x;")).toEqual({ line: 12, hash: "a1b" });
  for (const text of ["12", "0:abc", "12:ab", "12:abcd", "12:xyz"]) expect(parseAnchor(text)).toBeUndefined();
});

it("numbers lines whatever their endings", () => {
  expect(splitLines("\uFEFFa\r\nb\rb\n\nc")).toEqual(["a", "b\rb", "", "c"]);
  expect(splitLines("")).toEqual([]);
});

it("anchors lines of text files only, and remembers which", async () => {
  const root = testdir({ "a b.ts": "\uFEFFone\r\ntwo\r\n", latin: Buffer.from([0xe9]), binary: "a\0" });
  const reader = new SourceReader(root);
  expect(await reader.anchor("a b.ts", 1)).toBe(anchorFor(1, "one"));
  for (const [path, line] of [
    ["a b.ts", 3],
    ["latin", 1],
    ["binary", 1],
    ["gone", 1],
    [".", 1],
  ]) {
    expect(await reader.anchor(path, line)).toBeUndefined();
  }
  expect(reader.shown()).toEqual([
    { path: join(root, "a b.ts"), text: "\uFEFFone\r\ntwo\r\n", anchors: [anchorFor(1, "one")] },
  ]);
});
