import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { recordedRuns } from "../../../../tooling/reducer-fixtures/recorded.ts";
import { piEventFor, reduceEvent, textOf } from "../../../../tooling/reducer-fixtures/replay.ts";

const runs = recordedRuns();
const named = (name) => runs.find((run) => run.name === name);
const ALWAYS = { passthrough: { maxLines: 0, maxBytes: 0 }, qualityGate: { minSavingsRatio: 0 } };
const reduce = async ({ output, status }, settings) => reduceEvent(await piEventFor(output, status), settings);
const reducerOf = (text) => /^\[Reduced \((.*?)\)/.exec(text)?.[1];

it.each(runs)("$name keeps every fact and its status, within the budget", async (run) => {
  const event = await piEventFor(run.output, run.status);
  const reduced = await reduceEvent(event, ALWAYS);
  const text = reduced ?? stripVTControlCharacters(textOf(event));
  expect(run.facts.filter((fact) => !text.includes(fact))).toEqual([]);
  expect(run.output).not.toMatch(/\/tmp\/|\/root\/|127\.0\.0\.1/);
  if (!reduced) return;
  expect(text.split("\n").at(-1)).toBe(run.status || "Command exited with code 0");
  expect(text.split("\n").length).toBeLessThanOrEqual(200);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(16_384);
  expect(text).not.toContain("\x1b");
});

describe.each([
  ["vitest/failing", "vitest", "testRunner"],
  ["jest/failing", "jest", "testRunner"],
  ["pytest/failing", "pytest", "testRunner"],
  ["tsc/failing.colour", "tsc", "build"],
  ["esbuild/failing", "esbuild", "build"],
  ["vite/crashing", "vite", "build"],
  ["npm/failing.colour", "npm", "packageManager"],
  ["pnpm/failing.colour", "pnpm", "packageManager"],
  ["git/diff-passing", "git diff", "git"],
  ["git/log-passing", "git log", "git"],
  ["eslint/failing.colour", "eslint", "lint"],
  ["biome/failing", "biome", "lint"],
  ["node-test/tap", "node:test", "testRunner"],
  ["mocha/spec", "mocha", "testRunner"],
  ["ava/failing", "ava", "testRunner"],
  ["go/parallel", "go test", "testRunner"],
  ["go-vet/overflowing-build", "go", "build"],
  ["cargo-build/failing", "cargo", "build"],
  ["maven/failing", "maven", "build"],
  ["gradle/failing", "gradle", "build"],
  ["make/cmake", "C build", "build"],
  ["ruff/failing", "ruff", "lint"],
  ["mypy/pretty", "mypy", "lint"],
  ["pip/build-failure", "pip", "packageManager"],
])("%s", (name, reducer, family) => {
  const run = named(name);
  it("is recognised behind an npm banner, with CRLF too", async () => {
    const output = `\n> shop@1.0.0 test\n> run\n\n${run.output}`.replaceAll("\n", "\r\n");
    expect(reducerOf(await reduce({ ...run, output }))).toBe(reducer);
  });
  it("falls back when its switch is off, the run was interrupted, or the exit status disagrees", async () => {
    // A compiler's errors inside another tool's output are read as a build.
    expect(reducerOf(await reduce(run, { reducers: { [family]: false, build: false } }))).toBe("generic");
    expect(reducerOf(await reduce({ ...run, status: "Command timed out after 5 seconds" }))).toBe("generic");
    expect(reducerOf(await reduce({ ...run, status: run.status ? "" : "Command exited with code 2" }))).toBe("generic");
  });
});

it.each(["vitest/cut-diff", "pytest/cut-diff", "esbuild/cut-list", "vite/failing", "biome/cut-list"])(
  "marks %s degraded",
  async (name) => {
    expect(await reduce(named(name), ALWAYS)).toMatch(/^\[.* Degraded: /);
  },
);

it.each(["vitest", "jest", "pytest"])("does not take a passing test named FAIL for a failure in %s", async (tool) => {
  const text = await reduce(named(`${tool}/passing`));
  expect(reducerOf(text)).toBe(tool);
  expect(text).not.toMatch(/failed|Degraded|^\W*FAIL/m);
});

it.each(["go", "cargo-test", "maven", "gradle", "ctest", "node-test", "mocha", "ava"])(
  "explains identical failures of %s once",
  async (tool) => {
    const text = await reduce(named(`${tool}/identical-failures`));
    expect(text).toMatch(/\d+ more failed in the same way: /);
    expect(text.match(/cannot open the orders database|connection refused/g).length).toBeLessThanOrEqual(2);
  },
);

it.each(["cargo-build", "maven", "gradle", "gcc", "clang", "ruff", "mypy"])(
  "counts the errors of %s by file",
  async (tool) => {
    const text = await reduce(named(`${tool}/overflowing`));
    expect(text).toMatch(/Errors by file: \S+ \d+, |The same at: /);
  },
);

it("counts the failures that do not fit", async () => {
  const text = await reduce(named("vitest/many-failures"), {
    outputBudget: { maxVisibleLines: 40 },
    passthrough: { maxLines: 10 },
  });
  const shown = (form) => text.split("\n").filter((line) => form.test(line)).length;
  expect(text).toContain(`${40 - shown(/^FAIL/)} failed-test lines over the budget`);
  expect(text).toContain(`${2 * 40 - shown(/^AssertionError|^ ❯ /)} main lines over the budget`);
  expect(text).toContain("40 failed | 252 passed");
});

it("keeps what other commands of the same call printed", async () => {
  const output = `On branch main\n${named("git/diff-passing").output}src/a.ts(1,1): error TS1005: ';' expected.\n`;
  const text = await reduce({ output, status: "" });
  expect(text).toContain("On branch main\ndiff logo.bin (+0/-0, binary; line 2)");
  expect(text).toContain("error TS1005");
});

describe("a failing run never reads as passing", () => {
  const failing = runs.filter(({ name }) => /^(?:vitest|jest|pytest)\/(?:failing|load-error)$/.test(name));
  const passing = runs.filter(({ name }) => /^(?:vitest|jest|pytest|npm|vite|eslint)\/passing$/.test(name));
  const FAILURE = /adds.tax|keeps items|reads.(?:the )?total|test_saves|missing.helper/;

  it("however it is cut, or mixed with a passing one", async () => {
    const share = fc.double({ min: 0, max: 1, noNaN: true });
    const mixing = fc.record({
      bad: fc.constantFrom(...failing),
      good: fc.constantFrom(...passing),
      cut: share,
      piece: fc.integer({ min: 1, max: 400 }),
      swallowed: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(mixing, async ({ bad, good, cut, piece, swallowed }) => {
        const badLines = bad.output.split("\n");
        badLines.length = Math.ceil(badLines.length * (0.5 + cut / 2));
        const goodLines = good.output.split("\n");
        const lines = [];
        while (badLines.length + goodLines.length > 0)
          lines.push(...badLines.splice(0, piece), ...goodLines.splice(0, piece));
        const output = lines.join("\n");
        // With `|| true` or a pipe the status says nothing, and the text alone must show the failure.
        const text = await reduce({ output, status: swallowed ? "" : bad.status });
        if (!swallowed) expect(text.endsWith(bad.status)).toBe(true);
        if (FAILURE.test(output)) expect(text).toMatch(FAILURE);
      }),
      { seed: 20, numRuns: 300 },
    );
  });
});
