import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  answerReviewer,
  commitFiles,
  git,
  messageText,
  needs,
  reviewerOf,
  testdir,
  testRepo,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { read, startSession, toolsOf, turnOf } from "../helpers.ts";
import { mockGitHub } from "../mock-github.ts";

const PROVE = "/code-review low --prove";
const SOURCE = "packages/tax/index.js";

function pathWithoutSandbox() {
  const bin = testdir({ bwrap: "#!/bin/sh\necho 'bwrap: Unknown option --overlay-src' >&2\nexit 1\n" });
  chmodSync(join(bin, "bwrap"), 0o755);
  return `${bin}:${process.env.PATH}`;
}

it(
  "runs tests in a plain copy only by consent, on its own sources, and never for a pull request",
  needs("gh"),
  async () => {
    const cwd = testRepo({ ".gitignore": "node_modules\n", [SOURCE]: "exports.rate = 1;\n" });
    git(cwd, "checkout", "-b", "feature");
    commitFiles(cwd, { [SOURCE]: "exports.rate = 2;\n" });
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(join(cwd, "packages/tax"), join(cwd, "node_modules/tax"));
    const gh = await mockGitHub(cwd);
    const real = {
      files: [{ path: "rate.js", content: 'require("assert").equal(require("tax").rate, 1, "WRONG" + " RATE");' }],
      command: "touch litter && node rate.js",
      fix: [{ path: SOURCE, oldText: "2", newText: "1" }],
    };
    const flaky = { files: [], command: `! mkdir '${testdir()}/once'` };
    const attempts = [flaky, real].map((args) => ({ tool: "run_reproduction", args }));
    const findings = [{ file: SOURCE, line: 1 }];
    const edits = [
      { tool: "write", args: { path: SOURCE, content: "exports.rate = 3;\n" } },
      { tool: "review_report", args: { level: "low", findings: [], outcomes: [{ id: "F1", outcome: "fixed" }] } },
    ];
    const script = (request) => {
      if (!reviewerOf(request)) return edits.shift();
      const mayRun = reviewerOf(request).role === "verifier" && toolsOf(request).includes("run_reproduction");
      return (mayRun && attempts[turnOf(request)]) || answerReviewer(request, { findings });
    };
    const questions = [];
    const onUi = ({ title, message }) => ({ confirmed: questions.push(`${title} ${message}`) > 1 });
    const pi = await startSession({ cwd, env: { ...gh.env, PATH: pathWithoutSandbox() }, script, onUi });

    const declined = await pi.command(PROVE);
    expect(questions).toEqual([expect.stringMatching(/plain copy.*Install bubblewrap.*it is no sandbox/s)]);
    expect(declined.report.findings[0].proof.status).toBe("not-run");

    const { report, requests } = await pi.command(`${PROVE} --comment`);
    expect(messageText(requests[1].messages.at(-1))).toMatch(/^not-reproduced: the test did not fail a second time/);
    expect(report.findings[0].proof.reason).toMatch(/twice, and passes on the base and with the fix$/);
    expect([read(cwd, SOURCE), git(cwd, "status", "--short")]).toEqual(["exports.rate = 2;\n", ""]);
    expect(gh.reviews[0].comments[0].body).toMatch(
      /rate.js.*require\("tax"\).*WRONG RATE.*suggestion\nexports.rate = 1;/s,
    );

    const pull = await pi.command(`${PROVE} 7`);
    expect(pull.report.findings[0].proof).toEqual({
      status: "not-run",
      reason: expect.stringContaining("A plain copy never stands in for code that may be someone else's."),
    });

    const fixed = await pi.command(`${PROVE} --fix`);
    expect(fixed.report.findings).toMatchObject([{ outcome: "edited", note: expect.stringContaining("still fails") }]);
    expect(questions).toHaveLength(2);
  },
);
