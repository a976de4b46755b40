import { describe, expect, test } from "vitest";
import { bare, bench, failure } from "../harness.ts";
import { SAMPLES } from "./samples.ts";

const entriesOf = (map) => bare(map).split("\n").slice(1, -1);

describe.each(SAMPLES)("with no server, $path", ({ path, text, map, spellings, patterns, broken, valid }) => {
  test.each([
    ["as written", text],
    ["with a BOM and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ])("has a map %s", async (_how, saved) => {
    expect(entriesOf(await bench({ [path]: saved }).read(path, { map: true }))).toEqual(map);
  });

  test("finds symbols by every spelling, with their comments", async () => {
    const tools = bench({ [path]: text });
    for (const [symbol, lines] of Object.entries(spellings)) {
      const shown = bare(await tools.read(path, { symbol, bundle: false })).match(/^\d+(?=\|)/gm);
      expect(`${symbol} ${shown[0]}-${shown.at(-1)}`).toBe(`${symbol} ${lines}`);
    }
  });

  test("is searched by patterns", async () => {
    const tools = bench({ [path]: text });
    for (const [pattern, result] of Object.entries(patterns))
      expect(`${pattern}: ${await tools.search(pattern)}`).toMatch(result);
  });

  test("reports real syntax errors, and no others", async () => {
    const edited = ([oldText, newText]) => bench({ [path]: text }).edit(path, { oldText, newText });
    for (const change of broken) expect(await edited(change)).toMatch(/syntax error/);
    for (const change of valid) expect(await edited(change)).not.toMatch(/syntax error/);
  });
});

test("replace_symbol takes attributes, keeps the doc comment, and refuses a range that a missing brace puts in doubt", async () => {
  const tools = bench({
    "a.rs": "/// Doc.\n#[inline]\n/// More.\nfn f() {}\nfn g() {}\n",
    "a.c": "API(int)\nf(void) {\n  each(x) { }\n}\nint g;\n",
    "b.c": "int f(void) {\n  if (1) {\n}\nint g(void) {\n}\n",
  });
  const replace = (path, text) => tools.edit(path, { op: "replace_symbol", symbol: "f", text });
  await replace("a.rs", "#[cold]\nfn f() {}");
  await replace("a.c", "int f(void) {}");
  expect(["a.rs", "a.c"].map(tools.text)).toEqual([
    "/// Doc.\n#[cold]\nfn f() {}\nfn g() {}\n",
    "int f(void) {}\nint g;\n",
  ]);
  expect(await failure(replace("b.c", "int f;"))).toMatch(/failed at line 2 \(missing \}\)/);
});

test("a header is searched as either language", async () => {
  const tools = bench({ "a.h": "inline void f() { g(1); }\n" });
  for (const language of ["c", "cpp"]) expect(await tools.search("g($A)", { language })).toMatch(/^1 match/);
});

test("refuses to map conditionals that are nested past the limit, and still reads the file", async () => {
  const tools = bench({ "a.c": `${"#if A\nint a;\n".repeat(4000)}${"#endif\n".repeat(4000)}` });
  const result = bare(await tools.read("a.c", { map: true }));
  expect(result).toContain("[No Structure Map: a.c is nested over 500 levels");
  expect(result).toContain("2|int a;");
});
