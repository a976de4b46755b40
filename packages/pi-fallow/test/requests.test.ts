// Calls that are not in today's plain form, and projects with nothing in them for Fallow.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, runPi, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { argumentsOf } from "../src/commands/flat-arguments.ts";
import { staticFindings } from "../src/surfaces/static-findings.ts";
import { callInProcess, newSession } from "./support/in-process.ts";
import { callTools, packages } from "./support/pi.ts";
import { makeChange, NATIVE, shop, wrapper } from "./support/project.ts";

const env = { FALLOW_BIN: NATIVE["3.54.0"] };

test("the older flat arguments, the brief, the two new traces and a bare coverage analyze", async () => {
  const cwd = makeChange(shop({ "coverage/coverage-final.json": "{}" }));
  const workingTree = () => [git(cwd, "status", "--porcelain"), git(cwd, "diff")];
  const before = workingTree();
  const results = await callTools(
    {
      flat: { command: "dead-code", changedSince: "main", production: true },
      traced: { command: "trace-export", file: "src/lib.ts", exportName: "unused" },
      unknown: { command: "dupes", fileScores: true },
      writing: { command: "health", extraArgs: ["--save-snapshot"] },
      brief: "audit --brief --base main",
      path: "trace --path src/index.ts src/b.ts",
      noPath: "trace --path src/b.ts src/one.ts",
      dependency: "trace --dependency express --sites",
      idle: "trace --dependency left-pad",
      coverage: "coverage-analyze",
    },
    { cwd, env },
  );
  expect(workingTree()).toEqual(before);
  expect(results.flat.text).toMatch(/dead-code --changed-since main --production: (?![\s\S]*orphan)[\s\S]*fresh/);
  expect(results.traced.text).toContain("src/lib.ts:unused is NOT used");
  expect(results.unknown).toMatchObject({ isError: true, text: expect.stringContaining('no use for "fileScores"') });
  expect(results.writing).toMatchObject({ isError: true, text: expect.stringContaining("writes a file") });
  expect(results.brief.details).toMatchObject({ exitCode: 0, findings: 5, complete: true });
  expect(results.brief.text).toMatch(/2 introduced[\s\S]*Risk low[\s\S]*fresh[\s\S]*Decisions \(1\)[\s\S]*Review here/);
  expect(results.path.text).toMatch(
    /in 2 imports[\s\S]*src\/index\.ts:3:\w{3} imports src\/a\.ts\n.*imports src\/b\.ts/,
  );
  expect(results.noPath.text).toContain("src/b.ts does NOT reach src/one.ts");
  expect(results.dependency.text).toMatch(/default \(1 file, 1 call\)[\s\S]*src\/index\.ts:8:\w{3} default \(call\)/);
  expect(results.idle.text).toMatch(/left-pad is not imported, nor run by a script\nCheck before removing/);
  expect(results.coverage.text).toMatch(
    /Found here: coverage-analyze --runtime-coverage coverage\/coverage-final\.json/,
  );

  const [, instead] = /no sidecar.*: (.*)/.exec(results.coverage.text);
  const old = { FALLOW_BIN: NATIVE["3.21.0"] };
  expect((await callInProcess({ instead }, { cwd, env })).instead.isError).toBe(false);
  expect(await callInProcess({ brief: "pr --brief", path: "trace --path a b" }, { cwd, env: old })).toMatchObject({
    brief: { text: expect.stringMatching(/2 introduced[\s\S]*Review here/) },
    path: { isError: true, text: expect.stringContaining("may need Fallow 3.54") },
  });
});

test.each([
  [{ command: "audit", base: "main", gate: "new-only", noCache: true }, "--base main --gate new-only --no-cache"],
  [{ command: "security", securityGate: "new", file: ["a.ts", "b.ts"] }, "--gate new --file a.ts --file b.ts"],
  [{ command: "inspect", file: "a.ts" }, "--file a.ts"],
  [{ command: "inspect", file: "a.ts", exportName: "f" }, "--symbol a.ts:f"],
  [{ command: "trace-clone", file: "a.ts", line: 4, minTokens: 9 }, "a.ts 4 --min-tokens 9"],
  [{ command: "trace-dependency", packageName: "x", root: "app" }, "x --root app"],
  [{ command: "explain", issueType: "unused-export" }, "unused-export"],
  [{ command: "dupes", args: ["--near"], threshold: 0, production: false }, "--near --threshold 0 --no-production"],
  [{ command: "health", score: false, root: "", top: null, detail: "raw", timeoutSecs: 5 }, ""],
])("%j means %s", (input, expected) => {
  expect(argumentsOf(input).join(" ")).toBe(expected);
});

test.each([
  [{ command: "fix-apply", file: "a.ts" }, /no use for "file"/],
  [{ command: "all", yes: true }, /no use for "yes"/],
  [{ command: "all", root: { a: 1 } }, /must be text or a number/],
])("%j is refused", (input, reason) => {
  expect(() => argumentsOf(input)).toThrow(reason);
});

describe("a project with no JavaScript or TypeScript", () => {
  const sentence = (cwd: string) => `There is no JavaScript or TypeScript in ${cwd}, and Fallow analyses nothing else.`;

  test("hears that and nothing else, and Fallow never starts", async () => {
    const cwd = testRepo({ "app.py": "", "site.css": "", "env/pyvenv.cfg": "", "env/lib/widget.js": "" });
    const fallow = wrapper();
    const pi = await runPi({
      packages,
      cwd,
      env: { FALLOW_BIN: fallow.bin },
      mode: "print",
      prompt: ["/fallow", "/fallow pr", "go"],
      script: [{ tool: "fallow_run", args: { command: "issues" } }, "Done."],
    });
    expect(pi).toMatchObject({ code: 0, stderr: "", stdout: `${sentence(cwd)}\n${sentence(cwd)}\nDone.\n` });
    expect(pi.requests[1].messages.at(-1).content).toBe(sentence(cwd));
    expect(await staticFindings(newSession(cwd), { cwd, base: "main" })).toMatchObject({ degraded: [sentence(cwd)] });
    expect([fallow.calls(), existsSync(join(cwd, ".fallow"))]).toEqual([[], false]);
  });

  test("still fails its gate when it is a package, of styles or of nothing but a manifest", async () => {
    const manifest = JSON.stringify({ name: "theme", dependencies: { idle: "1" } });
    for (const files of [{ "a.css": '@import "./gone.css";' }, {}]) {
      const cwd = testRepo({ "package.json": manifest, ...files });
      const pi = await runPi({ packages, cwd, env, mode: "print", prompt: ["/fallow dead-code"] });
      expect(pi).toMatchObject({ code: 1, stdout: expect.stringContaining("idle") });
    }
  });

  test("still fails a gate that lacks its base or its configuration", async () => {
    const calls = { base: "pr --base nope", config: "dead-code --config nope.json" };
    expect(await callInProcess(calls, { cwd: testRepo({ "app.py": "" }), env })).toMatchObject({
      base: { isError: true },
      config: { isError: true },
    });
    const pi = await runPi({ packages, cwd: testdir(), env, mode: "print", prompt: ["/fallow pr"] });
    expect(pi).toMatchObject({ code: 2, stderr: expect.stringContaining("No base branch") });
  });

  test("also where git ignores the only scripts, but not where the configuration does", async () => {
    const cwd = testRepo({ "app.py": "", ".gitignore": "htmlcov\n.fallow\n" });
    writeFiles(cwd, { "htmlcov/report.js": "" });
    const run = async () => (await callInProcess({ run: "issues" }, { cwd, env })).run;
    expect(await run()).toMatchObject({ isError: false, text: sentence(cwd), details: { complete: false } });
    writeFiles(cwd, { "app.js": "", ".fallowrc.json": '{"ignorePatterns":["app.js"]}' });
    expect((await run()).text).toMatch(/INCOMPLETE[\s\S]*ignorePatterns/);
  });
});
