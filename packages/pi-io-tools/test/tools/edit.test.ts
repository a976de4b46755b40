import { execFileSync } from "node:child_process";
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { edit } from "../../src/tools/edit.ts";
import { anchorsIn, bare, bench, failure, numbered } from "../harness.ts";

/** Reads `text` as `f.txt` or `path`, applies the edits made from its anchors, and returns the file. */
async function edited(text, editsFor, path = "f.txt") {
  const tools = bench({ [path]: text });
  await tools.edit(path, ...[editsFor(anchorsIn(await tools.read(path)))].flat());
  return tools.text(path);
}

describe("bytes", () => {
  test.each([
    [
      "mixed endings and no final newline",
      "a\r\nb\nc",
      (a) => ({ op: "replace", anchor: a[3], text: "C" }),
      "a\r\nb\nC",
    ],
    [
      "a new line in a CRLF file",
      "a\r\nb\r\n",
      (a) => ({ op: "insert_after", anchor: a[1], text: "x\ny" }),
      "a\r\nx\r\ny\r\nb\r\n",
    ],
    [
      "a line after an unended one",
      "a\r\nb",
      (a) => ({ op: "insert_after", anchor: a[2], text: "c\n" }),
      "a\r\nb\r\nc",
    ],
    ["deleting an unended last line", "a\nb", (a) => ({ op: "delete", anchor: a[2] }), "a\n"],
    [
      "a BOM",
      "\uFEFFa\nb\n",
      (a) => [
        { op: "insert_before", anchor: a[1], text: "z" },
        { op: "delete", anchor: a[1] },
      ],
      "\uFEFFz\nb\n",
    ],
    [
      "a tab-indented line",
      "\tif x:\n\t\ty\n",
      (a) => ({ op: "replace", anchor: a[2], text: "\t\tz" }),
      "\tif x:\n\t\tz\n",
    ],
    ["text equal to its neighbour", "}\nx\n}\n", (a) => ({ op: "replace", anchor: a[2], text: "}" }), "}\n}\n}\n"],
    [
      "a task list and $ patterns",
      "a\nb\n",
      (a) => [
        { op: "replace", anchor: a[1], text: "- [x] done" },
        { oldText: "b", newText: "$& $1" },
      ],
      "- [x] done\n$& $1\n",
    ],
    ["a bare CR and U+2028", "a\rb\u2028c\nd\r", (a) => ({ op: "replace", anchor: a[1], text: "x" }), "x\nd\r"],
    [
      "oldText across mixed endings",
      "a\r\nb\nc\r\n",
      () => ({ oldText: "a\nb\nc", newText: "a\nB\nc" }),
      "a\r\nB\nc\r\n",
    ],
    [
      "oldText that adds a line to CRLF",
      "a\r\nb\r\n",
      () => ({ oldText: "a\n", newText: "a\nx\n" }),
      "a\r\nx\r\nb\r\n",
    ],
    [
      "oldText without the file's curly quotes",
      "say “hi”  \nx = 1\n",
      () => ({ oldText: 'say "hi"\nx = 1', newText: 'say "hi"\nx = 2' }),
      "say “hi”  \nx = 2\n",
    ],
    [
      "two oldTexts on a line",
      "a b\n",
      () => [
        { oldText: "b", newText: "B" },
        { oldText: "a", newText: "A" },
      ],
      "A B\n",
    ],
    [
      "empty fields that a model filled in",
      "a\n",
      (a) => ({ op: "replace", anchor: `${a[1]}|a`, end: "", text: "b", oldText: "", symbol: "" }),
      "b\n",
    ],
  ])("keeps the rest with %s", async (_name, text, editsFor, expected) => {
    expect(await edited(text, editsFor)).toBe(expected);
  });

  test("any batch equals a reference model, keeps untouched lines byte for byte, and its patch applies", async () => {
    const word = fc.constantFrom("}", "", "  x", "é😀", "a\rb", "\t");
    const row = fc.record({
      text: word,
      ending: fc.constantFrom("\n", "\r\n"),
      op: fc.constantFrom("keep", "keep", "replace", "delete", "extend"),
      before: fc.option(fc.array(word, { minLength: 1, maxLength: 2 })),
      after: fc.option(fc.array(word, { minLength: 1, maxLength: 2 })),
      fresh: fc.array(word, { minLength: 1, maxLength: 3 }),
    });
    const tools = bench();
    let run = 0;
    const property = fc.asyncProperty(
      fc.array(row, { minLength: 1, maxLength: 10 }),
      fc.boolean(),
      fc.boolean(),
      fc.integer(),
      // fallow-ignore-next-line complexity -- The edits and their expected text are built together, to be read side by side.
      async (rows, hasBom, isEnded, order) => {
        const path = `${run++}.txt`;
        const unended = !isEnded && rows.at(-1).text !== "";
        if (unended) rows.at(-1).ending = rows.at(-2)?.ending ?? "\n";
        const strip = (text) => (unended ? text.slice(0, -rows.at(-1).ending.length) : text);
        const bom = hasBom ? "\uFEFF" : "";
        const original = bom + strip(rows.map(({ text, ending }) => text + ending).join(""));
        tools.put({ [path]: original });
        const anchors = anchorsIn(await tools.read(path));

        const edits = [];
        const asText = (lines) => `${lines.join("\n")}\n`;
        let [expected, endsDeleted] = ["", false];
        for (let first = 0; first < rows.length; first++) {
          const { op, text, ending, before, fresh } = rows[first];
          let last = first;
          while ((op === "replace" || op === "delete") && rows[last + 1]?.op === "extend") last++;
          const { after, ending: lastEnding } = rows[last];
          const [anchor, end] = [anchors[first + 1], anchors[last + 1]];
          if (before) edits.push({ op: "insert_before", anchor, text: asText(before) });
          if (op === "replace") edits.push({ op, anchor, end, text: asText(fresh) });
          if (op === "delete") edits.push({ op, anchor, end });
          if (after) edits.push({ op: "insert_after", anchor: end, text: asText(after) });
          expected += (before ?? []).map((line) => line + ending).join("");
          if (op !== "delete") expected += (op === "replace" ? fresh.join(ending) : text) + lastEnding;
          expected += (after ?? []).map((line) => line + lastEnding).join("");
          endsDeleted = op === "delete" && !after;
          first = last;
        }
        fc.pre(edits.length > 0);
        const shuffled = [...edits.slice(order % edits.length), ...edits.slice(0, order % edits.length)].reverse();
        const { details } = await edit({ path, edits: shuffled }, tools.call);
        expect(tools.text(path)).toBe(bom + (endsDeleted ? expected : strip(expected)));
        if (details && !original.includes("\r") && !expected.includes("\r"))
          expect(applyPatch(original, details.patch)).toBe(tools.text(path));
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 400 });
  });

  test("oldText changes what a plain string replacement would", async () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "\n", "😀"), maxLength: 8 });
    const tools = bench();
    const property = fc.asyncProperty(text, text, text, text, async (head, middle, tail, newText) => {
      const oldText = `X${middle}`;
      tools.put({ "f.txt": head + oldText + tail });
      await tools.edit("f.txt", { oldText, newText });
      expect(tools.text("f.txt")).toBe(head + newText + tail);
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });
});

describe("refusals leave the file whole", () => {
  test.each([
    [
      "overlapping ranges",
      (a) => [
        { op: "delete", anchor: a[1], end: a[3] },
        { op: "replace", anchor: a[3], text: "x" },
      ],
      /edits\[0\].*edits\[1\] overlap/,
    ],
    [
      "an insertion inside a range",
      (a) => [
        { op: "delete", anchor: a[1], end: a[3] },
        { op: "insert_after", anchor: a[1], text: "x" },
      ],
      /overlap/,
    ],
    [
      "oldText inside a replaced line",
      (a) => [
        { op: "delete", anchor: a[2] },
        { oldText: "e 2", newText: "x" },
      ],
      /overlap/,
    ],
    [
      "one bad edit among good ones",
      (a) => [
        { op: "delete", anchor: a[1] },
        { op: "delete", anchor: "2:000" },
      ],
      /edits\[1\]: Anchor 2:000 is refused/,
    ],
    ["a backwards range", (a) => [{ op: "delete", anchor: a[3], end: a[1] }], /comes before/],
    ["a bare line number", () => [{ op: "delete", anchor: "2" }], /not an anchor/],
    ["no op", (a) => [{ anchor: a[1], text: "x" }], /no op/],
    ["a field of another op", (a) => [{ op: "delete", anchor: a[1], text: "x" }], /not text/],
    ["a missing field", (a) => [{ op: "replace", anchor: a[1] }], /needs text/],
    ["repeated oldText", () => [{ oldText: "line", newText: "x" }], /more than once[\s\S]*\n1:\w{3}\|line 1/],
    ["absent oldText", () => [{ oldText: "line 22", newText: "x" }], /not in the file[\s\S]*\|line 2/],
    ["pasted prefixes", (a) => [{ op: "replace", anchor: a[1], text: `${a[1]}|changed` }], /anchor prefix/],
    [
      "a pasted notice",
      (a) => [{ op: "replace", anchor: a[1], text: 'x\n[Lines 51-990 omitted: read {"path":"f"}]' }],
      /notice of omitted/,
    ],
    ["half a surrogate pair", (a) => [{ op: "replace", anchor: a[1], text: "\uD83D" }], /surrogate/],
  ])("%s", async (_name, editsFor, message) => {
    const tools = bench({ "f.txt": numbered(4) });
    expect(await failure(tools.edit("f.txt", ...editsFor(anchorsIn(await tools.read("f.txt")))))).toMatch(message);
    expect(tools.text("f.txt")).toBe(numbered(4));
  });

  test.each([
    ["Latin-1", Buffer.from("x=1\n\xE9", "latin1"), /line 2 holds the invalid byte 0xE9/],
    ["UTF-16", Buffer.from("\uFEFFx=1\n", "utf16le"), /UTF-16/],
    ["binary data", Buffer.from("x=1\0\x01"), /binary/],
  ])("%s", async (_name, bytes, message) => {
    const tools = bench({ f: bytes });
    expect(await failure(tools.edit("f", { oldText: "x", newText: "y" }))).toMatch(message);
    expect(readFileSync(join(tools.cwd, "f"))).toEqual(bytes);
  });

  test("a read-only file, and one over 50 MB", async () => {
    const tools = bench({ locked: "a\n", huge: "" });
    chmodSync(join(tools.cwd, "locked"), 0o444);
    truncateSync(join(tools.cwd, "huge"), 51 * 2 ** 20);
    expect(await failure(tools.edit("locked", { oldText: "a", newText: "b" }))).toMatch(/read-only/);
    expect(await failure(tools.edit("huge", { oldText: "a", newText: "b" }))).toMatch(/over 50 MB/);
    expect(tools.text("locked")).toBe("a\n");
  });

  test.each(["one name", "two names"])("a write that the system cuts short, to a file with %s", (names) => {
    const tools = bench({ "f.txt": "old\n" });
    if (names === "two names") linkSync(join(tools.cwd, "f.txt"), join(tools.cwd, "g.txt"));
    const script = `import { replaceFile } from ${JSON.stringify(new URL("../../src/files/replace.ts", import.meta.url))};
      try { replaceFile({ real: process.argv[1], shown: "f.txt" }, Buffer.alloc(1e6, "x")); } catch (error) { console.log(error.message); }`;
    // A size limit fails a write part-way, as a full disk does.
    const args = [
      "-c",
      'ulimit -f 8; exec "$@"',
      "sh",
      process.execPath,
      "--input-type=module",
      "-e",
      script,
      join(tools.cwd, "f.txt"),
    ];
    expect(execFileSync("sh", args, { encoding: "utf8" })).toMatch(
      /^Cannot write f.txt: .*size limit, so it was left as it was\.\n$/,
    );
    expect(tools.text("f.txt")).toBe("old\n");
    expect(readdirSync(tools.cwd).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  });
});

test("text that only looks like an anchor is written", async () => {
  expect(await edited("a\n", (a) => ({ op: "replace", anchor: a[1], text: "12:abc|x" }))).toBe("12:abc|x\n");
});

test("links and modes survive", async () => {
  const tools = bench({ "run.sh": "a\n", one: "a\n" });
  const at = (name) => join(tools.cwd, name);
  chmodSync(at("run.sh"), 0o755);
  symlinkSync("run.sh", at("link"));
  linkSync(at("one"), at("two"));
  await tools.edit("link", { op: "replace", anchor: anchorsIn(await tools.read("run.sh"))[1], text: "b" });
  await tools.edit("one", { oldText: "a\n", newText: "b" });
  expect([lstatSync(at("link")).isSymbolicLink(), statSync(at("run.sh")).mode & 0o777]).toEqual([true, 0o755]);
  expect([tools.text("run.sh"), tools.text("two")]).toEqual(["b\n", "b"]);
  expect(readdirSync(tools.cwd).sort()).toEqual(["link", "one", "run.sh", "two"]);
});

describe("replace_symbol", () => {
  const source =
    "/** Old. */\nexport function a(x: string): void;\nexport function a(x: unknown) {}\nclass B {\n  @log\n  run() {}\n}\nconst c = 1, d = 2;\n";
  const replace = (symbol, text, code = source, path = "f.ts") =>
    edited(code, () => ({ op: "replace_symbol", symbol, text }), path);

  test("takes overloads, export and decorators, and the comment only if the text brings one", async () => {
    expect(await replace("a", "function a() {}")).toMatch(/^\/\*\* Old\. \*\/\nfunction a\(\) \{\}\nclass B/);
    expect(await replace("a", "// New.\nfunction a() {}")).toMatch(/^\/\/ New\.\nfunction a\(\) \{\}\nclass B/);
    expect(await replace("B.run", "  go() {}")).toContain("class B {\n  go() {}\n}");
    expect(
      await replace(
        "A.f",
        "    def g(self): ...",
        "class A:\r\n    @x\r\n    def f(self):\r\n        pass\r\n\r\ny = 1\r\n",
        "f.py",
      ),
    ).toBe("class A:\r\n    def g(self): ...\r\n\r\ny = 1\r\n");
  });

  test.each([
    ["A", "interface A {\n  (x: string): void\n  <T>(x: T): void\n}\n"],
    ["B", "interface B<in out T> {\n  a: T\n}\n"],
    ["f", "function f() {\n  g(1));\n  }\n  const left = 1;\n}\n"],
  ])("does not trust the range of %s, which is near a parse error", async (symbol, broken) => {
    const tools = bench({ "f.ts": `function before() {\n}\n${broken}function after() {\n}\n` });
    const replace = (name) => tools.edit("f.ts", { op: "replace_symbol", symbol: name, text: `type ${name} = 1;` });
    expect(await failure(replace(symbol))).toMatch(/parser failed at line \d.*by anchors.*\n3:\w+\|/s);
    expect(await tools.read("f.ts", { symbol, bundle: false })).toContain("This range may be wrong");
    await replace("before");
    await replace("after");
    expect(tools.text("f.ts")).toBe(`type before = 1;\n${broken}type after = 1;\n`);
  });

  test("refuses a symbol that shares its line", async () => {
    expect(await failure(replace("d", "x"))).toMatch(/shares a line/);
  });

  test("refuses a symbol that something else changed after it was read", async () => {
    const tools = bench({ "f.ts": "function a() {\n  one();\n}\nfunction b() {\n}\n" });
    await tools.read("f.ts");
    tools.put({ "f.ts": "function a() {\n  one();\n  theirs();\n}\nfunction b() {\n}\n" });
    expect(await failure(tools.edit("f.ts", { op: "replace_symbol", symbol: "a", text: "function a() {}" }))).toMatch(
      /has changed[\s\S]*theirs/,
    );
    await tools.edit("f.ts", { op: "replace_symbol", symbol: "b", text: "function b() {}" });
  });
});

describe("results", () => {
  test("show each changed region within its settings, with anchors that work", async () => {
    const tools = bench(
      { f: numbered(30) },
      { settings: { edit: { changeRegionContextLines: 1, changeRegionMaxLines: 4 } } },
    );
    const a = anchorsIn(await tools.read("f"));
    const result = await tools.edit(
      "f",
      { op: "delete", anchor: a[3] },
      { op: "replace", anchor: a[20], text: numbered(5, "new") },
    );
    expect(bare(result).split("\n")).toEqual([
      "Edited f (2 edits; now 33 lines)",
      ...["2|line 2", "3|line 4", "--", "18|line 19", "19|new 1"],
      '[Lines 20-22 omitted: read {"path":"f","offset":20,"limit":3}]',
      ...["23|new 5", "24|line 21"],
    ]);
    await tools.edit("f", { op: "delete", anchor: anchorsIn(result)[23] });
    expect(tools.text("f")).toContain("new 4\nline 21");
  });

  test.each([
    ["f.ts", "export type * from 'x';\nf(1);\n", "f(1)", "f(1", /new syntax error at line 2: missing \)/],
    ["f.py", "def f():\n    return (1)\n", "(1)", "(1", /new syntax error/],
    ["f.json", '{"a": 1, "b": 2}\n', "1,", "1", /new syntax error at line 1/],
    ["f.toml", "a = 1\n", "1", "", /new syntax error/],
    ["f.yaml", "a: [1]\n", "1]", "1", /new syntax error/],
  ])("report a new syntax error in %s, and still write", async (path, text, oldText, newText, warning) => {
    const tools = bench({ [path]: text });
    expect(await tools.edit(path, { oldText, newText })).toMatch(warning);
    expect(tools.text(path)).toBe(text.replace(oldText, newText));
  });

  test("say nothing of an old error that moved, and name a file too large to check", async () => {
    const tools = bench({ "f.ts": "a();\nf(1;\n", "big.ts": `a();\n${"//\n".repeat(800_000)}` });
    expect(await tools.edit("f.ts", { oldText: "a();", newText: "a();\nb();" })).not.toMatch(/syntax/);
    expect(await tools.edit("big.ts", { oldText: "a();", newText: "a(;" })).toMatch(/Syntax not checked.*over 2 MB/);
  });
});

test("replace_symbol keeps the comment above a private method", async () => {
  const tools = bench({ "a.ts": "class A {\n  /** Why. */\n  #p() {}\n}\n" });
  await tools.edit("a.ts", { op: "replace_symbol", symbol: "A.#p", text: "  #p() { go(); }" });
  expect(tools.text("a.ts")).toBe("class A {\n  /** Why. */\n  #p() { go(); }\n}\n");
});

test.each([
  ["a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "A\nb\nc\nD", "A\r\nb\nc\r\nD\n"],
  ["a\nhard – break  \nz\n", "a\nhard - break\nz", "A\nhard - break\nZ", "A\nhard – break  \nZ\n"],
])("oldText leaves the unchanged lines inside %j as they are", async (before, oldText, newText, after) => {
  const tools = bench({ a: before });
  await tools.edit("a", { oldText, newText });
  expect(tools.text("a")).toBe(after);
});
