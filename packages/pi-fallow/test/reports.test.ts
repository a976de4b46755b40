import { existsSync } from "node:fs";
import { join } from "node:path";
import { saveReport } from "pi-workbench-core/reports";
import { testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { isNewer } from "../src/about/release.ts";
import { compareRuns, describeCounts } from "../src/history/compare.ts";
import { History } from "../src/history/history.ts";
import { Locator } from "../src/render/locator.ts";
import { renderAll, renderPage } from "../src/render/text.ts";
import { loadReport } from "../src/reports/store.ts";
import { reportOf, unusedExport } from "./support/reports.ts";
import { DISCOVERY } from "./support/stand-ins.ts";

function render(document: object, renderer = renderAll) {
  const report = reportOf(document);
  return renderer(report, new Locator(report.run, report.run.root));
}

test("kinds of finding that we have never seen are listed", async () => {
  const text = await render({
    check: { haunted_imports: [{ path: "a.ts", line: 3, name: "boo", ghosts: 2 }] },
    novel: { findings: [{ nested: { only: 1 } }] },
  });
  expect(text).toMatch(
    /2 findings[\s\S]*Haunted imports \(1\)\n {2}a\.ts:3 boo \(ghosts 2\)[\s\S]*Novel findings \(1\)\n {2}\{"nested":\{"only":1\}\}/,
  );
});

test.each([
  [{ check: { total_issues: 5, unused_files: [{ path: "a.ts" }] } }, "counted 5 issues but listed 1"],
  [{ dupes: { clone_groups_omitted: 3 } }, "left out 3 clone groups"],
  [
    {
      _meta: {
        type_aware: {
          executed: true,
          identity: { completeness: "partial" },
          queries: [{ omissions: [{ reason_code: "dynamic-behavior", count: 2 }] }],
          abstention_reasons: { capacity: 1, no_project: 0 },
        },
      },
    },
    "partial (dynamic behavior 2, capacity 1): it is advisory",
  ],
  [
    { workspace_diagnostics: [{ kind: "novel", message: "a.ts was skipped", degrades_analysis: true }] },
    "Warning: a.ts was skipped",
  ],
])("names a degradation: %#", async (document, expected) => {
  expect(await render(document)).toContain(expected);
});

test("a page stays bounded and free of escapes, whatever the report holds", async () => {
  const long = "\x1b[2J\n".repeat(2000);
  const text = await render(
    {
      check: {
        unused_exports: Array.from({ length: 500 }, (_, n) => unusedExport(long, { path: long, message: n + long })),
      },
    },
    renderPage,
  );
  expect(text.length).toBeLessThan(26_000);
  expect(text).not.toContain("\x1b");
  const shown = Number(/\((\d+) of 500/.exec(text)?.[1]);
  expect(text).toContain(
    `${500 - shown} more: fallow_run {"command":"page","args":["/reports/saved.json","--offset","${shown}"]}`,
  );
});

test("the first page of an audit has every introduced finding, and a count of the inherited ones", async () => {
  const many = (introduced: boolean, count: number) =>
    Array.from({ length: count }, (_, n) => unusedExport(`e${n}`, { introduced }));
  const text = await render(
    { kind: "audit", dead_code: { unused_exports: [...many(false, 200), ...many(true, 70)] } },
    renderPage,
  );
  expect(text).toMatch(/Folded, 200 inherited[\s\S]*Introduced · Unused exports \(70, (?![\s\S]*Inherited)/);
});

test("opens each stored format, and says when one is newer", async () => {
  const open = async (document: object) =>
    (await loadReport(await saveReport("pi-fallow-test", JSON.stringify(document)), "/p")).report;
  const pi_fallow = {
    version: 1,
    command: "dead-code",
    args: [],
    root: "/p",
    startedAt: 1,
    exitCode: 1,
    stderr: "",
    failures: [],
  };
  expect((await open({ kind: "dead-code", unused_files: [{ path: "a.ts" }], pi_fallow })).findings).toHaveLength(1);
  expect((await open(DISCOVERY)).findings).toHaveLength(1);
  await expect(open({ pi_fallow: { version: 2 } })).rejects.toThrow("newer pi-fallow");
});

test("a trace that the first release saved opens, and claims no more than was examined", async () => {
  const path = join(import.meta.dirname, "fixtures/version-1/8939b4-fe2cfd52.json");
  const { report } = await loadReport({ path }, "/p");
  expect(report.headline).toBe("src/lib.ts:helper is not imported; its own file was not searched");
});

test("an analysis that the first release saved opens whole, ranked and folded", async () => {
  const path = join(import.meta.dirname, "fixtures/version-1/c3d138-cd565e75.json");
  const { report } = await loadReport({ path }, "/p");
  expect(report.findings.map(({ type, fold }) => [type, fold])).toEqual([
    ["unresolved-import", undefined],
    ["unused-export", undefined],
    ["unused-file", "tests"],
  ]);
});

test("a long page abbreviates, and a narrowed one gives every copy", async () => {
  const group = (n: number) => ({
    line_count: 9,
    instances: ["a", "a", `b${n}`].map((name, at) => ({ file: `${name}.ts`, start_line: at + 1 })),
  });
  const report = reportOf({ dupes: { clone_groups: Array.from({ length: 30 }, (_, n) => group(n)) } });
  const page = (search?: string) => renderPage(report, new Locator(report.run, report.run.root), { offset: 0, search });
  expect(await page()).toMatch(/\(30, lines\).*\n a\.ts:1 9 ~ :2 \+1\n :1 [\s\S]*No path: same file/);
  expect(await page("b7.ts")).toContain("a.ts:1 ≈ a.ts:2, b7.ts:3 (9 lines)");
});

describe("history", () => {
  const root = testdir({ "src/lib.ts": "", "a.ts": "" });
  function record(history: History, cwd: string, { run = {}, ...document }, path = "/reports/saved.json") {
    const report = { ...reportOf(document, { root, ...run }), path };
    const request = { command: "all" as const, args: [], cwd, root: cwd, invocations: [[]] };
    return { report, entry: history.add(request, report) };
  }
  const compare = (before: object, after: object) => {
    const [history, cwd] = [new History(), testdir()];
    return compareRuns(record(history, cwd, before), record(history, cwd, after));
  };
  const BROKEN = { workspace_diagnostics: [{ kind: "source-parse-degraded", path: "src/lib.ts" }] };
  const exports = (...list: object[]) => ({ check: { unused_exports: list } });
  const sink = (fields: object) => ({
    security_findings: [{ kind: "tainted-sink", category: "x", path: "a.ts", ...fields }],
  });

  test("keeps twenty entries in all, apart by project, and deletes no report", async () => {
    const [history, one, two] = [new History(), testdir(), testdir()];
    const { path } = await saveReport("pi-fallow-test", "{}");
    for (let run = 0; run < 20; run++) record(history, one, {}, path);
    record(history, two, {});
    expect([history.list(one).length, history.list(two).length]).toEqual([19, 1]);
    expect(() => history.get(one, "r1")).toThrow("no run r1");
    expect(() => history.get(two, "r5")).toThrow("no run r5");
    expect([history.clear(one), history.list(two).length, existsSync(path)]).toEqual([19, 1, true]);
  });

  test("does not compare reports that answer a question", () => {
    expect(compare({ kind: "feature-flags" }, { kind: "feature-flags" }).obstacles).toEqual([
      expect.stringContaining("not lists of findings"),
    ]);
  });

  test.each([
    ["a shifted line", exports(unusedExport("a")), exports(unusedExport("a", { line: 9 })), [0, 0, 1, 0]],
    ["a moved file", exports(unusedExport("a")), exports(unusedExport("a", { path: "b.ts" })), [1, 1, 0, 0]],
    [
      "a moved file with a stable ID",
      exports(unusedExport("a", { finding_id: "1" })),
      exports(unusedExport("a", { path: "b.ts", finding_id: "1" })),
      [0, 0, 1, 0],
    ],
    ["a security ID that follows the line", sink({ finding_id: "1" }), sink({ finding_id: "2" }), [0, 0, 1, 0]],
    ["twins", exports(unusedExport("a"), unusedExport("a")), exports(unusedExport("a")), [0, 0, 0, 3]],
    ["no identity", exports({ odd: 1 }), exports(), [0, 0, 0, 1]],
    ["another version", exports(unusedExport("a")), { version: "3.21.0" }, [0, 0, 0, 1]],
    ["another schema", exports(unusedExport("a")), { schema_version: 99 }, [0, 0, 0, 1]],
    ["an incomplete run", exports(unusedExport("a")), { _meta: { type_aware: { executed: false } } }, [0, 0, 0, 1]],
    [
      "a file that one run skipped",
      exports(unusedExport("a")),
      { workspace_diagnostics: [{ kind: "skipped-large-file" }] },
      [0, 0, 0, 1],
    ],
    ["a file that both runs parsed in part", { ...exports(unusedExport("a")), ...BROKEN }, BROKEN, [0, 0, 0, 1]],
    ["another file that both runs parsed in part", { ...sink({}), ...BROKEN }, BROKEN, [0, 1, 0, 0]],
    ["another configuration or base", exports(unusedExport("a")), { run: { setupDigest: "2" } }, [0, 0, 0, 1]],
    ["a file that is no longer changed", exports(unusedExport("a")), { run: { narrowedTo: ["a.ts"] } }, [0, 0, 0, 1]],
    ["a changed file", sink({}), { run: { narrowedTo: ["a.ts"] } }, [0, 1, 0, 0]],
    ["a deleted file", sink({ path: "gone.ts" }), { run: { narrowedTo: [] } }, [0, 1, 0, 0]],
  ])("compares %s", (_name, before, after, [added, resolved, unchanged, unavailable]) => {
    const comparison = compare(before, after);
    expect(describeCounts(comparison)).toBe(
      `${added} new, ${resolved} resolved, ${unchanged} unchanged, ${unavailable} unavailable`,
    );
    expect(comparison.current).toHaveLength(added + unchanged);
  });
});

test("only a later stable release is newer", () => {
  const pairs = [
    ["0.10.0", "0.9.0"],
    ["1.0.0", "1.0.0-beta.1"],
    ["1.0.0", "1.0.0"],
    ["0.9.0", "0.10.0"],
    ["2.0.0-rc.1", "1.0.0"],
  ];
  expect(pairs.map(([candidate, current]) => isNewer(candidate, current))).toEqual([true, true, false, false, false]);
});
