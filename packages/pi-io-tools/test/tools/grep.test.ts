import { writeFileSync } from "node:fs";
import { testRepo } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { anchorsIn, bare, bench, failure, numbered } from "../harness.ts";

test("orders files, merges context, and gives anchors that edit takes", async () => {
  const tools = bench({
    "b.txt": numbered(12),
    "a b/é.txt": "\uFEFFline 3\r\n",
    ".hidden": "line 3\n",
    ".gitignore": "out\n",
    out: "line 3\n",
  });
  const result = await tools.grep("^line (3|5|11)$", { context: 1 });
  expect(bare(result).split("\n")).toEqual([
    ...["5 matches in 3 files", "== .hidden", "1|line 3", "== a b/é.txt", "1|line 3", "== b.txt"],
    ...[2, 3, 4, 5, 6, "--", 10, 11, 12].map((line) => (line === "--" ? line : `${line}|line ${line}`)),
  ]);
  await tools.edit("b.txt", { op: "delete", anchor: anchorsIn(result)[12] });
  expect(tools.text("b.txt")).toBe(numbered(11));
});

test("takes globs, paths, case and literals, and a pattern that looks like a flag", async () => {
  const tools = bench(
    { "src/a.ts": "A.b(\n--files\n", "src/b.js": "a.b(\n", "c.ts": "a.b(\n", "-x": "a.b(\n" },
    { cwd: testRepo() },
  );
  expect(await tools.grep("a.b(", { literal: true, ignoreCase: true, path: "src", glob: "*.ts" })).toMatch(
    /^1 match in 1 file\n== src\/a.ts/,
  );
  expect(await tools.grep("--files")).toMatch(/^1 match/);
  expect(await tools.grep("a", { path: "-x" })).toMatch(/== -x/);
  expect(await tools.grep("repositoryformatversion")).toMatch(/^No matches/);
});

test("a glob may start from the working directory or from path", async () => {
  const tools = bench({ "src/a.ts": "x\n", "src/deep/b.ts": "x\n", "src/c.js": "x\n" });
  const filesFor = async (options) => (await tools.grep("x", options)).match(/(?<=^== ).*/gm);
  expect(await filesFor({ path: "src", glob: "src/**/*.ts" })).toEqual(["src/a.ts", "src/deep/b.ts"]);
  expect(await filesFor({ path: "src", glob: "./src/*.ts" })).toEqual(["src/a.ts"]);
  expect(await filesFor({ path: "src", glob: "deep/*.ts" })).toEqual(["src/deep/b.ts"]);
  expect(await filesFor({ path: "src", glob: "!src/deep/**" })).toEqual(["src/a.ts", "src/c.js"]);
  expect(await filesFor({ glob: "./src/*.ts" })).toEqual(["src/a.ts"]);
});

test.each([
  ["app/(auth)/*", "app/(auth)/page.tsx"],
  ["app/[id]/*", "app/[id]/page.tsx"],
  ["c++/**", "c++/a.h"],
  ["**/+page.*", "routes/+page.js"],
  ["*.[!jt]*", "c++/a.h"],
])("reads the glob %s as ripgrep does", async (glob, path) => {
  const paths = ["app/(auth)/page.tsx", "app/auth/page.tsx", "app/[id]/page.tsx", "c++/a.h", "routes/+page.js"];
  const tools = bench(Object.fromEntries(paths.map((one) => [one, "x\n"])));
  expect((await tools.grep("x", { glob })).match(/(?<=^== ).*/gm)).toEqual([path]);
});

test("an empty result says what was searched, and its advice works", async () => {
  const tools = bench({ "a.ts": "a\n", ".gitignore": "dist\n", "dist/b.js": "built\n" });
  expect(await tools.grep("built")).toMatch(/^No matches in 2 files\. Ignored and binary files are skipped/);
  expect(await tools.grep("built", { path: "dist" })).toMatch(/^1 match/);
  expect(await tools.grep("a", { glob: "*.tsx" })).toMatch(/^No matches: the glob \*\.tsx selects no file/);
  expect(await tools.grep("built", { path: "a.ts" })).toBe("No matches.");
});

test("counts, spans lines whatever their endings, and groups by symbol", async () => {
  const tools = bench({
    "a.ts": "class A {\r\n  m() {\r\n    go(\r\n      1);\r\n  }\r\n}\r\ngo(2);\r\n",
    "big.ts": `go(\n${"//\n".repeat(800_000)}`,
  });
  expect(await tools.grep("go", { mode: "count" })).toBe("3 matches in 2 files\na.ts: 2\nbig.ts: 1");
  expect(bare(await tools.grep("go\\(\\n\\s+1", { multiline: true }))).toBe(
    "1 match in 1 file\n== a.ts\n3|    go(\n4|      1);",
  );
  expect(await tools.grep("go", { mode: "symbols" })).toMatch(
    /-- method A\.m 2-5\n3:.*\n-- top-level\n7:[\s\S]*over 2 MB.*big\.ts/,
  );
});

test.each([{ maxMatches: 5 }, { maxVisibleLines: 5 }, { maxBytes: 35 }])(
  "at the budget %o it counts the rest, and the rerun gets all",
  async (searchResultBudget) => {
    const tools = bench({ a: numbered(4), b: numbered(4), c: numbered(4) }, { settings: { searchResultBudget } });
    const [, limit] = /\[Omitted: 1 file, 7 matches, 7 matching lines\. Rerun with limit: (\d+)/.exec(
      await tools.grep("line"),
    );
    expect((await tools.grep("line", { limit: Number(limit) })).match(/\|line/g)).toHaveLength(12);
  },
);

test("the first matches by path are shown, however many files race", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 300 }, (_, index) => [`d${index % 7}/f${index}`, numbered(1 + (index % 3))]),
  );
  const result = await bench(files).grep("line", { limit: 20 });
  const expected = Object.keys(files)
    .sort()
    .flatMap((path) => [
      `== ${path}`,
      ...files[path]
        .trim()
        .split("\n")
        .map((text, index) => `${index + 1}|${text}`),
    ]);
  const shown = bare(result).split("\n").slice(1, -1);
  expect(shown).toEqual(expected.slice(0, shown.length));
  expect(result).toMatch(/^600 matches in 300 files[\s\S]*580 matches/);
});

test("clips a 200 KB line around its match, and streams a large file with true counts", async () => {
  const long = `${"é".repeat(100_000)}NEEDLE${"x".repeat(100_000)}\n`;
  const tools = bench({ small: long, large: numbered(900_000) + long });
  for (const path of ["small", "large"])
    expect(await tools.grep("NEEDLE", { path })).toMatch(/\|…é{500}NEEDLEx+… \[clipped: 200006 characters in all\]$/);
  expect(bare(await tools.grep("line", { limit: 1, context: 1 }))).toMatch(
    /^900000 matches in 1 file\n== large\n1\|line 1\n2\|line 2\n\[Omitted: 0 files, 899999 matches/,
  );
});

test("says what it could not do", async () => {
  const tools = bench({ b: "x\n", bin: Buffer.from("x\0\0\0\0\xFF", "latin1") });
  writeFileSync(Buffer.concat([Buffer.from(`${tools.cwd}/caf`), Buffer.from([0xe9])]), "x\n");
  expect(await failure(tools.grep("f("))).toMatch(
    /^The pattern is not a valid regular expression \(unclosed group\).*literal/,
  );
  expect(await failure(tools.grep("(?<=a)("))).toMatch(/^The pattern is not a valid regular expression/);
  expect(await failure(tools.grep("a\\nb"))).toMatch(/multiline: true/);
  expect(await failure(tools.grep("(?<=a)\\nb"))).toMatch(/multiline: true/);
  expect(await failure(tools.grep("x", { glob: "{a" }))).toMatch(/glob/);
  expect(await tools.grep("x", { path: "bin" })).toBe("No matches in text files.\n[Binary files that match (1): bin]");
  expect(await tools.grep("y", { path: "bin" })).toMatch(/^No matches, but bin is binary/);
  expect(await tools.grep("x")).toMatch(/== b\n[\s\S]*Not shown.*name of caf. is not UTF-8[\s\S]*Binary files/);
});

test("takes look-around and back-references", async () => {
  const tools = bench({ a: "price: 12\r\ncount: 11\r\n" });
  expect(bare(await tools.grep("(?<=price: )\\d+$"))).toBe("1 match in 1 file\n== a\n1|price: 12");
  expect(bare(await tools.grep("(\\d)\\1"))).toBe("1 match in 1 file\n== a\n2|count: 11");
  expect(await tools.grep("12\\n(?=count)", { multiline: true })).toMatch(/^1 match/);
});

test.each(["**/*", "*", "*.{js,env}", "**/*.js", "!*.md", "{src,node_modules}/**"])(
  "the glob %s only narrows",
  async (glob) => {
    const files = { ".gitignore": ".env\nnode_modules\n*.min.js\n", "src/a.js": "key\n" };
    const ignored = { ".env": "key\n", "node_modules/m/i.js": "key\n", "src/a.min.js": "key\n" };
    const result = await bench(ignored, { cwd: testRepo(files) }).grep("key", { glob });
    expect(result.match(/(?<=^== ).*/gm)).toEqual(["src/a.js"]);
  },
);

test.each([{}, { multiline: true }, { mode: "count" }])("misses no text file, given %o", async (options) => {
  const cwd = testRepo({ "gen/tracked.js": "needle\n" });
  const tools = bench(
    {
      ".gitignore": "gen\n",
      "gen/untracked.js": "needle\n",
      "nul-first.js": 'const a = "\0";\nneedle\n',
      "nul-late.js": `needle\n${numbered(30_000)}"\0"\nneedle\n`,
      "latin1.txt": Buffer.from("caf\xE9 needle\n", "latin1"),
      "utf16.txt": Buffer.from("\uFEFFone\r\nneedle\r\n", "utf16le"),
    },
    { cwd },
  );
  const result = bare(await tools.grep("needle", options));
  expect(result).toMatch(/^6 matches in 5 files\n(?:== )?gen\/tracked\.js/);
  if (options.mode) return;
  expect(result.match(/^\d+(?=\|.*needle)/gm)).toEqual(["1", "1", "2", "1", "30003", "2"]);
  expect(result).toContain("edit refuses them (4)");
});
