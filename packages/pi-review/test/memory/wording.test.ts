// The pairs are model-written and model-labelled, and the thresholds were chosen on them.
import { expect, it } from "vitest";
import { describesSameDefect } from "../../src/findings/fingerprint.ts";

const on = (code, ...accounts) =>
  accounts.map(([title, scenario, fix]) => ({
    title,
    scenario,
    fix,
    line: 1,
    excerpt: { firstLine: 1, lines: [code] },
  }));

/** For each line: a defect, the same in other words, and then other defects. */
const LINES = [
  on(
    "db.query('SELECT * FROM users WHERE name = ' + name);",
    [
      "SQL injection through name",
      "A name with a quote changes the query, so an attacker can read every user.",
      "Use a bound parameter.",
    ],
    [
      "Unescaped name is interpolated into the SQL query",
      "An attacker passes a quote in name and injects SQL.",
      "Bind name as a parameter.",
    ],
    [
      "The query is not awaited",
      "The handler returns before the rows arrive, and a failure is an unhandled rejection.",
      "Await the query.",
    ],
    [
      "Password hashes are selected",
      "SELECT * returns the hash column, which is sent to the client.",
      "List the columns.",
    ],
  ),
  on(
    "return total / items.length;",
    ["Division by zero for an empty list", "average([]) returns NaN.", "Return 0 when the list is empty."],
    [
      "An empty array gives NaN",
      "With no items the length is zero, so the result is NaN.",
      "Guard against the empty case.",
    ],
    [
      "The average is not rounded to cents",
      "Three items of 10 cents in all give 3.333, which the invoice prints.",
      "Round the result.",
    ],
    ["Crash on a null list", "average(null) throws a TypeError.", "Return 0 when the list is null."],
  ),
  on(
    "const retries = options.retries || 3;",
    [
      "retries: 0 is replaced by the default",
      "A caller who passes 0 to turn retrying off gets three retries.",
      "Use ?? instead.",
    ],
    [
      "Zero retries cannot be configured",
      "0 is falsy, so passing it falls back to the default of three.",
      "Use nullish coalescing.",
    ],
    ["Negative retries are accepted", "A caller who passes -1 makes the loop run for ever.", "Validate the number."],
    ["options may be undefined", "Calling it with no argument throws.", "Default options to an empty object."],
  ),
  on(
    "file = open(path)",
    ["The file is never closed", "Each call leaks a file handle until the process runs out.", "Use a with block."],
    [
      "File handle leak",
      "The handle stays open after every call, and descriptors run out.",
      "Close it, in a with statement.",
    ],
    ["The file is read in the locale's encoding", "On Windows a UTF-8 file is garbled.", "Pass the encoding."],
    ["The file may not exist", "A missing path raises on each call.", "Catch the error."],
  ),
];

it.each(LINES)("knows $title in other words, and from other defects on its line", (dismissed, ...others) => {
  expect(others.map((other) => describesSameDefect(dismissed, other))).toEqual([true, false, false]);
});
