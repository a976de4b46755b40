import { expect, test } from "vitest";
import { withoutAdvice } from "../../src/screen/advice.ts";

test.each([
  ['[Lines 3-9 omitted: read {"path":"a","offset":3,"limit":7}]', "[Lines 3-9 omitted]"],
  ["Dry run: a -> b would change 1 file. Repeat with apply: true to write it.", "Dry run: a -> b would change 1 file."],
  ['[Not shown: 2 files, 3 changed lines; detail: "full" shows more.]', "[Not shown: 2 files, 3 changed lines.]"],
  ["Left unchanged: 1 in strings (a.ts:1; strings: true renames them).", "Left unchanged: 1 in strings (a.ts:1)."],
  ["[4 more lines omitted; refs with a limit lists them.]", "[4 more lines omitted.]"],
  ["edits[0]: Anchor 1:0af is refused: it is ambiguous.", "edits[0]: Anchor 1 is refused: it is ambiguous."],
  ["[It holds your content, from 1:abc to 2:def. oldText and replace_symbol need no anchors.]", undefined],
  ["  -> a; use grep", "  -> a; use grep"],
])("%s", (line, shown) => {
  expect(withoutAdvice(line)).toBe(shown);
});
