// Every statement that something is unused, clean or complete, against a project that would make it false.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { commitFiles, createSandbox, git, runPi, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { beforeAll, describe, expect, test } from "vitest";
import { buildRequest } from "../src/commands/request.ts";
import { readTrace } from "../src/reports/traces.ts";
import { findOwnUses } from "../src/runner/own-uses.ts";
import { callInProcess, withEnvironment } from "./support/in-process.ts";
import { callTools, packages, reportPathIn } from "./support/pi.ts";
import { NATIVE, shop, VERSIONS, wrapper } from "./support/project.ts";

const HELPERS = `export function helper() { return 1; }
// helper and gone are only named here
export function main() { return helper(); }
export function gone() {}
export function byName() {}
console.log(globalThis["byName"]);
`;

/** A branch cut from `upstream/main`, where `origin` is a fork that lacks upstream's last commit. */
function staleFork() {
  const cwd = shop({
    ".fallowrc.json": '{"ignorePatterns":["generated/**"]}',
    "generated/table.ts": "export const table = 1;\n",
    "src/helpers.ts": HELPERS,
    "src/a.ts": 'import { main } from "./helpers.js";\nexport const a = main;\n',
  });
  git(cwd, "update-ref", "refs/remotes/origin/main", "HEAD");
  git(cwd, "checkout", "-qb", "topic");
  commitFiles(cwd, { "src/theirs.ts": "export const theirs = 1;\n" });
  git(cwd, "update-ref", "refs/remotes/upstream/main", "HEAD");
  commitFiles(cwd, { "src/mine.ts": "export const mine = 1;\n" });
  writeFiles(cwd, { "src/index.ts": `${readFileSync(join(cwd, "src/index.ts"))}export const published = 1;\n` });
  return cwd;
}

describe.each(VERSIONS)("Fallow %s", (version, FALLOW_BIN) => {
  const env = { FALLOW_BIN };
  const calls = {
    pr: "pr",
    audit: "audit",
    stale: "pr --base origin/main",
    helper: "trace-export src/helpers.ts:helper",
    callers: "trace src/helpers.ts:helper",
    inspect: "inspect --symbol src/helpers.ts:helper",
    gone: "trace-export src/helpers.ts:gone",
    byName: "trace-export src/helpers.ts:byName",
    published: "trace-export src/index.ts:published",
    ignored: "dead-code --file generated/table.ts",
    fix: "fix-apply",
  };
  let results: Awaited<ReturnType<typeof callTools<keyof typeof calls>>>;
  beforeAll(async () => {
    results = await (version === "3.54.0" ? callTools : callInProcess)(calls, { cwd: staleFork(), env });
  });

  test.each([
    ["pr", /against upstream\/main\)\n(?![\s\S]*(?:theirs|stale))[\s\S]*Introduced[\s\S]*src\/mine\.ts/],
    ["audit", /against upstream\/main\)\n(?![\s\S]*theirs)/],
    ["stale", /Warning: origin\/main is stale: the change takes in 1 commit that upstream\/main already has/],
    [
      "helper",
      /helper is not imported; it is used in its own file, at line 3\n(?![\s\S]*unused)[\s\S]*helpers\.ts:3:\w{3}\n/,
    ],
    ["callers", /has 0 callers.*, and it is used in its own file, at line 3/],
    ["inspect", /helper is not imported; it is used in its own file, at line 3/],
    ["gone", /gone is NOT used[\s\S]*in a comment.*\n {2}src\/helpers\.ts:2:/],
    ["byName", /byName is not imported; it may be used in its own file, at line 6\n(?![\s\S]*unused)/],
    ["fix", /remove export byName \(its declaration remains, perhaps unused\)/],
    ["published", /published is not imported; an entry point exports it/],
    ["ignored", /INCOMPLETE, 0 findings\nWarning: generated\/table\.ts was not analysed/],
    ["fix", /Nothing was checked[\s\S]*noUnusedLocals[\s\S]*No lock file/],
    ["fix", /remove export gone \(its declaration remains, unused\)\n.*remove export helper\n/],
  ] as const)("%s: %#", (name, expected) => {
    expect(results[name].text).toMatch(expected);
  });

  test("a file that Fallow skipped is named by every answer that it could overturn, also from the saved report", async () => {
    const cwd = shop({ "src/latin.ts": Buffer.from('import { unused } from "./lib.js"; // é\nunused();\n', "latin1") });
    const answers = await callInProcess(
      {
        trace: "trace-export src/lib.ts:unused",
        inspect: "inspect --symbol src/lib.ts:unused",
        dependency: "trace-dependency left-pad",
        deadCode: "dead-code --unresolved-imports --file src/lib.ts",
        dupes: "dupes --min-lines 500",
        fix: "fix-preview",
      },
      { cwd, env },
    );
    const { page } = await callInProcess({ page: `page ${reportPathIn(answers.trace.text)}` }, { cwd, env });
    for (const { text, details } of [...Object.values(answers), page]) {
      expect(text).toMatch(/^.*INCOMPLETE.*\n[\s\S]*Warning: Could not read source 'src\/latin\.ts'/);
      expect(details).toMatchObject({ complete: false });
    }
  });

  test("a security scan of no source is not clean", async () => {
    const { scan } = await callInProcess({ scan: "security" }, { cwd: testdir({ "dist/built.js": "" }), env });
    expect(scan.text).toMatch(/INCOMPLETE[\s\S]*No source files were analysed/);
  });
});

test("an audit keeps Fallow's own base where that is the branch's upstream, or the user has chosen one", async () => {
  const cwd = staleFork();
  const optionsOf = async (...args: string[]) => (await buildRequest({ command: "audit", args }, cwd)).options;
  expect(await optionsOf()).toEqual([{ name: "--base", value: "upstream/main" }]);
  expect(await optionsOf("--staged")).toMatchObject([{ name: "--staged" }]);
  expect(await withEnvironment({ FALLOW_AUDIT_BASE: "main" }, optionsOf)).toEqual([]);
  git(cwd, "remote", "add", "origin", testdir());
  git(cwd, "update-ref", "refs/remotes/origin/topic", "HEAD");
  git(cwd, "branch", "--set-upstream-to", "origin/topic");
  expect(await optionsOf()).toEqual([]);
});

test("a trace that did not search the export's own file, as in an older report, does not call it unused", () => {
  const trace = { file: "a.js", export_name: "b", is_used: false, reason: "No references found, export is unused" };
  expect(readTrace(trace, {})).toMatchObject({ headline: expect.stringContaining("was not searched"), answer: [] });
});

test("a trace is not complete when Fallow cannot say what it skipped", async () => {
  const fallow = wrapper([{ when: "--unused-files", code: 101 }]);
  const { trace } = await callInProcess(
    { trace: "trace-file src/orphan.ts" },
    { cwd: shop(), env: { FALLOW_BIN: fallow.bin } },
  );
  expect(trace.text).toMatch(/INCOMPLETE[\s\S]*could not say which files it skipped/);
});

test.each([
  ["a.ts", "f", "export function f() {}\nf();\nconst g = [...f];\nconst h = `$\x7bf}`;", [2, 3, 4]],
  ["a.ts", "f", 'export function f() {}\n"f"; /* f\nf */ a.f; a?.f; ({ f: 1 }); /f/; ff;', []],
  ["a.ts", "f", "export const e = 1, f = 2;\nconst o = { f };\nx ? f : 0;\ng(a, f);", [2, 3, 4]],
  ["a.ts", "T", "export type T = 1;\nlet a: T;\nexport const b: Array<T> = [];", [2, 3]],
  ["a.ts", "b", "const a = 1;\nexport { c, a as b };\na + 1;", [3]],
  ["a.ts", "q", 'import { q } from "q";\nexport { q };\nexport default q;', []],
  ["a.ts", "default", "export default async function run() {}\nrun();", [2]],
  ["a.ts", "default", "export default function () {}\nswitch (a) { default: }", []],
  ["a.ts", "f", "export function f() {}\nexport default f();", [2]],
  ["a.ts", "名$", "\uFEFFexport const 名$ = 1;\r\n\r\n名$;\r\n", [3]],
  ["a.tsx", "Row", "export const Row = () => <p>it's a Row</p>;\nconst t = <b>it's <Row /></b>;", [2]],
  ["a.tsx", "n", "export const id = <T,>(x: T) => x;\nexport const n = 1;\nid(n);", [3]],
  ["a.ts", "f", "export const { e, g: f } = o;\nconst { h = f } = o;\nconst p = [e, f];", [2, 3]],
  ["a.ts", "f", "export const [e, ...f] = o;\nconst { [f]: k } = o;", [2]],
  ["a.js", "f", "exports.f = function () {};\nexports.f();\nmodule.exports.f(1);", [2, 3]],
  ["a.js", "f", "function f() {}\nmodule.exports = { g, f };\nexports.h = f;", []],
  ["a.js", "f", "function f() {}\nmodule.exports = { f, g: f() };", [2]],
])("the uses in %s of %s: %j", async (file, name, source, uses) => {
  const found = await findOwnUses({ kind: "trace", file, export_name: name }, testdir({ [file]: source }));
  expect(found[`${file}:${name}`].uses).toEqual(uses);
});

test("an unwritable temporary directory costs the saved report alone, and a start removes what a killed Pi left", async () => {
  const cwd = shop();
  const leftover = join(testdir({ ".report.tmp": "" }), ".report.tmp");
  const script = `(await import(${JSON.stringify(import.meta.resolve("pi-workbench-core/scratch"))})).removeIfKilled(process.argv[1]); process.kill(process.pid, "SIGKILL");`;
  const sandbox = await createSandbox({
    cwd,
    env: { FALLOW_BIN: NATIVE["3.54.0"] },
    script: ["workspaces", "fix-apply"].map((command) => ({ tool: "fallow_run", args: { command } })),
  });
  spawnSync(process.execPath, ["--input-type=module", "-e", script, leftover], { env: sandbox.env });
  const { toolResults } = await runPi({
    packages,
    sandbox,
    extensions: [join(import.meta.dirname, "fixtures/no-temp.ts")],
  });
  expect(toolResults[1]).toMatchObject({ isError: false });
  expect(toolResults[1].text).toMatch(
    /applied \d fixes[\s\S]*not saved\. The temporary directory .* cannot be written.*TMPDIR/,
  );
  expect(existsSync(leftover)).toBe(false);
});
