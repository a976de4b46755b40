import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  askForCheck,
  askWhenFailing,
  checksFor,
  chooseChecks,
  describeChecks,
  describeFailingBefore,
  nameChecks,
  runChecks,
} from "pi-workbench-core/verify";
import { needs, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";

const npm = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest });
const context = (cwd, rest = {}) => ({ cwd, isProjectTrusted: () => true, ...rest });
const choose = (root, changed?, cwd = root) => chooseChecks(context(cwd), { owner: "review", root, changed });

let agentDirectory: string;
beforeEach(() => {
  agentDirectory = testdir({ "settings.json": '{ "defaultProjectTrust": "always" }' });
  vi.stubEnv("PI_CODING_AGENT_DIR", agentDirectory);
});
afterEach(() => void vi.unstubAllEnvs());

describe("the detectors", () => {
  const python = { "pyproject.toml": "[tool.pytest.ini_options]", "tests/test_a.py": "" };
  const workspace = (scripts) => ({
    "package.json": npm(scripts, { workspaces: ["packages/*"] }),
    "packages/a/package.json": npm({ test: "a" }),
    "packages/b/package.json": npm({ test: "b" }),
  });
  const used = {
    "packages/a/package.json": npm({ test: "a" }, { name: "a" }),
    "packages/b/package.json": npm({ test: "b" }, { dependencies: { a: "*" } }),
  };
  const goModules = (line) => ({ "go.mod": `module x\n${line}\n`, "lib/go.mod": "module x/lib\r\n" });
  const crates = { "Cargo.toml": '[workspace]\r\nexclude = [\r\n "fuzz"]', "a/Cargo.toml": "", "fuzz/Cargo.toml": "" };
  const modules = { "pom.xml": "<modules><module>a</module></modules>", "a/pom.xml": "", "demo/pom.xml": "" };

  it.each([
    [{ "package.json": npm({ check: "tsc", test: "vitest", lint: "x" }) }, "a.ts", "npm run check && npm run test"],
    [{ "package.json": npm({ check: "tsc && npm test", test: "vitest" }) }, "a.ts", "npm run check"],
    [{ "package.json": npm({ check: "npm run test:types", test: "x" }) }, "a.ts", "npm run check && npm run test"],
    [{ "package.json": npm({ lint: "x" }), "yarn.lock": "" }, "a.ts", "yarn run lint"],
    [{ "package.json": npm({ lint: "x" }), Makefile: "test:\n" }, "a.ts", "make test"],
    [{ "package.json": npm({ lint: "x" }), "go.mod": "" }, "a.go README.md", "go test ./..."],
    [{ "package.json": npm({ lint: "x" }) }, "a.go", undefined],
    [workspace({}), "packages/a/a.ts", "(cd packages/a && npm run test)"],
    [workspace({ check: "tsc" }), "packages/a/a.ts", "(cd packages/a && npm run test) && npm run check"],
    [workspace({ test: "npm test --workspaces" }), "packages/a/a.ts packages/b/b.ts", "npm run test"],
    [
      { ...workspace({}), ...used },
      "packages/a/a.ts",
      "(cd packages/a && npm run test) && (cd packages/b && npm run test)",
    ],
    [{ ...workspace({}), ...used }, "packages/b/b.ts", "(cd packages/b && npm run test)"],
    [
      { "package.json": npm({ test: "a" }), "a/package.json": npm({ lint: "a" }) },
      "a/a.ts",
      "(cd a && npm run lint) && npm run test",
    ],
    [{ ...goModules("require x/lib v1.0.0"), "go.work": "" }, "lib/a.go", "(cd lib && go test ./...) && go test ./..."],
    [goModules("replace (\n\tx/lib => ./lib\n)"), "lib/a.go", "(cd lib && go test ./...) && go test ./..."],
    [goModules("require x/lib v1.0.0"), "lib/a.go", "(cd lib && go test ./...)"],
    [
      { "c/Makefile": "test:", "go/Makefile": "test:", "go/go.mod": "" },
      "",
      "(cd go && go test ./...) && (cd c && make test)",
    ],
    [python, "a.py", "python3 -m pytest"],
    [{ ...python, "uv.lock": "" }, "a.py", "uv run pytest"],
    [{ ...python, "poetry.lock": "" }, "a.py", "poetry run pytest"],
    [
      { ...python, "uv.lock": "", ".venv/bin/python": "", ".venv/bin/pytest": "" },
      "a.py",
      ".venv/bin/python -m pytest",
    ],
    [{ "api/pyproject.toml": "pytest", "api/uv.lock": "", "api/test_a.py": "" }, "", "(cd api && uv run pytest)"],
    [{ "tests/requirements.txt": "", "tests/test_a.py": "" }, "a.py", "python3 -m pytest"],
    [{ "test_a.py": "" }, "a.py", "python3 -m pytest"],
    [{ "test_a.py": "", Makefile: "test: build\n" }, "a.py", "make test"],
    [{ "pyproject.toml": "pytest" }, "a.py", undefined],
    [
      { "go.mod": "", "my tools/go.mod": "" },
      "a.go my tools/b.go",
      "go test ./... && (cd 'my tools' && go test ./...)",
    ],
    [{ "go.mod": "", "testdata/go.mod": "" }, "testdata/a.go", "go test ./..."],
    [{ "Cargo.toml": "[package]" }, "src/lib.rs", "cargo test"],
    [crates, "a/src/lib.rs fuzz/b.rs", "cargo test --workspace && (cd fuzz && cargo test)"],
    [modules, "a/A.java demo/B.java", "mvn test && (cd demo && mvn test)"],
    [{ "pom.xml": "", mvnw: "" }, "A.java", "./mvnw test"],
    [{ "settings.gradle.kts": "", gradlew: "", "app/build.gradle.kts": "" }, "app/A.kt", "./gradlew test"],
    [{ "build.gradle": "" }, "A.java", "gradle test"],
    [{ Makefile: "\uFEFFall test: a\r\n\tcc\r\ncheck:\r\n" }, "a.c", "make check && make test"],
    [{ Makefile: "check: test\ntest:\n" }, "a.c", "make check"],
    [{ Makefile: "test := 1\ncheck = a:b\n.PHONY: test\n" }, "a.c", undefined],
    [{ justfile: "@test *args: build\n  run\ncheck file:\n" }, "a.zig", "just test"],
    [{ "go.mod": "", "web/package.json": npm({ test: "a" }) }, "web/a.css", "(cd web && npm run test)"],
    [{ "go.mod": "", "web/package.json": npm({ test: "a" }) }, "README.md", "go test ./..."],
    [{ "go.mod": "", "web/package.json": npm({ test: "a" }) }, "", "go test ./... && (cd web && npm run test)"],
  ])("choose for a project and its changed files (%#)", async (files, changed, expected) => {
    const paths = changed.split(/(?<=\.\w+) /).filter(Boolean);
    expect(nameChecks(await choose(testRepo(files), paths))).toBe(expected);
  });

  it("name the code that no check vouches for", async () => {
    const root = testRepo({ "package.json": npm({ test: "vitest && cargo test" }), "api/go.mod": "" });
    expect(describeChecks(await choose(root, ["a.py", "b.rs", "api/c.go"]))).toBe(
      "Check: `npm run test`, then `go test ./...` in api. No check covers a.py.",
    );
    expect(describeChecks(await choose(testdir()))).toContain("unverified");
  });

  it("keep to the member of a workspace in which Pi was started", async () => {
    const root = testRepo(workspace({ check: "tsc" }));
    expect(nameChecks(await choose(root, ["packages/a/a.ts"], join(root, "packages/a")))).toBe("npm run test");
  });

  it("choose again from what was there at first, also after being stored", async () => {
    const root = testRepo({ "go.mod": "", "web/package.json": npm({ test: "a" }) });
    const stored = JSON.parse(JSON.stringify(await choose(root, ["a.go"])));
    writeFiles(root, { "web/package.json": "{}" });
    expect(nameChecks(checksFor(stored, ["web/a.ts"]))).toBe("(cd web && npm run test)");
  });

  it("warn of a damaged manifest only when it matters", async () => {
    const root = testRepo({ "go.mod": "", "web/package.json": "{" });
    expect((await choose(root, ["a.go"])).warnings).toEqual([]);
    expect(await choose(root, ["web/a.ts"])).toMatchObject({
      source: "none",
      uncovered: ["web/a.ts"],
      warnings: [expect.stringContaining("package.json cannot be read")],
    });
  });
});

describe("verifyCommand", () => {
  const setting = (verifyCommand, rest = {}) => JSON.stringify({ verifyCommand, ...rest });

  it("serves both packages: the project's before the user's, then the owner's before the other's", async () => {
    const root = testRepo({ "go.mod": "" });
    const chosen = async () => checksFor(await choose(root), ["a.go"]);
    writeFiles(agentDirectory, { "plan/settings.json": setting("one", { verifyTimeoutSeconds: 5, trialRuns: "off" }) });
    expect(await chosen()).toMatchObject({ commands: [{ display: "one" }], timeoutSeconds: 5, warnings: [] });
    writeFiles(agentDirectory, { "review/settings.json": setting("two") });
    expect(nameChecks(await chosen())).toBe("two");
    writeFiles(root, { ".pi/plan/settings.json": setting("three") });
    expect(nameChecks(await chosen())).toBe("three");
  });

  it("is not taken from a project that is not trusted", async () => {
    const root = testRepo({ ".pi/plan/settings.json": setting("theirs") });
    const checks = await chooseChecks({ cwd: root, isProjectTrusted: () => false }, { owner: "review", root });
    expect(checks).toMatchObject({ source: "none", warnings: [expect.stringContaining("not trusted")] });
  });

  it("is asked for in a terminal only, and saved beside what the file holds", async () => {
    const root = testRepo({ ".pi/review/settings.json": '\uFEFF{\r\n  // Mine\r\n  "maxAgents": 3\r\n}\r\n' });
    const file = join(root, ".pi/review/settings.json");
    const ui = { input: async () => " ./t.sh ", confirm: async () => true, notify: vi.fn() };
    const none = await choose(root);
    expect(await askForCheck(context(root, { mode: "rpc", ui }), none, "review")).toBe(none);
    expect(nameChecks(await askForCheck(context(root, { mode: "tui", ui }), none, "review"))).toBe("./t.sh");
    expect(readFileSync(file, "utf8")).toBe(
      '\uFEFF{\r\n  // Mine\r\n  "maxAgents": 3,\r\n  "verifyCommand": "./t.sh"\r\n}\r\n',
    );

    writeFileSync(file, "{ damaged");
    expect(nameChecks(await askForCheck(context(root, { mode: "tui", ui }), none, "review"))).toBe("./t.sh");
    expect(readFileSync(file, "utf8")).toBe("{ damaged");
    expect(ui.notify).toHaveBeenLastCalledWith(expect.stringContaining("not saved"), "warning");
  });
});

describe("running several checks", needs("make"), () => {
  const recipes = (...lines) =>
    testRepo(Object.fromEntries(lines.map((line, index) => [`p${index}/Makefile`, `test:\n\t@${line}\n`])));
  const run = async (root, options?) => runChecks(await choose(root, ["p0/a.c", "p1/a.c"]), options);

  it("passes only if all do, and a check that cannot start hides no failure", async () => {
    expect(await run(recipes("true", "true"))).toMatchObject({ passed: true });
    expect(await run(recipes("no-such-checker", "true"))).toMatchObject({ passed: false, cannotStart: true });
    const failed = await run(recipes("no-such-checker", "false"));
    expect(describeFailingBefore(failed)).toBe("The check already fails, before any edit: make test in p1 exited 2.");
    expect(await askWhenFailing({ mode: "print" }, failed)).toBe("go-on");
  });

  it("reports the last lines while it runs, and can be cancelled", async () => {
    const cancel = new AbortController();
    const onProgress = vi.fn((lines) => lines.includes("9") && cancel.abort());
    const result = await run(recipes("seq 9; sleep 60", "true"), { signal: cancel.signal, onProgress });
    expect(onProgress).toHaveBeenCalledWith(["make test in p0", "5", "6", "7", "8", "9"]);
    expect(result.outcome.kind).toBe("cancelled");
    expect(describeFailingBefore(result)).toBeUndefined();
  });
});
