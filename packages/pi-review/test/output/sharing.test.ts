import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { answerReviewer, commitFiles, git, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { inert } from "../../src/output/markdown.ts";
import { BUGGY_CART, buggyRepo, CART, OFF_BY_ONE, run, standInGh } from "../helpers.ts";

const reviewing = (findings) => (request) => answerReviewer(request, { findings });

it("--comment posts one review, inline where the pull request shows the line, and never twice", async () => {
  const cwd = testRepo({ "src/cart.js": CART, "other.js": "untouched\n" });
  git(cwd, "checkout", "-b", "feature");
  commitFiles(cwd, { "src/cart.js": BUGGY_CART });
  writeFiles(cwd, { "unpushed.js": "local\n" });
  const gh = standInGh({ baseRefOid: git(cwd, "rev-parse", "main"), headRefOid: git(cwd, "rev-parse", "HEAD") });
  const options = { cwd, env: { PATH: gh.PATH } };
  const elsewhere = [
    { file: "other.js", line: 1, title: "Old fault" },
    { file: "unpushed.js", line: 1, title: "Local fault" },
  ];

  const told = { ...OFF_BY_ONE, scenario: "For any cart the last pass reads undefined, and total throws a TypeError." };
  const first = await run("/code-review low --comment", { ...options, script: reviewing([told, ...elsewhere]) });
  expect(first.text).toContain("1 inline comment, 2 in its body");
  expect(gh.reviews()).toMatchObject([
    {
      event: "COMMENT",
      commit_id: git(cwd, "rev-parse", "HEAD"),
      body: expect.stringMatching(/Local fault.*Old fault/s),
      comments: [{ path: "src/cart.js", line: 3, side: "RIGHT", body: expect.stringContaining(OFF_BY_ONE.title) }],
    },
  ]);

  const reworded = [
    { ...OFF_BY_ONE, title: "Off by one", scenario: "total throws a TypeError, as the last item is undefined." },
    elsewhere[0],
  ];
  const second = await run("/code-review 7 low --comment", { ...options, script: reviewing(reworded) });
  expect(second.text).toMatch(/nothing new to post.*2 had been posted before/);
  expect(gh.reviews()).toHaveLength(1);

  const another = { ...OFF_BY_ONE, title: "A null cart has no length", scenario: "Guests have no cart yet." };
  const third = await run("/code-review low --comment", { ...options, script: reviewing([another, told]) });
  expect(third.text).toMatch(/1 inline comment.*1 had been posted before \(F\d\)/);
  expect(gh.reviews()[1].comments).toMatchObject([{ line: 3, body: expect.stringContaining(another.title) }]);
});

it.each(["no pull requests found", "gh, was not found"])("--comment prints the comments after: %s", async (cause) => {
  const onlyGit = testdir();
  symlinkSync(execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim(), join(onlyGit, "git"));
  const PATH = cause.startsWith("gh") ? onlyGit : standInGh().PATH;
  const { stdout } = await run("/code-review low --comment", {
    cwd: buggyRepo(),
    env: { PATH },
    mode: "print",
    script: reviewing([OFF_BY_ONE]),
  });
  expect(stdout).toMatch(new RegExp(`Nothing was posted.*${cause}.*\\*\\*${OFF_BY_ONE.title}`, "s"));
});

it("keeps a model's words from acting on GitHub", () => {
  expect(inert("@team <img> ![x](y) `a < @b`")).toBe("@\u200bteam \\<img\\> !\\[x\\](y) `a < @b`");
});

it("--share writes one page with the code, and nothing in it or the terminal is live", async () => {
  const markup = '</pre><script>alert("x")</script>\x1b[2J';
  const cwd = testRepo();
  writeFiles(cwd, { "<b>.js": `// ${markup}\n` });
  const claim = { file: "<b>.js", line: 1, title: markup, scenario: markup, acceptance: [markup] };
  const { stdout } = await run("/code-review low --share", { cwd, mode: "print", script: reviewing([claim]) });
  const page = readFileSync(/^Page: (.*)$/m.exec(stdout)[1], "utf8");
  expect(page).toContain("// &#60;/pre&#62;&#60;script&#62;");
  expect(page).toContain("prefers-color-scheme: dark");
  expect(page).not.toMatch(/<script|<b>|https?:|src=|href=/);
  expect(page + stdout).not.toContain("\x1b");
});
