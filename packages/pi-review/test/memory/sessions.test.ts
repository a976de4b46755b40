import { cpSync, globSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  answerReviewer,
  commitFiles,
  createSandbox,
  git,
  reviewerOf,
  submitVerdict,
  testRepo,
  waitUntil,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { BUGGY_CART, buggyRepo, CART, configure, OFF_BY_ONE, read, run, startSession } from "../helpers.ts";

const REVIEW = "/code-review low";
const filesShown = ({ finders }) => finders[0].prompt.match(/(?<=^=== ").*(?=")/gm);

it("follows a branch through a rebase and an edit, and reviews it whole when it must", async () => {
  const padding = "\n".repeat(12);
  const cwd = testRepo({ ".gitignore": "REVIEW.md", "src/cart.js": `// top${padding}${CART}` });
  const rebaseOnto = (text) => {
    git(cwd, "checkout", "main");
    commitFiles(cwd, { "src/cart.js": text });
    git(cwd, "rebase", "main", "feature");
  };
  git(cwd, "checkout", "-b", "feature");
  commitFiles(cwd, {
    "src/cart.js": `// top${padding}${BUGGY_CART}`,
    ".agents/plans/cart.md": "A plan",
    ".pi/plan/settings.json": "{}",
  });
  let answers = {};
  const pi = await startSession({ cwd, script: (request) => answerReviewer(request, answers) });
  const review = (options, given) => {
    answers = given;
    return pi.command(`${REVIEW} ${options}`);
  };
  expect(filesShown(await review("", { findings: [{ ...OFF_BY_ONE, line: 15 }] }))).toEqual(["src/cart.js"]);

  rebaseOnto(`// top\n// more${padding}${CART}`);
  const rebased = await review("");
  expect(rebased.text).toMatch(/1 still open.*as by a rebase.*no finder ran.*src\/cart.js 16:/s);
  expect(rebased.agents).toEqual([0, 1]);

  commitFiles(cwd, { "tax.js": "export const RATE = -1;\n" });
  const edited = await review("", { findings: [{ file: "tax.js", line: 1 }], verdict: "refuted" });
  expect(edited.text).toMatch(/^Review: 1 finding, 1 blocking; 1 new, 1 resolved/);
  expect([filesShown(edited), edited.verifiers.map(({ title }) => title)]).toEqual([["tax.js"], [OFF_BY_ONE.title]]);

  const expectWholeReview = async (options, reason) => {
    const result = await review(options, { verdict: "refuted" });
    expect(result.text).toMatch(new RegExp(`Finders were given the whole change, as .*${reason}`));
    expect(filesShown(result)).toEqual(["src/cart.js", "tax.js"]);
  };
  rebaseOnto(`// top\n// more${padding}${CART.replace("sum;", "sum + 0;")}`);
  await expectWholeReview("", "rebase");
  await expectWholeReview("--full", "a full review was asked for");
  await expectWholeReview("--focus rounding", "the focus");
  writeFiles(cwd, { "REVIEW.md": "No loops." });
  await expectWholeReview("--focus rounding", "rules have changed");

  // The ceiling shows that a higher effort wants finders, without the cost of them.
  configure(pi, { maxAgents: 1 });
  expect((await review("--focus rounding")).text).toContain("no reviewer ran");
  expect((await pi.command("/code-review medium --focus rounding")).text).toContain("needs 4 agents");
});

it("keeps a dismissal through moved lines and rewording, hides nothing else, and lets it lapse", async () => {
  const cwd = buggyRepo();
  const place = { file: "src/cart.js", line: 4 };
  const reworded = { ...place, title: "Fencepost", scenario: "Eleven visits to ten things", fix: "Strict bound" };
  const another = { ...place, title: "A guest has no items", scenario: "Checkout crashes on null", fix: "Default it" };
  let findings = [OFF_BY_ONE];
  const script = (request) => {
    if (reviewerOf(request).title !== reworded.title) return answerReviewer(request, { findings });
    const { tool, args } = submitVerdict("confirmed");
    return { tool, args: { ...args, repeats: OFF_BY_ONE.title } };
  };
  const pi = await startSession({ cwd, script });
  await pi.command(REVIEW);
  await pi.command("/findings dismiss F1 a sentinel");
  expect(await run(REVIEW, { sandbox: pi, mode: "print" })).toMatchObject({
    stdout: expect.stringMatching(/^Review: no findings; 1 dismissed\n/),
    code: 0,
  });

  const moved = BUGGY_CART.replace("  for", "  // Adds up.\n  for");
  writeFiles(cwd, { "src/cart.js": moved });
  findings = [reworded, another];
  const { report, text } = await pi.command(REVIEW);
  expect(text).toMatch(/^Review: 1 finding, 1 blocking; 1 new, 1 dismissed\n/);
  expect(report.findings.map(({ title, line, dismissed }) => [title, line, dismissed?.reason])).toEqual([
    [another.title, 4, undefined],
    [reworded.title, 4, "a sentinel"],
  ]);

  writeFiles(cwd, { "src/cart.js": moved.replace("i++", "++i") });
  findings = [];
  expect((await pi.command(REVIEW)).text).toMatch(/^Review: 2 findings, 2 blocking; 2 still open\n/);
});

it("loses nothing to a second Pi, stays bounded, and keeps repositories and newer formats apart", async () => {
  const findings = [OFF_BY_ONE, { file: "src/cart.js", line: 4, title: "No price" }];
  const sandbox = await createSandbox({
    cwd: buggyRepo(),
    script: async (request) => {
      await waitUntil(() => sandbox.requests.length === 2);
      return answerReviewer(request, { findings });
    },
  });
  const [first, second] = await Promise.all([startSession({ sandbox }), startSession({ sandbox })]);
  const reviews = await Promise.all([first.command(REVIEW), second.command(REVIEW)]);
  await Promise.all([first.command("/findings dismiss F1"), second.command("/findings dismiss F2")]);
  expect((await first.command("/findings history")).text.match(/no findings; 2 dismissed/g)).toHaveLength(2);
  await Promise.all([first.command("/findings reopen F2"), second.command("/findings reopen F1")]);

  const [record] = globSync(join(sandbox.agentDir, "pi-review-memory/*/reviews/*"));
  const folder = dirname(record);
  expect(JSON.parse(read(record, "review.json")).version).toBe(1);
  for (let age = 10; age < 40; age++) cpSync(record, join(folder, `10000000000${age}-old`), { recursive: true });
  writeFiles(folder, { "1000000000040-newer/review.json": '{"version":2}' });
  const { report, text, code } = await run(REVIEW, { sandbox });
  expect([report.findings, code, sandbox.requests.length]).toEqual([reviews[0].report.findings, 1, 2]);
  expect(text).toMatch(/-newer.review.json is left out of the memory.*newer release/);
  expect([readdirSync(folder).length, read(folder, "1000000000040-newer/review.json")]).toEqual([20, '{"version":2}']);

  const elsewhere = await run("/findings", { sandbox: { ...sandbox, cwd: buggyRepo() } });
  expect(elsewhere.text).toContain("no review yet");
});
