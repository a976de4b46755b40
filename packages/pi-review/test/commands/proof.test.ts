import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  answerReviewer,
  git,
  messageText,
  needs,
  reviewerOf,
  submitVerdict,
  testdir,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import {
  BUGGY_CART,
  buggyRepo,
  CART,
  configure,
  OFF_BY_ONE,
  read,
  run,
  startSession,
  toolsOf,
  turnOf,
} from "../helpers.ts";

const testOf = (assertion, path = "cart.test.mjs") => ({
  files: [
    { path, content: `import assert from "node:assert";\nimport { total } from "./src/cart.js";\n${assertion}\n` },
  ],
  command: `touch litter && node ${path}`,
});
const attempt = (args) => ({ tool: "run_reproduction", args });
const REAL = testOf("assert.equal(total([{ price: 2 }]), 2);");
const IMAGINED = {
  file: "src/cart.js",
  line: 3,
  title: "Imagined overflow",
  scenario: "Huge",
  fix: "Cap",
  severity: "critical",
};
const claimFixed = {
  tool: "review_report",
  args: { level: "low", findings: [], outcomes: [{ id: "F1", outcome: "fixed" }] },
};
const write = (content) => ({ tool: "write", args: { path: "src/cart.js", content } });

describe("--prove", needs("bwrap"), () => {
  it("lets exit statuses decide, leaves the repository alone, and holds a fix to its test", async () => {
    const cwd = buggyRepo({ "package.json": '{"type":"module","scripts":{"test":"true"}}' });
    const state = () => [
      readFileSync(join(cwd, ".git/index")),
      git(cwd, "for-each-ref"),
      read(cwd, "src/cart.js"),
      existsSync(join(cwd, "litter")),
    ];
    const before = state();
    const later = [];
    const attempts = {
      [OFF_BY_ONE.title]: [
        attempt({ ...REAL, files: [{ path: "../out.js", content: "" }] }),
        attempt({ ...REAL, fix: [] }),
        submitVerdict("plausible"),
      ],
      [IMAGINED.title]: [
        ...Array(5).fill(attempt({ files: [], command: "exit 1" })),
        submitVerdict("confirmed", "Reproduced!"),
      ],
    };
    const edits = [write(`${BUGGY_CART}// fixed\n`), claimFixed, "Done.", write(CART), claimFixed];
    const prompts = ["/code-review low --prove --share", "/findings fix F1", "/findings fix F1", "/findings keep"];
    const { published, requests, outputs } = await run(prompts, {
      cwd,
      script: (request) => {
        const reviewer = reviewerOf(request);
        if (reviewer?.role === "verifier") return attempts[reviewer.title][turnOf(request)];
        if (!reviewer) later.push(state());
        return answerReviewer(request, { findings: [IMAGINED, OFF_BY_ONE] }) ?? edits.shift();
      },
    });
    const [review, failedFix, fix] = published;
    expect(later[0]).toEqual(before);
    expect(review.report.findings).toMatchObject([
      {
        title: OFF_BY_ONE.title,
        verdict: "plausible",
        proof: { status: "reproduced", test: REAL, runs: { length: 3 } },
      },
      { title: IMAGINED.title, verdict: "confirmed", proof: { status: "not-reproduced" } },
    ]);
    expect(toolsOf(requests[0])).not.toContain("run_reproduction");
    expect(requests.map(({ messages }) => messageText(messages.at(-1)))).toContain(
      "All 4 attempts are used. Call submit_verdict.",
    );
    for (const shown of [outputs[0].text, readFileSync(review.pagePath, "utf8")]) {
      expect(shown).toMatch(/1 reproduced.*cart.test.mjs.*price.*TypeError/s);
    }
    expect(failedFix.report.findings[0]).toMatchObject({
      outcome: "edited",
      note: expect.stringContaining("still fails"),
    });
    expect(fix.report.findings[0]).toMatchObject({ outcome: "fixed", note: "Its reproduction now passes." });
    expect([read(cwd, "cart.test.mjs"), existsSync(join(cwd, "litter"))]).toEqual([REAL.files[0].content, false]);
  });

  it("proves nothing by a test that passes, cannot start or times out, nor by no test", async () => {
    const onChange = (command) => attempt({ files: [], command: `if grep -q '<=' src/cart.js; then ${command}; fi` });
    const attempts = {
      [OFF_BY_ONE.title]: [onChange("true"), onChange("no-such-runner")],
      [IMAGINED.title]: [onChange("sleep 600")],
    };
    let findings = [OFF_BY_ONE, { file: "src/cart.js", line: 4, title: "Untried" }];
    const script = (request) =>
      attempts[reviewerOf(request).title]?.[turnOf(request)] ?? answerReviewer(request, { findings });
    const pi = await startSession({ cwd: buggyRepo(), script });
    const { report, requests } = await pi.command("/code-review low --prove");
    expect(report.findings).toMatchObject([
      { verdict: "confirmed", proof: { status: "not-reproduced", reason: expect.stringContaining("could not start") } },
      { verdict: "confirmed", proof: { status: "not-run", reason: "the verifier made no attempt" } },
    ]);
    expect(requests.map(({ messages }) => messageText(messages.at(-1)))).toContainEqual(
      expect.stringMatching(/^not-reproduced: the test passes on the change/),
    );

    await pi.command("/findings dismiss F1 F2");
    configure(pi, { verifyTimeoutSeconds: 1 });
    findings = [IMAGINED];
    const slow = await pi.command("/code-review low --prove --full");
    expect(slow.report.findings[0].proof).toMatchObject({
      status: "not-reproduced",
      reason: expect.stringContaining("timed out"),
    });
  });
});

it("says why nothing was run where there is no sandbox, and still takes a vote", async () => {
  const bin = testdir();
  writeFiles(bin, { bwrap: "#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2\nexit 1\n" });
  chmodSync(join(bin, "bwrap"), 0o755);
  const { report, text, requests, code } = await run("/code-review low --prove", {
    cwd: buggyRepo(),
    env: { PATH: `${bin}:${process.env.PATH}` },
    script: (request) => answerReviewer(request, { findings: [OFF_BY_ONE] }),
  });
  expect(text).toMatch(/^Findings will not be run.*bubblewrap/);
  expect(report.findings).toMatchObject([
    { verdict: "confirmed", proof: { status: "not-run", reason: expect.stringContaining("bubblewrap") } },
  ]);
  expect([toolsOf(requests.at(-1)).includes("run_reproduction"), code]).toEqual([false, 1]);
});
