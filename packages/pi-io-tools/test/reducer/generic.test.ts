import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { beforeEach, describe, expect, it } from "vitest";
import { piEventFor, reduceEvent } from "../../../../tooling/reducer-fixtures/replay.ts";

const steps = (count, label = "step") => Array.from({ length: count }, (_, n) => `${label} ${n + 1}\n`).join("");
const reduce = async (output, settings, session) => reduceEvent(await piEventFor(output), settings, session);
const evidenceOf = (text) => /bytes\): (.*\.log)\]/.exec(text)[1];
const evidenceRoot = () => join(process.env.PI_CODING_AGENT_DIR, "io-tools/evidence");

beforeEach(() => {
  process.env.PI_CODING_AGENT_DIR = testdir();
});

it("leaves small output alone, colours and all, and stores nothing", async () => {
  expect(await reduce(steps(80, "\x1b[31mred\x1b[0m\r"))).toBeUndefined();
  expect(existsSync(evidenceRoot())).toBe(false);
});

it("accounts for every line exactly, within any budget", async () => {
  const scene = fc.record({
    count: fc.integer({ min: 300, max: 6000 }),
    lines: fc.integer({ min: 20, max: 250 }),
    bytes: fc.integer({ min: 2000, max: 20_000 }),
    label: fc.constantFrom("a", "語".repeat(30)),
  });
  await fc.assert(
    fc.asyncProperty(scene, async ({ count, lines, bytes, label }) => {
      const settings = {
        passthrough: { maxLines: 0, maxBytes: 0 },
        outputBudget: { maxVisibleLines: lines, maxVisibleBytes: bytes },
      };
      const text = await reduce(steps(count, label), settings);
      const [seam, first, last, omitted] = /\[… lines (\d+)-(\d+) omitted \((\d+) lines\) …\]\n/.exec(text);
      const all = steps(count, label).split(/(?<=\n)/);
      expect(text.slice(text.indexOf("\n") + 1)).toBe(
        `${all.slice(0, first - 1).join("")}${seam}${all.slice(last).join("")}Command exited with code 0`,
      );
      expect(Number(omitted)).toBe(last - first + 1);
      expect(text.split("\n").length).toBeLessThanOrEqual(lines);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(bytes);
    }),
    { seed: 5, numRuns: 60 },
  );
});

it("finds one failure behind a flood of others, with its line number and place", async () => {
  const text = await reduce(`${steps(5000, "ERROR retry")}panic: index out of range\n\tmain.go:12\n${steps(5000)}`);
  expect(text).toContain("5001: panic: index out of range\n5002: \tmain.go:12");
  expect(text).toMatch(/\d+ of their 4\d\d\d error-like lines are shown/);
});

it.each([20_000, 3_000_000])("clips a line of %i characters in the middle", async (length) => {
  const text = await reduce(`start${"é".repeat(length - 8)}end\nnext\n`);
  expect(text).toMatch(new RegExp(`\\nstarté+ \\[… clipped: the line has ${length} characters …\\] é+end\\nnext\\n`));
});

it("gives long lines the room that there is", async () => {
  const wide = (count, length) => `${"word ".repeat(length / 5)}\n`.repeat(count);
  expect(await reduce(wide(3, 4000))).toBeUndefined();
  for (const output of [wide(1, 40_000), wide(4, 10_000), "語".repeat(15_000)]) {
    const { length } = Buffer.from(await reduce(output));
    expect(length).toBeGreaterThan(14_000);
    expect(length).toBeLessThanOrEqual(16_384);
  }
});

it.each([steps(5000), `${steps(300)}Error: one\n${steps(300)}`, steps(900, "ERROR retry")])(
  "fills its budget before it drops a line (%#)",
  async (output) => expect((await reduce(output)).split("\n").length).toBeGreaterThanOrEqual(199),
);

it("clips no line that the note would make longer", async () => {
  const line = "x".repeat(120);
  const settings = { passthrough: { maxBytes: 0 }, outputBudget: { maxVisibleBytes: 2000 } };
  expect(await reduce(`${line}\n${steps(500)}`, settings)).toContain(`\n${line}\n`);
});

it("shows progress as it ended, and a failure that it painted over", async () => {
  const frames = steps(100_000, "\x1b[32mdownloading").replaceAll("\n", "\r");
  const text = await reduce(`${frames}error: bad checksum\r${frames}done\r\nnext\n`);
  expect(text.split("\n").slice(1, -1)).toEqual(["error: bad checksum done", "next"]);
});

it("copes with bytes that are not text, and stores them as they were", async () => {
  const output = Buffer.from(Array.from({ length: 300_000 }, (_, n) => (n * 7) % 256));
  expect(readFileSync(evidenceOf(await reduce(output))).equals(output)).toBe(true);
});

it("obeys the generic switch and the quality gate, and then keeps no evidence", async () => {
  expect(await reduce(steps(500), { reducers: { generic: false } })).toBeUndefined();
  expect(await reduce(steps(500), { qualityGate: { minSavingsRatio: 0.99 } })).toBeUndefined();
  expect(readdirSync(join(evidenceRoot(), "session"))).toEqual([]);
});

it("says so when Pi's copy of the whole output is gone", async () => {
  const event = await piEventFor(steps(9000));
  rmSync(event.details.fullOutputPath);
  expect(await reduceEvent(event)).toContain("Degraded: Pi kept only the end");
});

it("does not undo another extension's change, or follow a path that the command printed", async () => {
  const event = await piEventFor(`${steps(9000)}secret\n`);
  event.content[0].text = event.content[0].text.replace("secret", "[hidden]");
  expect(await reduceEvent(event)).toBeUndefined();
  const printed = `${steps(500)}\n[Showing lines 1-2 of 3. Full output: ${import.meta.filename}]`;
  expect(await reduceEvent(await piEventFor(printed, "Command exited with code 1"))).toBeUndefined();
});

it("leaves Pi's result alone after a fault of its own", async () => {
  const event = await piEventFor(steps(500));
  expect(await reduceEvent(event, {}, null)).toBeUndefined();
});

describe("evidence", () => {
  it("is private, and the same input gives the same result", async () => {
    const text = await reduce(steps(9000));
    expect(await reduce(steps(9000))).toBe(text);
    expect(dirname(evidenceOf(text))).toBe(join(evidenceRoot(), "session"));
    expect(text).toContain(`(${steps(9000).length} bytes)`);
    expect([evidenceOf(text), evidenceRoot()].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  });

  it("is refused over the file cap or in a blocked folder, and the result says so", async () => {
    expect(await reduce(steps(9000), { evidence: { maxFileBytes: 20_000 } })).toMatch(
      /was not stored: .*maxFileBytes\. Pi's temporary copy: /,
    );
    writeFiles(process.env.PI_CODING_AGENT_DIR, { "io-tools": "a file" });
    expect(await reduce(steps(500))).toMatch(/was not stored: ENOTDIR/);
  });

  it("drops a session's oldest files at its cap", async () => {
    const settings = { evidence: { maxFileBytes: 25_000, maxSessionBytes: 45_000 } };
    const paths = [];
    for (const label of ["one", "two", "six"]) {
      paths.push(evidenceOf(await reduce(steps(2400, label), settings)));
      utimesSync(paths.at(-1), paths.length, paths.length);
    }
    expect(paths.map(existsSync)).toEqual([false, true, true]);
  });

  it("expires, unless ttlDays is 0", async () => {
    writeFiles(evidenceRoot(), { "old/a.log": "", "recent/a.log": "" });
    utimesSync(join(evidenceRoot(), "old/a.log"), 1, 1);
    await reduce(steps(500), { evidence: { ttlDays: 0 } });
    expect(readdirSync(evidenceRoot())).toEqual(["old", "recent", "session"]);
    await reduce(steps(500));
    expect(readdirSync(evidenceRoot())).toEqual(["recent", "session"]);
  });
});

it("names each of unittest's failures once, which leaves room for every message", async () => {
  const numbers = Array.from({ length: 60 }, (_, n) => n);
  const progress = numbers.map((n) => `test_${n} (a.T.test_${n}) ... FAIL\n`);
  const recap = numbers.map(
    (n) =>
      `${"=".repeat(70)}\nFAIL: test_${n} (a.T.test_${n})\n${"-".repeat(70)}\nTraceback (most recent call last):\n` +
      `  File "a.py", line 4, in test_${n}\nAssertionError: ${n} != ${n + 500}\n\n`,
  );
  const text = await reduce([...progress, ...recap, "FAILED (failures=60)\n"].join(""));
  for (const n of numbers) expect(text).toMatch(new RegExp(`FAIL: test_${n} [\\s\\S]*: ${n} != ${n + 500}`));
});
