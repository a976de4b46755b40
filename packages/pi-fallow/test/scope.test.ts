import { join } from "node:path";
import { git, testdir, testRepo } from "pi-workbench-tooling/testkit";
import { beforeAll, describe, expect, test } from "vitest";
import { followUpTo } from "../src/navigator/actions.ts";
import { enclosingProject } from "../src/runner/enclosing-project.ts";
import { callInProcess } from "./support/in-process.ts";
import { shop, VERSIONS, wrapper } from "./support/project.ts";
import { reportOf } from "./support/reports.ts";

function monorepo() {
  const workspace = (name: string) => ({
    [`packages/${name}/package.json`]: JSON.stringify({ name, main: "src/index.ts" }),
    [`packages/${name}/src/index.ts`]: 'import { used } from "./lib.js";\nconsole.log(used);\n',
    [`packages/${name}/src/lib.ts`]: "export const used = 1;\nexport const spare = 2;\n",
  });
  return testRepo({
    ".gitignore": ".fallow\nnode_modules\n",
    "node_modules/.keep": "",
    "package.json": JSON.stringify({ name: "root", workspaces: ["packages/*"] }),
    ...workspace("app"),
    ...workspace("lib"),
  });
}

describe.each(VERSIONS)("Fallow %s", (version, FALLOW_BIN) => {
  const env = { FALLOW_BIN };
  const isOld = version === "3.21.0";

  test("a fix never reaches past the scope that it was given", async () => {
    const cwd = monorepo();
    const { badRef, workspace } = await callInProcess(
      { badRef: "fix-apply --changed-since typo", workspace: "fix-apply -w lib" },
      { cwd, env },
    );
    expect(badRef).toMatchObject({ isError: true, text: expect.stringContaining("Nothing was changed") });
    expect(workspace.text).toContain(isOld ? "may ignore --workspace" : "applied 1 fix in 1 file");
    expect(git(cwd, "diff", "--name-only")).toBe(isOld ? "" : "packages/lib/src/lib.ts");
  });

  describe("a run that left something out does not read as clean", () => {
    const run = () => {
      const [empty, workspaces] = [testdir({ "package.json": "{}", "dist/built.js": "" }), monorepo()];
      const calls = {
        gate: "all --fail-on-issues",
        score: "health --score",
        trend: "health --trend",
        missingDiff: "dead-code --diff-file missing.diff",
        notADiff: "dead-code --diff-file package.json",
        deadCode: { command: "dead-code", args: ["--root", empty] },
        dupes: { command: "dupes", args: ["--root", empty] },
        part: { command: "dead-code", args: ["--root", join(workspaces, "packages/lib")] },
        weights: "list --entry-weight",
      };
      return callInProcess(calls, { cwd: shop(), env });
    };
    let results: Awaited<ReturnType<typeof run>>;
    beforeAll(async () => {
      results = await run();
    });

    test("--fail-on-issues fails on findings", () => {
      expect(results.gate.details).toMatchObject({ exitCode: 1 });
    });

    test.each([
      ["score", /: 2 complex functions not listed\nHealth score/],
      ["trend", /INCOMPLETE[\s\S]*no earlier snapshot/],
      ["missingDiff", /INCOMPLETE[\s\S]*could not read --diff-file/],
      ["notADiff", /INCOMPLETE[\s\S]*0 added lines/],
      ["deadCode", /INCOMPLETE[\s\S]*No source files were analysed/],
      ["dupes", /INCOMPLETE[\s\S]*No source files were analysed/],
      ["part", /Only a part of a project.* add --root \S+\n(?!.*node_modules)/],
      ["weights", isOld ? /may need Fallow 3\.54/ : /Entry weights \(1\)\n {2}src\/index\.ts/],
    ] as const)("%s", (name, expected) => {
      expect(results[name].text).toMatch(expected);
    });
  });
});

test("no narrowed fix starts with a Fallow whose version is unknown", async () => {
  const fallow = wrapper([{ when: ".", stdout: "a wrapper" }]);
  const options = ["--changed-since", "--base", "--workspace", "--changed-workspaces", "--diff-file"];
  const calls = Object.fromEntries(options.map((option) => [option, `fix-apply ${option} x`]));
  const results = await callInProcess(calls, { cwd: testdir({ "a.js": "" }), env: { FALLOW_BIN: fallow.bin } });
  for (const option of options) expect(results[option].text).toContain(`(version unknown) may ignore ${option} `);
  expect(fallow.calls().filter(({ args }) => args !== "--version")).toEqual([]);
});

test("a fix that did not end well says that files may have changed", async () => {
  const fallow = wrapper([
    { when: "--no-cache", hang: true },
    { when: ".", stderr: "panicked", code: 101 },
  ]);
  const calls = { slow: { command: "fix-apply", args: ["--no-cache"], timeoutSecs: 0.2 }, crashed: "fix-apply" };
  const results = await callInProcess(calls, { cwd: testdir({ "a.js": "" }), env: { FALLOW_BIN: fallow.bin } });
  for (const { text } of Object.values(results)) expect(text).toContain("Some fixes may have been applied");
});

test("a folder is part of the monorepo or package above it, within its repository", () => {
  const [workspaces, single] = [monorepo(), shop({ "example/package.json": "{}", "src/vendor/.git/keep": "" })];
  expect(enclosingProject(join(workspaces, "packages/lib/src"))).toBe(workspaces);
  expect(enclosingProject(join(single, "src/ui"))).toBe(single);
  for (const whole of [workspaces, single, join(single, "example"), join(single, "src/vendor")]) {
    expect(enclosingProject(whole), whole).toBeUndefined();
  }
});

test("a navigator action keeps the options that produced its finding", () => {
  const args = ["--production", "-c", "rc.json", "--score", "--dupes-mode", "weak", "--root", "app"];
  const { run } = reportOf({}, { args, root: "/repo/app" });
  const argsOf = (command: "trace-file" | "trace-clone") => followUpTo(run, { command, args: ["x"] }, "/repo").args;
  expect(argsOf("trace-file").join(" ")).toBe("x --production --config rc.json --root /repo/app");
  expect(argsOf("trace-clone").join(" ")).toBe("x --production --config rc.json --mode weak --root /repo/app");
});
