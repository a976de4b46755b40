import { testdir } from "pi-workbench-tooling/testkit";
import { beforeEach, describe, expect, it } from "vitest";
import { recordedRuns } from "../../../../tooling/reducer-fixtures/recorded.ts";
import { piEventFor, reduceEvent } from "../../../../tooling/reducer-fixtures/replay.ts";

const runs = recordedRuns();
const recorded = (name) => runs.find((run) => run.name === name).output;
const FAILED = "Command exited with code 1";
const ALWAYS = { passthrough: { maxLines: 0, maxBytes: 0 }, qualityGate: { minSavingsRatio: 0 } };
const reduce = async (output, status = "") => reduceEvent(await piEventFor(output, status), ALWAYS);
const repeat = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const filler = repeat(300, (n) => `step ${n}`);
const word = (n) => [...String(n)].map((digit) => "ghijklmnop"[digit]).join("");

beforeEach(() => {
  process.env.PI_CODING_AGENT_DIR = testdir();
});

describe("several commands in one call", () => {
  it.each([
    ["vitest", "   × loses the cart 3ms"],
    ["vitest", " ❯ cart.test.js (3 tests | 1 failed) 9ms"],
    ["jest", "  ✕ loses the cart (3 ms)"],
    ["pytest", "test_cart.py::test_loses FAILED     [ 50%]"],
    ["pytest", "test_cart.py ..F.     [ 50%]"],
  ])("a passing %s run does not hide an earlier one that was cut after %j", async (tool, line) => {
    expect(await reduce(`${filler}${line}\n${filler}${recorded(`${tool}/passing`)}`)).toContain(line);
  });

  it("keeps a failure that only Jest's recap still holds", async () => {
    const load = "FAIL load.test.js\n  ● Test suite failed to run\n\n    Cannot find module './nope'\n\n";
    const sum = "FAIL sum.test.js\n  ● adds\n\n    boom\n\n  ● subtracts\n\n    bang\n\n";
    const totals = "Test Suites: 2 failed, 22 passed, 24 total\nTests:       2 failed, 9 passed, 11 total\n";
    const rest = `${sum}${repeat(300, (n) => `PASS ${n}.test.js`)}Summary of all failing tests\n${load}${sum}${totals}`;
    expect(await reduce(rest, FAILED)).toContain("Cannot find module './nope'");
    expect(await reduce(load + rest, FAILED)).toMatch(/^\[Reduced \(jest\)/);
  });

  it("shows the one failure after many passing runs", async () => {
    const passing = " Test Files  1 passed (1)\n      Tests  9 passed (9)\n".repeat(120);
    expect(await reduce(passing + recorded("vitest/failing"), FAILED)).toMatch(/^FAIL .*adds tax/m);
  });

  it("does not let a passing install speak for tests whose status was swallowed", async () => {
    expect(await reduce(recorded("npm/passing") + recorded("vitest/failing"))).toMatch(/^\[Reduced \(generic\)/);
  });

  it("keeps another command's trouble in the middle, however it is worded", async () => {
    const line = "cp: cannot create regular file 'x': Permission denied";
    expect(await reduce(`${recorded("npm/passing") + filler + line}\n${filler}`)).toContain(line);
  });

  it.each(["@@ -1 +1 @@\n-a\n+b\n", "old mode 100644\nnew mode 100755\n"])(
    "does not take Go's verdict for the header of a patch",
    async (body) => {
      const text = await reduce(`diff --git a/x b/x\n${body}--- FAIL: TestCart (0.00s)\n${filler}`);
      expect(text).toContain("--- FAIL: TestCart");
    },
  );

  it("does not take an indented failure for the end of a long log", async () => {
    const commit = (n) => `commit ${"a".repeat(40)}\nAuthor: A <a@b>\n\n    Change ${n}\n\n    Why.\n\n`;
    const text = await reduce(`${repeat(300, commit)} FAIL  cart.test.js > adds\n`);
    expect(text).toMatch(/^\[Reduced \(git log\)/);
    expect(text).toContain("FAIL  cart.test.js > adds");
  });
});

it.each([
  ["a/plan b/x.txt b/plan b/x.txt", "", "plan b/x.txt"],
  ['"a/caf\\303\\251" "b/caf\\303\\251"', "", '"caf\\303\\251"'],
  ["i/src/x w/src/x", "", "src/x"],
  ["b/x b/x", "", "b/x"],
  ["a/old b/plan b/new", "rename from old\nrename to plan b/new\n", "plan b/new"],
])("names the file of diff --git %s", async (names, header, name) => {
  const hunk = `@@ -0,0 +1,300 @@\n${repeat(300, (n) => `+line ${n}`)}`;
  expect(await reduce(`diff --git ${names}\n${header}${hunk}`)).toContain(`\ndiff ${name} (+300/-0`);
});

describe("pytest", () => {
  const rule = (title, mark = "=") => `${` ${title} `.padStart(50, mark).padEnd(80, mark)}\n`;
  const session = (failures, count, list = "") =>
    `${repeat(300, (n) => `t.py::ok${n} PASSED`)}${rule("FAILURES")}${failures}${rule("short test summary info")}${list}${rule(`${count} failed in 61.20s (0:01:01)`)}`;
  const failure = (name) => `${rule(name, "_")}${name}.py:6: in ${name}\n    assert 0\nE   assert 0\n`;

  it("keeps ids whole", async () => {
    const list = "FAILED t.py::a[x - y] - assert 0\nFAILED t.py::b[x - y]\nFAILED t.py::c - assert [1] - [2]\n";
    expect(await reduce(session(["a", "b", "c"].map(failure).join(""), 3, list), FAILED)).toContain(
      "FAILED t.py::a[x - y]\nFAILED t.py::b[x - y]\nFAILED t.py::c\n",
    );
  });

  it("reads on past a banner that a test printed", async () => {
    const failures = `${failure("a")}${rule("Captured stdout call", "-")}=== setup ===\n${failure("b")}`;
    expect(await reduce(session(failures, 2), FAILED)).toContain("=== setup ===\nFAILED b\n");
  });

  it("keeps each failure's place with --tb=short, before any diff", async () => {
    const failures = repeat(50, (n) => failure(word(n)) + "E     - diff\n".repeat(9));
    expect((await reduce(session(failures, 50), FAILED)).match(/\.py:6: in /g)).toHaveLength(50);
  });
});

it.each([
  "make: *** No rule to make target 'x.o', needed by 'all'.  Stop.",
  "make[1]: *** [Makefile:7: m] Error 1",
  "./main.go:5:2: undefined: total",
  "CONFLICT (content): Merge conflict in a.ts",
  "sh: 1: cc: not found",
])("finds %j among many passing results", async (line) => {
  const results = repeat(300, (n) => `test result: ok. ${n} passed; 0 failed; 0 ignored`);
  expect(await reduce(`${results}${line}\n${results}`)).toContain(`301: ${line}`);
});

it("does not count the names of passing TAP tests as errors", async () => {
  const tap = repeat(300, (n) => `# Subtest: handles error: ${n}\nok ${n} - handles error: ${n}`);
  expect(await reduce(tap)).not.toContain("error-like");
});

it.each([
  [
    "pytest",
    "=== FAILURES ===\n",
    (n) => `___ case_${n} ___\nE   assert ${n} == 0\na.py:5: AssertionError`,
    "=== 150 failed in 1.31s ===\n",
  ],
  [
    "vitest",
    "⎯⎯ Failed Tests 150 ⎯⎯\n",
    (n) => ` FAIL  a.js > case_${n}\nAssertionError: assert ${n} == 0\n ❯ a.js:5:1`,
    " Test Files  1 failed (1)\n      Tests  150 failed (150)\n",
  ],
  [
    "jest",
    "FAIL a.js\n",
    (n) => `  ● case_${n}\n    assert ${n} == 0\n      at a.js:5:1`,
    "Test Suites: 1 failed, 1 total\nTests:       150 failed, 150 total\n",
  ],
])("names every failure of %s before it explains the later ones", async (tool, start, failure, totals) => {
  const text = await reduce(start + repeat(150, failure) + totals, FAILED);
  expect(text).toContain(`[Reduced (${tool})`);
  expect(new Set(text.match(/case_\d+/g)).size).toBe(150);
  expect(text).toContain("assert 0 == 0");
});

it("keeps a test's own prints that end like pytest's verdicts", async () => {
  const output = `${repeat(100, (n) => `check ${n} PASSED`)}=== 1 passed in 0.10s ===\n`;
  expect((await reduce(output)) ?? output).toContain("check 50 PASSED");
});
