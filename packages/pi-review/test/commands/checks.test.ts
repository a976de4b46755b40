import { answerReviewer, needs, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { buggyRepo, read, run, startSession } from "../helpers.ts";

const write = (path, content) => ({ tool: "write", args: { path, content } });
const done = [{ tool: "review_report", args: { level: "simplify", findings: [] } }, "Done."];

it(
  "checks a Python project, says when it already fails, and names edits that no check covers",
  needs("pytest"),
  async () => {
    const cwd = testRepo({
      ".gitignore": "__pycache__\n.pytest_cache\n",
      "pyproject.toml": '[project]\nname = "shop"\n[tool.pytest.ini_options]\n',
      "shop.py": "RATE = 1\n",
      "test_shop.py": "import shop\n\ndef test_rate():\n    assert shop.RATE\n",
    });
    writeFiles(cwd, { "shop.py": "RATE = 22\n" });
    const breakItMyself = () => {
      writeFiles(cwd, { "test_more.py": "def test_more():\n    assert False\n" });
      return "Noted.";
    };
    const script = [[write("shop.py", "import nowhere\n"), write("tool.go", "package main\n")], ...done, breakItMyself];
    script.push(write("shop.py", "RATE = 333\n"), ...done);
    const { outputs, published, code } = await run(["/code-simplify", "wait", "/code-simplify shop.py"], {
      cwd,
      args: ["--exclude-tools", "subagent"],
      script,
    });
    expect(outputs.map(({ text }) => text.split("\n")[0]).filter((line) => !line.startsWith("Simplifying"))).toEqual([
      expect.stringMatching(/^Check: `.*pytest/),
      "Simplify: no clean-ups reported, edits unverified; 1 file undone",
      expect.stringMatching(/^Check: `.*pytest/),
      expect.stringMatching(/^The check already fails, before any edit/),
      "Simplify: no clean-ups reported; 1 file undone",
    ]);
    expect(published.map(({ report }) => report.edits)).toMatchObject([
      { restored: ["shop.py"], kept: ["tool.go"], uncovered: ["tool.go"] },
      { result: "failed-beforehand", restored: ["shop.py"] },
    ]);
    expect([read(cwd, "shop.py"), code]).toEqual(["RATE = 22\n", 0]);
  },
);

it("prefers pi-plan's verifyCommand to a script, and runs it beside the reviewers", async () => {
  const signals = testdir();
  const cwd = buggyRepo({ "package.json": '{"scripts":{"test":"true"}}' });
  // The check waits for the finder to start, and the finder for the check's failure to be told.
  const script = async (request) => {
    writeFiles(signals, { finding: "" });
    await pi.waitFor(({ message }) => message?.startsWith?.("The check already fails"));
    return answerReviewer(request);
  };
  const pi = await startSession({ cwd, script });
  const verifyCommand = `until test -f '${signals}/finding'; do sleep 0.1; done; exit 3`;
  writeFiles(pi.agentDir, { "plan/settings.json": JSON.stringify({ verifyCommand }) });
  const { text } = await pi.command("/code-review low --fix");
  expect(text).toMatch(/^Check: `until .*\(verifyCommand\)\.\nThe check already fails.*exited 3.*\n.*\nReview clean/);
});
