import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { answerReviewer, needs, runPi, startRpc, testRepo, writeFiles } from "../testkit/index.ts";

const manifest = (scripts) => JSON.stringify({ scripts });

const PYTHON = { "pyproject.toml": "[tool.pytest.ini_options]", "tests/test_a.py": "" };
const KINDS = [
  [{ "package.json": manifest({ check: "tsc", test: "vitest" }) }, "`npm run check` in a, then `npm run test` in a"],
  [{ ...PYTHON, ".venv/bin/python": "", ".venv/bin/pytest": "" }, "`.venv/bin/python -m pytest` in a"],
  [{ ...PYTHON, "uv.lock": "" }, "`uv run pytest` in a"],
  [{ ...PYTHON, "poetry.lock": "" }, "`poetry run pytest` in a"],
  [{ "go.mod": "module a\n" }, "`go test ./...` in a"],
  [{ "Cargo.toml": "[package]\n" }, "`cargo test` in a"],
  [{ "pom.xml": "" }, "`mvn test` in a"],
  [{ "build.gradle": "" }, "`gradle test` in a"],
  [{ Makefile: "test:\n" }, "`make test` in a"],
  [{ justfile: "test:\n" }, "`just test` in a"],
];

it("finds the check of every kind of project, in a folder of the repository", async () => {
  const pi = await startRpc({ cwd: testRepo(), packages: ["pi-review"] });
  const folder = join(pi.cwd, "a");
  for (const [files, check] of KINDS) {
    rmSync(folder, { recursive: true, force: true });
    writeFiles(folder, files);
    const shown = (await pi.prompt("/workbench")).findLast(({ method }) => method === "notify").message;
    expect(shown).toContain(`Check\n  ${check}.\n`);
  }
});

it("runs the checks of the changed files, and undoes a fix that breaks an import", needs("go", "pytest"), async () => {
  const cwd = testRepo({
    ".gitignore": "__pycache__\n.pytest_cache\n",
    "package.json": manifest({ lint: "true" }),
    "web/package.json": manifest({ test: "false" }),
    "go.mod": "module shop\n",
    "shop.go": "package shop\n",
    "tax.py": "RATE = 1\n",
    "test_tax.py": "import tax\n\ndef test_rate():\n    assert tax.RATE\n",
  });
  writeFiles(cwd, { "shop.go": "package shop\n\nconst Open = true\n", "tax.py": "RATE = 2\n" });
  const steps = [
    { tool: "write", args: { path: "tax.py", content: "from gone import RATE\n" } },
    { tool: "review_report", args: { level: "low", findings: [], outcomes: [{ id: "F1", outcome: "fixed" }] } },
  ];
  const { stdout, code } = await runPi({
    cwd,
    packages: ["pi-review"],
    mode: "print",
    prompt: "/code-review low --fix",
    script: (request) => answerReviewer(request, { findings: [{ file: "tax.py", line: 1 }] }) ?? steps.shift(),
  });
  expect(stdout).toMatch(/^Check: `go test \.\/\.\.\.`, then `python3 -m pytest`\.\nReview: .* 1 reverted\n/);
  expect(stdout).toContain("No module named 'gone'");
  expect([readFileSync(join(cwd, "tax.py"), "utf8"), code]).toEqual(["RATE = 2\n", 1]);
});
