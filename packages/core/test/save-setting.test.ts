import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { testdir } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { withValue } from "../src/settings/edit-text.ts";
import { saveSetting } from "../src/settings/save.ts";

it.each([
  ["an empty file", "", "a.b", 1, '{\n  "a": {\n    "b": 1\n  }\n}\n'],
  ["a file of one comment", "// mine", "a", 1, '// mine\n{\n  "a": 1\n}\n'],
  ["a last key with a comment", '{\n\t"a": 1 // of a\n}', "b", 2, '{\n\t"a": 1, // of a\n\t"b": 2\n}'],
  ["a trailing comma", '{\r\n  "a": 1,\r\n}', "b", 2, '{\r\n  "a": 1,\r\n  "b": 2,\r\n}'],
  ["a value in place", '{ "a": /* why */ 1 } // end', "a", "x", '{ "a": /* why */ "x" } // end'],
  [
    "a removed first key",
    '{\n  // of a\n  "a": 1,\n  // of b\n  "b": 2\n}',
    "a",
    undefined,
    '{\n  // of a\n  // of b\n  "b": 2\n}',
  ],
  ["a removed last key", '{\n  "a": 1, // of a\n  "b": 2\n}', "b", undefined, '{\n  "a": 1 // of a\n}'],
  ["an emptied section", '{\n  "s": {\n    // why\n    "a": 1\n  }\n}', "s.a", undefined, "{\n  // why\n}"],
  ["a key that is there twice", '{"a": 1,"a": 2}', "a", undefined, "{}"],
  ["a section that is no object", '{"s": 1}', "s.a", 2, '{"s": {\n  "a": 2\n}}'],
])("changes %s", (_what, text, key, value, expected) => expect(withValue(text, key.split("."), value)).toBe(expected));

it("sets what was asked, and keeps every comment and every other value, however the file is laid out", () => {
  const tokens = '{ "a" : 1 , "s" : { "b" : [ "x,y" , "//" ] , "c" : true } , "t" : { "d" : "}" , } }'.split(" ");
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n", " // #, }\n", '/* #, " */');
  const gaps = fc.array(gap, { minLength: tokens.length, maxLength: tokens.length });
  const key = fc.constantFrom("a", "z", "s.b", "s.c", "s.z", "t.d", "u.v");
  const value = fc.constantFrom(undefined, 2, 'a "word"', ["p", "q"]);
  const read = (text, errors = []) => [parse(text, errors, { allowTrailingComma: true }), errors];
  const commentsOf = (text) => (text.match(/#\d+/g) ?? []).sort();

  const holds = (between, changes) => {
    const original = tokens.map((token, index) => between[index].replace("#", `#${index}`) + token).join("");
    const [expected] = read(original);
    let text = original;
    for (const [dotted, given] of changes) {
      const [outer, inner] = dotted.split(".");
      text = withValue(text, dotted.split("."), given);
      expected[outer] = inner ? { ...expected[outer], [inner]: given } : given;
      if (JSON.stringify(expected[outer]) === "{}") delete expected[outer];
    }
    expect(read(text)).toEqual([expected, []]);
    expect(commentsOf(text)).toEqual(commentsOf(original));
  };
  fc.assert(fc.property(gaps, fc.array(fc.tuple(key, value), { maxLength: 6 }), holds), { seed: 1, numRuns: 1000 });
});

it("writes through a link, and keeps the mode and the byte order mark", () => {
  const folder = testdir({ "dotfiles.json": '\uFEFF{ "a": 1 }' });
  const [target, link] = [join(folder, "dotfiles.json"), join(folder, "settings.json")];
  chmodSync(target, 0o664);
  symlinkSync(target, link);
  saveSetting(link, ["a"], 2);
  expect(readFileSync(target, "utf8")).toBe('\uFEFF{ "a": 2 }');
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o664]);
});
