import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { git, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { beforeAll, describe, expect, test } from "vitest";
import { callInProcess } from "./support/in-process.ts";
import { callTools, reportPathIn } from "./support/pi.ts";
import { LAUNCHERS, makeChange, NATIVE, shop } from "./support/project.ts";

const CALLS = {
  issues: "issues",
  scored: "issues --score --surface --production",
  all: "all",
  pr: "pr",
  changed: "check-changed",
  deadCode: "dead-code --unused-files --group-by directory",
  dupes: "dupes",
  health: "health",
  scores: "health --file-scores --targets --score",
  gate: "security --changed-since main --gate new",
  inspect: "inspect --symbol src/one.ts:one",
  explain: "explain unused-export",
  unknownRule: "explain nonsense",
  trace: "trace src/a.ts:a",
  traceMissing: "trace-symbol src/a.ts:nothing",
  used: "trace-export src/lib.ts used",
  unused: "trace-export @src/lib.ts:unused",
  member: "trace-export src/lib.ts:shut",
  file: "trace-file src/orphan.ts",
  dependency: "trace-dependency express",
  clone: "trace-clone src/one.ts:3",
  architecture: "architecture @src/ui/view.ts missing.ts",
  decisions: "decision-surface --changed-since main",
  flags: "flags",
  workspaces: "workspaces",
  list: "list --entry-points",
  schema: "schema",
  preview: "fix-preview",
  badRef: "dupes --changed-since nope",
  typeAware: "dead-code --type-aware --unused-types",
  impact: "dead-code --type-aware --symbol-impact src/lib.ts:used",
  coupling: "health --type-aware --type-coupling",
  similarStatus: "similar-code status",
  similar: "similar-code",
  coverage: "coverage-analyze --runtime-coverage tsconfig.json",
};

describe.each(LAUNCHERS)("fallow_run with Fallow %s", (version, FALLOW_BIN) => {
  const isOld = version === "3.21.0";
  const env = { FALLOW_BIN };
  let cwd: string;
  let results: Awaited<ReturnType<typeof callTools<keyof typeof CALLS>>>;
  beforeAll(async () => {
    cwd = makeChange(shop());
    results = await (isOld ? callInProcess : callTools)(CALLS, { cwd, env });
  });

  test("issues lists every category with anchors, and no scores", () => {
    const { text } = results.issues;
    expect(text.split("\n").slice(0, 5)).toEqual([
      `Fallow ${version} issues: 14 findings`,
      "Faults: circular dependencies 1, boundary violations 1",
      "Clean-up: unused exports 2, unused types 1, complex functions 2, duplicated code 1",
      "To check: unused files 2, unused dependencies 1, unused class members 1",
      "Unverified: security candidates 2",
    ]);
    expect(text).toContain(`src/lib.ts:${anchorFor(2, "export function unused() { return 2; }")} unused`);
    expect(text).toMatch(/src\/a\.ts:1:\w{3} → src\/b\.ts:1:\w{3} → src\/a\.ts/);
    expect(text).toMatch(/src\/one\.ts:1:\w{3} ≈ src\/two\.ts:1:\w{3} \(15 lines\)/);
    expect(text).toContain("not a confirmed vulnerability");
    expect(text).not.toMatch(/file-score|Warning/);
  });

  test("the complete report is saved for its owner, and stays out of details", () => {
    const path = reportPathIn(results.issues.text);
    expect(JSON.parse(readFileSync(path, "utf8")).combined.health.file_scores.length).toBeGreaterThan(0);
    expect(statSync(path).mode & 0o077).toBe(0);
    expect(results.issues.details).toEqual({
      version: 1,
      command: "issues",
      kind: "issues",
      exitCode: 0,
      complete: true,
      findings: 14,
      reportPath: path,
      // What pi-lens counts as read.
      searchReads: expect.arrayContaining([{ file: join(cwd, "src/lib.ts"), startLine: 2, endLine: 2 }]),
    });
  });

  test("the options of issues reach the analysis that takes them", () => {
    expect(results.scored.text).toMatch(/Health score [\d.]+ \(\w\)/);
    expect(results.scored.text).toContain("Attack surface (1)");
    expect(results.scored.text).toContain("Unused exports");
  });

  test("all leaves security out, and check-changed narrows to the change", () => {
    expect(results.all.text).toContain("all: 12 findings\n");
    expect(results.changed.text).toContain("fresh");
    expect(results.changed.text).not.toContain("orphan");
  });

  test("an audit lists what was introduced, and only counts the rest", () => {
    expect(results.pr.isError).toBe(false);
    expect(results.pr.text).toMatch(/verdict fail, 2 introduced, \d inherited \(2 changed files against main\)/);
    expect(results.pr.text).toMatch(
      /Folded, \d inherited: unused exports 1[\s\S]*Introduced[\s\S]*fresh[\s\S]*src\/new\.ts[\s\S]*"--in","inherited"/,
    );
    expect(results.pr.text).not.toContain("Lonely");
  });

  test("grouped and single analyses list their findings", () => {
    expect(results.deadCode.text).toMatch(/2 findings[\s\S]*src\/orphan\.ts/);
    expect(results.dupes.text).toMatch(/1 finding\n[\d.]+% of the lines/);
  });

  test("scores and targets are not findings", () => {
    expect(results.health.text).toMatch(/health: 2 findings[\s\S]*Informational, not findings \(file-score \d+/);
    expect(results.health.text).not.toContain("maintainability 8");
    expect(results.scores.text).toMatch(/informational records[\s\S]*File scores[\s\S]*Refactoring targets/);
    expect(results.scores.details).toMatchObject({ findings: 0 });
  });

  test("a hit of the security gate is a result", () => {
    expect(results.gate).toMatchObject({ isError: false, details: { exitCode: 8 } });
    expect(results.gate.text).toContain("Security gate (new): fail, 1 new candidate");
  });

  test.each([
    ["used", /src\/lib\.ts:used is used[\s\S]*Used by \(1\)\n {2}src\/index\.ts/],
    ["unused", /src\/lib\.ts:unused is NOT used/],
    ["member", /shut is a member of src\/lib\.ts:Box, which is used/],
    ["trace", /has 2 callers[\s\S]*Callers \(2\)\n {2}src\/b\.ts/],
    ["traceMissing", /NOT FOUND/],
    ["file", /is NOT reachable[\s\S]*orphan \(not imported\)/],
    ["dependency", /express is used: imported by 1 file[\s\S]*src\/index\.ts/],
    ["clone", /2 copies[\s\S]*src\/one\.ts:1:[\s\S]*src\/two\.ts:1:/],
    ["inspect", /one: src\/one\.ts:one is used; 2 findings in the file[\s\S]*cyclomatic 25/],
    ["explain", /Export is never imported[\s\S]*How to fix: Remove/],
    ["architecture", /zone ui \(may import ui\)[\s\S]*missing\.ts DOES NOT EXIST/],
    ["decisions", /1 decision[\s\S]*changes exports/],
    ["flags", /src\/index\.ts:9:\w{3} FEATURE_NEW/],
    ["workspaces", /0 workspaces/],
    ["list", /Entry points \(1\)\n {2}src\/index\.ts/],
    ["schema", /Issue types[\s\S]*unused-file/],
    ["preview", /nothing was changed[\s\S]*remove export unused/],
  ] as const)("%s answers its question", (name, expected) => {
    expect(results[name].isError).toBe(false);
    expect(results[name].text).toMatch(expected);
  });

  test("none of these calls changed a file", () => {
    expect(git(cwd, "status", "--porcelain")).toBe("M src/lib.ts\n?? src/new.ts");
  });

  test("Fallow's own errors are errors", () => {
    expect(results.unknownRule).toMatchObject({ isError: true, text: expect.stringContaining("unknown issue type") });
    expect(results.coverage).toMatchObject({ isError: true, text: expect.stringMatching(/exited 4.*fallow-cov/) });
  });

  test("an ignored ref is named", () => {
    expect(results.badRef.text).toMatch(/INCOMPLETE[\s\S]*Warning: --changed-since 'nope' was ignored/);
  });

  test("type-aware analysis shows its completeness, or that it did not run", () => {
    expect(results.typeAware.text).toMatch(isOld ? /Type-aware analysis: complete/ : /INCOMPLETE[\s\S]*syntactic only/);
    expect(results.impact.text).toMatch(isOld ? /1 direct consumer[\s\S]*complete, high confidence/ : /sidecar/);
    expect(results.coupling.text).toMatch(isOld ? /Type coupling \(advisory, complete\)/ : /sidecar/);
  });

  test("similar-code says what is missing", () => {
    expect(results.similarStatus.text).toMatch(
      isOld ? /not ready\nModel: .*\nRevision: \w+\nLicence: Apache/ : /^Companion missing/,
    );
    expect(results.similar).toMatchObject({
      isError: true,
      text: expect.stringMatching(isOld ? /^Setup needed/ : /^Companion missing/),
    });
  });

  test("fix-apply lists what it changed, whatever the detail", async () => {
    const project = shop();
    const { fix } = await callInProcess(
      { fix: { command: "fix-apply", detail: "summary" } },
      { cwd: project, env: { FALLOW_BIN: NATIVE[version] } },
    );
    expect(fix.text).toMatch(
      /applied \d fixes in 2 files[\s\S]*src\/lib\.ts:2 remove export unused[\s\S]*\n {2}package\.json remove dependency left-pad/,
    );
    expect(git(project, "diff", "--name-only")).toBe("package.json\nsrc/lib.ts");
  });

  test("other roots, real-world files and degraded projects", async () => {
    const parent = testdir({
      "empty/package.json": "{}",
      "empty/dist/built.js": "",
      "app/package.json": '{"main":"main.ts"}',
      "app/main.ts": 'import { a } from "./模块 é.ts";\na;\n',
    });
    writeFiles(parent, { "app/模块 é.ts": "\uFEFFexport const 名 = 2;\r\nexport const a = 1;\r\n" });
    const typed = shop({ ".fallowrc.json": '{"typeAware":{"enabled":true}}' });
    const { app, empty, configured } = await callInProcess(
      {
        app: "dead-code --root app",
        empty: "issues -r empty",
        configured: { command: "dead-code", args: ["--root", typed] },
      },
      { cwd: parent, env },
    );
    expect(app.text).toContain(`app/模块 é.ts:${anchorFor(1, "export const 名 = 2;")} 名`);
    expect(app.text).toContain("Warning: node_modules is missing");
    expect(empty.text).toMatch(/INCOMPLETE[\s\S]*No source files were analysed/);
    expect(configured.text).toContain(join(typed, "src/lib.ts"));
    expect(configured.text).toMatch(isOld ? /Type-aware analysis: complete/ : /syntactic only/);
  });
});

test("with Fallow 3.54, a path narrows the findings, and a file that does not parse is named", async () => {
  const project = shop({ "src/db/query.ts": "export const query = ( {\n" });
  const { scoped } = await callInProcess(
    { scoped: "dead-code src/orphan.ts" },
    { cwd: project, env: { FALLOW_BIN: NATIVE["3.54.0"] } },
  );
  expect(scoped.text).toMatch(/: 1 finding\n[\s\S]*Warning: Parsed 'src\/db\/query\.ts' with/);
});
