import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import { finding } from "pi-workbench-tooling/testkit";
import { Check } from "typebox/schema";
import { expect, it } from "vitest";
import { exactFixOf } from "../../src/findings/exact-fix.ts";
import { numbered } from "../../src/findings/finding.ts";
import { placeIn } from "../../src/findings/place.ts";
import { reportOf } from "../../src/findings/report.ts";
import { briefLines } from "../../src/output/brief.ts";
import { reportPage } from "../../src/output/page.ts";
import { sarifText } from "../../src/output/sarif.ts";
import { BUGGY_CART, OFF_BY_ONE } from "../helpers.ts";

const located = (given) =>
  finding({ ...OFF_BY_ONE, ...placeIn(BUGGY_CART.split("\n"), 3), verdict: "confirmed", outcome: "open", ...given });
const reportWith = (findings, rest) =>
  reportOf({
    level: "low",
    root: "/project",
    scope: "work",
    findings: numbered(findings.map(located)),
    problems: [],
    coverage: { files: ["src/cart.js"], skipped: [], finders: [] },
    cost: { tokens: 0, dollars: 0 },
    ...rest,
  });
const brief = (report, rows = 17) =>
  briefLines({ report }, "/project", { rows, columns: 78 }).map((line) => line.text ?? line);
const provedBy = (fix, result = "passed") => ({ proof: { test: { fix }, runs: [{ on: "fix", result }] } });
const edit = (oldText, newText, path = "src/cart.js") => ({ path, oldText, newText });

it("fits fifteen findings on a small screen, and counts those that do not fit", () => {
  const many = (length) => reportWith(Array.from({ length }, () => ({})));
  expect(brief(many(15))).toHaveLength(17);
  expect(brief(many(40)).slice(-2)).toEqual([expect.stringMatching(/^F15 ! high/), expect.stringMatching(/^25 more/)]);
});

it("wraps a headline that is wider than the screen, so that its warning is not cut off", () => {
  const outcomes = ["fixed", "reverted", "skipped", "open"].map((outcome) => ({ outcome, isUnchecked: true }));
  const lines = brief(reportWith(outcomes));
  expect(lines.slice(0, 2).join(" ")).toMatch(/1 skipped, edits unverified$/);
  expect(lines[0].length).toBeLessThanOrEqual(78);
});

it("leads a clean-up's result with what was undone", () => {
  const edits = {
    result: "partly-restored",
    runs: 3,
    kept: ["a.js"],
    restored: ["b.js"],
    failure: { summary: "make exited 2" },
  };
  expect(brief(reportWith([], { level: "simplify", edits }))[1]).toBe("Undone: b.js");
});

it.each([
  [{ replacement: "  for (;;) {\n" }, { firstLine: 3, before: { length: 1 }, after: ["  for (;;) {"] }],
  [provedBy([edit("<=", "<")]), { firstLine: 3, after: ["  for (let i = 0; i < items.length; i++) {"] }],
  [provedBy([edit("= 0;\n  for", "= 1;\n  while")]), { firstLine: 2, before: { length: 2 }, after: { length: 2 } }],
  [provedBy([edit("  let sum = 0;\n", "")]), { firstLine: 2, before: { length: 1 }, after: [] }],
])("takes %j as an exact fix", (given, expected) => {
  expect(exactFixOf(located(given))).toMatchObject(expected);
});

it.each([
  [{}],
  [provedBy([edit("<=", "<")], "failed")],
  [provedBy([edit("<=", "<"), edit("a", "b", "other.js")])],
  [provedBy([edit("far away", "")])],
  [{ replacement: "\x1b[2J" }],
])("finds no exact fix in %j", (given) => {
  expect(exactFixOf(located(given))).toBeUndefined();
});

it("writes open findings as SARIF results, and dismissed ones as suppressed", () => {
  const findings = [
    { file: "a b/é#.js", replacement: "fixed" },
    { severity: "low", dismissed: { reason: "known" } },
    { verdict: "refuted" },
    { outcome: "fixed" },
  ];
  const log = JSON.parse(sarifText(reportWith(findings, { problems: ["A finder failed"] })));
  const { version, runs } = log;
  const spoiled = { ...log, runs: [{ ...runs[0], results: [{ ...runs[0].results[0], level: "dire" }] }] };
  expect([Check(schema, log), Check(schema, spoiled)]).toEqual([true, false]);
  expect([version, runs[0].invocations[0].executionSuccessful]).toEqual(["2.1.0", false]);
  expect(runs[0].results).toMatchObject([
    {
      level: "error",
      locations: [{ physicalLocation: { artifactLocation: { uri: "a%20b/%C3%A9%23.js" }, region: { startLine: 3 } } }],
      fixes: { length: 1 },
    },
    { level: "note", suppressions: [{ justification: "known" }] },
  ]);
});

it("renders Markdown on the page, with an index and the commit, and nothing that loads or runs", () => {
  const scenario = "**Bold** `code` ![x](http://example.invalid/x.png) <img src=x> [y](javascript:alert(1))";
  const source = { repository: "shop/cart", commit: "0123456789abcdef" };
  const page = reportPage(reportWith([{ scenario }], { source }));
  expect(page).toMatch(
    /shop\/cart.*0123456789ab.*<a href="#F1">.*<strong>Bold<\/strong> <code>code<\/code>.*hljs-keyword">for/s,
  );
  expect(page).not.toMatch(/<img|href="javascript/);
});
