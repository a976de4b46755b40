import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { answerReviewer, git, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { inert } from "../../src/output/markdown.ts";
import { run } from "../helpers.ts";

const reviewing = (findings) => (request) => answerReviewer(request, { findings });

it("keeps a model's words from acting on GitHub", () => {
  expect(inert("@team <img> ![x](y) `a < @b`")).toBe("@\u200bteam \\<img\\> !\\[x\\](y) `a < @b`");
});

it("--share writes one page with the code, and nothing in it or the terminal is live", async () => {
  const markup = '</pre><script>alert("x")</script>\x1b[2J';
  const cwd = testRepo();
  writeFiles(cwd, { "<b>.js": `// ${markup}\n` });
  const claim = { file: "<b>.js", line: 1, title: markup, scenario: markup, acceptance: [markup] };
  const scenario = "**Bold** `code` ![picture](#picture)";
  const mild = { file: "<b>.js", line: 1, title: "Mild", severity: "low", scenario, fix: "Leave it" };
  const { stdout } = await run("/code-review low --share", { cwd, mode: "print", script: reviewing([claim, mild]) });
  const page = readFileSync(/^Page: (.*)$/m.exec(stdout)[1], "utf8");
  expect(page).toContain("// &lt;/pre&gt;&lt;script&gt;");
  expect(page).toContain("prefers-color-scheme: dark");
  expect(page).not.toMatch(/<script|<b>|https?:|src=|href="[^#]/);
  expect(page).toMatch(new RegExp(`<header>.*${basename(cwd)}.*${git(cwd, "rev-parse", "HEAD")}.*</header>`, "s"));
  expect(page).toMatch(/<nav.*"label high".*href="#F1".*"label low".*href="#F2".*<\/nav>/s);
  expect(page).toMatch(/id="F2" class="low".*<strong>Bold<\/strong> <code>code<\/code>.*row added.*hljs-comment/s);
  expect(page + stdout).not.toContain("\x1b");
});
