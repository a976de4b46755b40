// What a newcomer sees first: the order, the folds, and how sure the advice is.
import { initialState } from "pi-workbench-core/ui/navigator";
import { commitFiles, messageText, runPi, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { compareRuns } from "../src/history/compare.ts";
import { Locator } from "../src/render/locator.ts";
import { renderAll, renderPage } from "../src/render/text.ts";
import { callInProcess } from "./support/in-process.ts";
import { ENTER, listFor, open, pressed } from "./support/navigator.ts";
import { callTools, outputsOf, packages, reportPathIn, slashSession } from "./support/pi.ts";
import { NATIVE, shop, tangled, VERSIONS } from "./support/project.ts";
import { reportOf, unusedExport } from "./support/reports.ts";

const env = { FALLOW_BIN: NATIVE["3.54.0"] };
const headingsOf = (text: string) => [...text.matchAll(/\n\n(\S[^(\n]*) \(\d/g)].map(([, heading]) => heading);
const render = (report, renderer = renderAll, paging = { offset: 0 }) =>
  renderer(report, new Locator(report.run, report.run.root), paging);

function shopWithExtras() {
  return shop({
    "src/db/query.ts": 'import "./missing.js";\nimport "stranger";\nexport const query = 1;\n',
    "examples/hello/index.js": "console.log(1);\n",
    "examples/hello/run.js": "eval(process.argv[2]);\n",
    "test/helper.js": "export const helper = 1;\n",
    "test/fixtures/input.js": "export const input = 1;\n",
  });
}

test("in print and for the model, faults lead, candidates trail, and the rest is folded with a way to it", async () => {
  const cwd = shopWithExtras();
  const prompt = ["/fallow", "go", "/fallow --unfold", "/fallow dead-code examples"];
  const call = (request) => {
    const [, json] = /To list a fold: fallow_run (.*)/.exec(request.messages.map(messageText).join("\n"));
    return { tool: "fallow_run", args: JSON.parse(json) };
  };
  const pi = await runPi({ packages, env, cwd, mode: "print", prompt, script: [call] });
  const [first, unfolded, scoped] = pi.stdout.split(/^(?=Fallow 3)/m);
  const forModel = pi.requests[0].messages.map(messageText).find((text) => text.startsWith("Fallow"));
  for (const text of [first, forModel]) {
    expect(text.split("\n").slice(0, 8)).toEqual([
      "Fallow 3.54.0 issues: 18 findings (5 in tests, examples, fixtures)",
      "Faults: unresolved imports 1, unlisted dependencies 1, circular dependencies 1, boundary violations 1",
      "Clean-up: unused exports 1, unused types 1, complex functions 2, duplicated code 1",
      "To check: unused files 1, unused dependencies 1, unused class members 1",
      "Unverified: security candidates 1",
      "Folded, 1 in tests: unused files 1",
      "Folded, 3 in examples: unused files 2, security candidates 1",
      "Folded, 1 in fixtures: unused files 1",
    ]);
    expect(headingsOf(text).slice(0, 3)).toEqual([
      "Unresolved imports",
      "Unlisted dependencies",
      "Circular dependencies",
    ]);
    expect(headingsOf(text).at(-1)).toBe("Security candidates");
    expect(text).not.toMatch(/hello|helper|Delete this/);
  }
  expect(first).toMatch(/add --unfold, or run: \/fallow page \S+ --in tests\n/);
  expect(messageText(pi.requests[1].messages.at(-1))).toMatch(/In tests · Unused files[\s\S]*test\/helper\.js/);
  expect(unfolded).toMatch(/In tests[\s\S]*In examples[\s\S]*hello\/run\.js[\s\S]*In fixtures/);
  expect(scoped).toMatch(/\nUnused files to check \(2[\s\S]*hello\/index\.js/);
});

test("programs get every finding, folded or not", async () => {
  const { events } = await runPi({ packages, env, cwd: shopWithExtras(), prompt: "/fallow" });
  const { findings } = outputsOf(events)[0].data;
  expect(findings).toHaveLength(18);
  expect(findings.find(({ fold, category }) => fold && category === "security")).toMatchObject({
    fold: "examples",
    standing: "candidate",
    places: [{ anchor: expect.stringMatching(/^1:/) }],
  });
});

test.each([
  ["src/a.test.ts", "tests"],
  ["packages/a/src/__tests__/b.tsx", "tests"],
  ["test/fixtures/a.js", "fixtures"],
  ["examples/a/test/b.js", "examples"],
  ["src/Button.stories.tsx", "examples"],
  ["benchmarks/run.js", "benchmarks"],
  ["src/latest/contest.ts", undefined],
  ["src/spec/parser.ts", undefined],
  ["packages/test-utils/src/example.ts", undefined],
])("%s is folded into %s", (path, fold) => {
  expect(reportOf({ check: { unused_files: [{ path }] } }).findings[0].fold).toBe(fold);
});

test("a finding that reaches the project's own code is not folded, and is shown there", () => {
  const imported_from = [{ path: "test/a.js" }, { path: "src/b.js" }];
  const [finding] = reportOf({ check: { unlisted_dependencies: [{ package_name: "x", imported_from }] } }).findings;
  expect([finding.fold, finding.places[0].path]).toEqual([undefined, "src/b.js"]);
});

describe("the navigator", () => {
  const report = reportOf({
    check: {
      unused_exports: [unusedExport("own"), unusedExport("tested", { path: "test/a.ts" })],
      unused_files: [{ path: "examples/a.js" }],
      unresolved_imports: [{ path: "src/a.ts", specifier: "./gone" }],
    },
  });
  const after = (keys: Iterable<string>) => pressed(keys, initialState(listFor(report)));

  test("leads with the counts, and ends with a row for each fold", () => {
    const rows = open(initialState(listFor(report)), "").lines();
    expect(rows.slice(1, 13).map((row) => row.slice(2, -1).trimEnd())).toEqual([
      "4 findings",
      "Faults      unresolved imports 1",
      "Clean-up    unused exports 1",
      "Folded (G)  1 in tests · 1 in examples",
      expect.stringContaining("──"),
      "Unresolved imports",
      "› [ ]          src/a.ts      ./gone",
      "Unused exports",
      "  [ ] error    src/lib.ts:1  own",
      "Folded",
      "   ▸  1 in tests  unused exports 1",
      "   ▸  1 in examples  unused files 1",
    ]);
  });

  test.each([
    [`jj${ENTER}`, ["./gone", "own", "1 in tests", "tested", "1 in examples"]],
    [`jj${ENTER}${ENTER}`, ["./gone", "own", "1 in tests", "1 in examples"]],
    ["/tested", ["tested"]],
    ["v", ["own", "tested"]],
  ])("%j shows %j", (keys, expected) => {
    expect(after(keys).visible).toEqual(expected);
  });

  test("brings a fold's members into sight when it opens", () => {
    const many = (path: string) => Array.from({ length: 30 }, (_, n) => unusedExport(`e${n}`, { path }));
    const long = reportOf({ check: { unused_exports: [...many("a.ts"), ...many("test/a.ts")] } });
    expect(
      open(initialState(listFor(long)), `G${ENTER}`)
        .lines()
        .join(),
    ).toMatch(/▾ +30 in tests.*test\/a\.ts:1 +e5/);
  });

  test("selects nothing that is out of sight, and takes a fold for no finding", () => {
    expect(after("A").selected).toEqual(["./gone", "own"]);
    expect([after("Gs").selected, after("Ge").exit, after("Gt").exit]).toEqual([[], undefined, undefined]);
  });

  test("counts the kinds that do not fit, which the help page names", () => {
    const kinds = Array.from({ length: 9 }, (_, n) => [`odd_things_${n}`, [{ path: "a.ts" }]]);
    const state = initialState(listFor(reportOf({ check: Object.fromEntries(kinds) })));
    expect(open(state, "").lines()[2]).toMatch(/odd things 1 1 · \+7 more \(\?\)/);
    expect(open(state, "?G").lines().join()).toContain("things 8 1");
  });

  test("tells the places of a clone apart", () => {
    const files = ["a/x/index.ts", "a/x/index.ts", "b/x/index.ts", "c/other.ts"];
    const instances = files.map((file, at) => ({ file, start_line: 10 * at + 1 }));
    const [row] = listFor(reportOf({ dupes: { clone_groups: [{ line_count: 9, instances }] } })).items;
    expect([row.place, row.note]).toEqual(["a/x/index.ts:1", "9 lines ≈ :11, b/x/index.ts:21, other.ts:31"]);
  });

  test("puts what is new and resolved before what is unchanged", () => {
    const side = (...names: string[]) => {
      const unused_exports = names.map((name) => unusedExport(name, name === "new" ? { path: "test/a.ts" } : {}));
      return { entry: { id: "r", kind: "combined" }, report: reportOf({ check: { unused_exports } }) };
    };
    const { current, context } = compareRuns(side("kept", "gone"), side("kept", "new"));
    const list = listFor({ ...report, findings: current, records: context, showRecords: true });
    expect(pressed("", initialState(list)).visible).toEqual(["new", "gone", "kept"]);
  });
});

describe("advice", () => {
  test("in Pi, what Fallow cannot see is to check, each caveat stands once, and the settings settle it", async () => {
    const cwd = shop({ ".fallowrc.json": "{}", "src/stray.ts": "console.log(1);\n" });
    const { fallow, rpc } = await slashSession({ cwd, env });
    const { text } = await fallow("dead-code");
    expect(headingsOf(text).filter((heading) => heading.endsWith("to check"))).toEqual([
      "Unused files to check",
      "Unused dependencies to check",
      "Unused class members to check",
    ]);
    expect(text).toMatch(/src\/orphan\.ts\n {2}src\/stray\.ts/);
    expect(text.match(/loaded by a computed path|loaded by name|Without types/g)).toEqual([
      "loaded by a computed path",
      "loaded by name",
      "Without types",
    ]);

    const settings = [...text.matchAll(/ set ("\w+": \[.*\]) in \.fallowrc\.json/g)].map(([, pair]) => pair);
    writeFiles(cwd, { ".fallowrc.json": `{${settings.join()}}` });
    const settled = (await fallow("rerun")).text;
    expect(settled).toContain("\nTo check: unused files 1\n");
    expect(settled).not.toMatch(/orphan|left-pad|shut/);

    const rootless = testRepo({ "package.json": "{}", "lib.js": "export const spare = 1;\n" });
    expect((await fallow(`dead-code --root ${rootless}`)).text).toMatch(/files to check.*\n.*"entry": \["lib\.js"\]/);
    expect((await fallow(`dead-code --unused-exports --root ${rootless}`)).text).toMatch(/^Fallow.*: 0 findings\n/);
    await rpc.close();
  });

  test.each(VERSIONS)(
    "each setting that it gives settles its finding, with Fallow %s",
    async (_version, FALLOW_BIN) => {
      const cwd = shop({
        ".fallowrc.json": "{}",
        "src/orphan.ts": 'import "./[id].js";\n',
        "src/[id].ts": "console.log(1);\n",
        "src/db/query.ts": 'import "../../build/table.js";\nexport const query = 1;\n',
      });
      const run = async () => (await callInProcess({ run: "dead-code" }, { cwd, env: { FALLOW_BIN } })).run.text;
      const settings = [...(await run()).matchAll(/ set ("\w+": \[.*\]) in \.fallowrc\.json/g)].map(([, pair]) => pair);
      expect(settings).toEqual([
        '"ignoreUnresolvedImports": ["../../build/table.js"]',
        '"entry": ["src/[[]id[]].ts"]',
        '"ignoreDependencies": ["left-pad"]',
        '"usedClassMembers": ["shut"]',
      ]);
      writeFiles(cwd, { ".fallowrc.json": `{${settings.join()}}` });
      expect(await run()).not.toMatch(/table|\[id\]|left-pad|shut/);
    },
  );

  const member = { path: "a.ts", parent_name: "A", member_name: "m" };
  const proof = { decision: "confirmed-no-static-references", status: "complete" };
  const published = [{ kind: "public-package-candidate", path: "src", package: "@a/b" }];
  test.each([
    ["an export", { unused_exports: [unusedExport("a")] }, "clean-up", undefined],
    [
      "one with no entry point",
      { entry_points: { total: 0 }, unused_exports: [unusedExport("a")] },
      "check",
      /"entry"/,
    ],
    ["a published one", { workspace_diagnostics: published, unused_exports: [unusedExport("a")] }, "check", /"@a\/b"/],
    [
      "one beside unread files",
      { unused_types: [unusedExport("a", { reachability_caveats: ["x"] })] },
      "check",
      /Mend/,
    ],
    ["a member", { unused_class_members: [member] }, "check", /--type-aware/],
    ["one that types prove unused", { unused_class_members: [{ ...member, semantic: proof }] }, "clean-up", undefined],
    ["guessed coverage", { complex_functions: [{ exceeded: "crap" }] }, "check", /--coverage/],
    [
      "measured coverage",
      { complex_functions: [{ exceeded: "crap", coverage_source: "istanbul" }] },
      "clean-up",
      undefined,
    ],
  ])("on %s", (_name, check, standing, settle) => {
    const [finding] = reportOf({ check }).findings;
    expect([finding.standing, finding.doubt?.settle]).toEqual([standing, settle && expect.stringMatching(settle)]);
  });

  test("a caveat is said once, however many findings and files it concerns", async () => {
    const paths = ["src/odd.ts", ...Array.from({ length: 40 }, (_, n) => `test/fixtures/${n}.js`)];
    const doubtful = paths.map((name) => unusedExport(name, { reachability_caveats: ["incomplete-import-graph"] }));
    const report = reportOf({
      workspace_diagnostics: paths.map((path) => ({ kind: "source-parse-degraded", path, message: `Bad ${path}` })),
      check: { unused_exports: doubtful, unused_types: doubtful },
    });
    for (const text of [await render(report), await render(report, renderPage)]) {
      expect(text.match(/^Warning.*|could not read|caveats/gm)).toEqual([
        expect.stringMatching(
          /41 files did not parse.*: src\/odd\.ts, .* 38 more.* 40 are fixtures.*"\*\*\/fixtures\/\*\*"/,
        ),
        "could not read",
      ]);
    }
    expect((await render(report, renderAll, { offset: 0, unfold: true })).match(/Warning: Bad/g)).toHaveLength(41);
  });
});

test("pr names the function that grew, lists new findings in tests too, and keeps the rest a call away", async () => {
  const cwd = shop();
  const branch = (count: number) =>
    tangled("one").replace("  return", `${"  if (total > 3) total++;\n".repeat(count)}  return`);
  commitFiles(cwd, { "src/one.ts": `${branch(2)}export const old = 1;\n` });
  writeFiles(cwd, { "src/one.ts": `${branch(3)}export const old = 1;\n`, "test/spare.js": "export const a = 1;\n" });
  const { pr } = await callTools({ pr: "pr --base HEAD" }, { cwd, env });
  expect(pr.text).toMatch(/1 introduced, `one` made more complex, 2 inherited/);
  expect(pr.text).toMatch(
    /test\/spare\.js\n\nMade more complex.*\n {2}src\/one\.ts:1:\w{3} one \(cyclomatic 27 → 28, cognitive 26 → 27\)/,
  );
  expect(pr.text).not.toContain(" old");
  const { rest } = await callInProcess({ rest: `page ${reportPathIn(pr.text)} --in inherited` }, { cwd, env });
  expect(rest.text).toMatch(/Inherited · Unused exports.*\n.* old\n/);
});

test.each([
  [".fallowrc.jsonc", (settings: string[]) => `{${settings.join()}}`],
  ["fallow.toml", (settings: string[]) => settings.join("\n")],
])("advice names %s where that is in force, since a new .fallowrc.json would shadow it", async (config, write) => {
  const twin = "export const twin = 1;\n";
  const cwd = testRepo({
    [config]: write([]),
    "package.json": '{"main":"main.js"}',
    "main.js": 'import { twin } from "./a.js";\nimport { twin as other } from "./b.js";\nconsole.log(twin, other);\n',
    "a.js": twin,
    "b.js": twin,
    "script.js": "console.log(1);\n",
  });
  const run = async () => (await callInProcess({ run: "dead-code" }, { cwd, env })).run.text;
  const advice = [...(await run()).matchAll(/ set (.*\]) (?:in|at the top of) (\S+)\.$/gm)];
  expect(advice.map(([, , file]) => file)).toEqual([config, config]);
  writeFiles(cwd, { [config]: write(advice.map(([, setting]) => setting)) });
  expect(await run()).not.toMatch(/script\.js|twin/);
});
