import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { captureTree } from "pi-workbench-core/git";
import { commitFiles, git, testdir, testRepo } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { newRecord } from "../../src/store/memory.ts";
import { BUGGY_CART, buggyRepo, CART, OFF_BY_ONE } from "../helpers.ts";
import { reviewer } from "./remembering.ts";

const finds = [OFF_BY_ONE];
const added = ({ shared }) => shared.match(/^ *\d+ \+.*/gm).map((line) => line.replace(/^ *\d+ \+/, ""));

it("calls no model for an unchanged tree, unless more is asked of it", async () => {
  const review = reviewer(buggyRepo({ ".gitignore": "REVIEW.md" }));
  const first = await review({ finds, effort: "medium" });
  review.write({
    ".agents/plans/a.md": "plan",
    "docs/2026-01-02T03-04-05-plan.md": "plan",
    "src/.pi/review/settings.json": "{}",
  });
  const again = await review();
  expect([again.calls, again.code, again.report.findings, again.report.cost.tokens]).toEqual([
    [0, 0],
    1,
    first.report.findings,
    0,
  ]);
  expect(again.report.coverage.files).toEqual(["src/cart.js"]);

  expect((await review({ effort: "high" })).calls).toEqual([8, 2]);
  expect((await review({ isFull: true })).calls).toEqual([1, 1]);
  const focused = await review({ focus: "rounding" });
  expect(focused.finders[0].prompt).toContain("<focus>\nrounding");
  review.write({ "REVIEW.md": "No loops." });
  expect((await review({ focus: "rounding" })).report.memory).toMatch(/whole change.*rules have changed/);
});

it("adds only the votes that a remembered review lacks, or that an objection calls for", async () => {
  const review = reviewer(buggyRepo());
  await review({ finds });
  expect((await review({ mustVerify: true })).calls).toEqual([0, 1]);
  expect((await review({ mustVerify: true })).calls).toEqual([0, 0]);
  const objected = await review({ objection: "F1 is meant: the last item is a sentinel.", votes: "refuted" });
  expect([objected.calls, objected.headline]).toEqual([[0, 1], "Review clean: no findings"]);
  expect(objected.verifiers[0].prompt).toMatch(/loop reads past.*<implementer_says>\nF1 is meant/s);
});

it("shows finders only the latest edits, and marks each finding new, still open or resolved", async () => {
  const review = reviewer(buggyRepo());
  review.write({ "old é.js": "\uFEFFone\r\ntwo\r\n", "gone.js": "soon\n" });
  await review({ finds: [OFF_BY_ONE, { file: "old é.js", line: 2, title: "Two" }] });
  review.write({ "src/cart.js": `// cart\n${BUGGY_CART}`, "old é.js": "\uFEFFone\r\n2\r\n" });
  const second = await review({
    finds: [{ file: "src/cart.js", line: 1, title: "Comment" }],
    votes: ({ prompt }) => (prompt.includes('"Two"') ? "refuted" : "confirmed"),
  });
  expect(added(second.finders[0])).toEqual(["2", "// cart"]);
  expect(second.report.findings.map(({ line, history }) => [line, history])).toEqual([
    [1, "new"],
    [4, "still-open"],
    [2, "resolved"],
  ]);
  expect(second.headline).toBe("Review: 2 findings, 2 blocking; 1 new, 1 still open, 1 resolved");
  expect(second.report.coverage.files).toHaveLength(3);

  review.write({ "src/cart.js": CART });
  const third = await review();
  expect([third.headline, third.calls, third.code]).toEqual(["Review clean: no findings; 2 resolved", [1, 0], 0]);
});

it("asks again for a vote that failed, and for nothing else", async () => {
  const review = reviewer(buggyRepo());
  await review({ effort: "medium", finds, votes: "failed" });
  const { calls, report } = await review({ effort: "medium" });
  expect([calls, report.findings[0].verdict]).toEqual([[0, 1], "confirmed"]);
  expect((await review({ effort: "medium" })).calls).toEqual([0, 0]);
});

it("does not call a finding resolved for the very edit that it is about", async () => {
  const cwd = buggyRepo();
  const review = reviewer(cwd);
  review.write({ "helper.js": "export {};\n", "user.js": "one\n" });
  await review();
  review.write({ "src/cart.js": CART });
  rmSync(join(cwd, "helper.js"));
  const putBack = { ...OFF_BY_ONE, title: "user.js needs the edit that was taken back" };
  await review({ finds: [putBack, { file: "helper.js", line: 1, title: "user.js imports it" }] });
  review.write({ "user.js": "two\n" });
  expect(await review()).toMatchObject({ calls: [1, 2], headline: "Review: 2 findings, 2 blocking; 2 still open" });
});

it("keeps a finding blocking when a finder repeats it more mildly", async () => {
  const review = reviewer(buggyRepo());
  await review({ finds });
  expect((await review({ isFull: true, finds: [{ ...OFF_BY_ONE, blocking: false }] })).code).toBe(1);
});

it("counts the findings that another base leaves out, and has them again on its own", async () => {
  const cwd = testRepo({ "src/cart.js": CART });
  const review = reviewer(cwd);
  git(cwd, "checkout", "-b", "feature");
  commitFiles(cwd, { "src/cart.js": BUGGY_CART });
  await review({ finds });
  review.write({ "other.js": "new\n" });
  expect((await review({ targets: ["HEAD"] })).headline).toBe("Review: no findings; 1 no longer in scope");
  expect((await review()).headline).toBe("Review: 1 finding, 1 blocking; 1 still open");
});

it("runs an earlier reproduction again, and resolves nothing while it still fails", async () => {
  const review = reviewer(buggyRepo());
  const test = { files: [], command: "check" };
  const proving = (status) => ({ status: "ready", runTrials: async () => ({ status, reason: status, test }) });
  const attempting = (verdict) => (job) => job.parentTools[0].execute(test).then(() => verdict);
  await review({ finds, prover: proving("reproduced"), votes: attempting("confirmed") });
  const after = (text, wishes) => {
    review.write({ "other.js": text });
    return review(wishes).then(({ headline }) => headline);
  };
  expect(await after("1\n", {})).toBe("Review: 1 finding, 1 blocking, 1 reproduced earlier; 1 still open");
  expect(await after("2\n", { prover: proving("reproduced"), votes: "refuted" })).toBe(
    "Review: 1 finding, 1 blocking, 1 reproduced; 1 still open",
  );
  expect(await after("3\n", { prover: proving("not-reproduced"), votes: "refuted" })).toBe(
    "Review clean: no findings; 1 resolved",
  );
  expect(await after("4\n", { finds, prover: proving("reproduced"), votes: attempting("refuted") })).toBe(
    "Review: no findings; 1 refuted although reproduced",
  );
});

it("gives a few edited lines fewer finders, with every angle", async () => {
  const review = reviewer(buggyRepo());
  await review({ effort: "high" });
  const finders = [];
  for (const lines of [40, 41]) {
    review.write({ [`${lines}.js`]: "new\n".repeat(lines) });
    finders.push((await review({ effort: "high" })).report.coverage.finders.map(({ angles }) => angles));
  }
  expect(finders.map((angles) => [angles.length, angles.flat().length])).toEqual([
    [4, 8],
    [8, 8],
  ]);
});

it("follows a rebase, and says so when it cannot", async () => {
  const padding = "\n".repeat(12);
  const cwd = testRepo({ "src/cart.js": `// top${padding}${CART}` });
  const review = reviewer(cwd);
  const rebaseOnto = (text) => {
    git(cwd, "checkout", "main");
    commitFiles(cwd, { "src/cart.js": text });
    git(cwd, "rebase", "main", "feature");
  };
  git(cwd, "checkout", "-b", "feature");
  commitFiles(cwd, { "src/cart.js": `// top${padding}${BUGGY_CART}` });
  await review({ finds: [{ ...OFF_BY_ONE, line: 15 }] });

  rebaseOnto(`// top\n// more${padding}${CART}`);
  const rebased = await review();
  expect(rebased).toMatchObject({
    calls: [0, 1],
    code: 1,
    report: { findings: [{ line: 16, history: "still-open" }] },
  });
  rebaseOnto(`// top\n// more${padding}${CART.replace("sum;", "sum + 0;")}`);
  const apart = await review();
  expect([apart.calls, apart.code, apart.report.memory]).toEqual([
    [1, 1],
    1,
    expect.stringMatching(/whole change.*rebase/),
  ]);
});

it("follows on from a baseline that holds uncommitted work", async () => {
  const cwd = buggyRepo();
  const review = reviewer(cwd);
  const baseline = await captureTree(cwd, testdir());
  review.write({ "new.js": "one\n" });
  await review({ baseline });
  review.write({ "src/cart.js": `${BUGGY_CART}// two\n` });
  expect(added((await review({ baseline })).finders[0])).toEqual(["// two"]);
});

it("keeps branches and targets apart", async () => {
  const cwd = buggyRepo();
  const review = reviewer(cwd);
  review.write({ "other.js": "new\n" });
  await review({ finds, targets: ["src"] });
  expect(added((await review()).finders[0])).toContain("new");
  git(cwd, "checkout", "-b", "other");
  expect((await review({ targets: ["src"] })).calls).toEqual([1, 0]);
});

describe("an incomplete review", () => {
  const failing = (how) => (job) => (job.label === "safeguards" ? how : finds);

  it.each([["failed"], [[{ ...OFF_BY_ONE, line: 80 }]]])("is taken up where it stopped, after %j", async (how) => {
    const review = reviewer(buggyRepo());
    expect((await review({ effort: "medium", finds: failing(how) })).code).toBe(2);
    const next = await review({ effort: "medium" });
    expect([next.finders.map(({ label }) => label), next.calls[1], next.code]).toEqual([["safeguards"], 0, 1]);
  });

  it("keeps the verdicts that it had when it was cancelled", async () => {
    const review = reviewer(buggyRepo());
    const both = [OFF_BY_ONE, { ...OFF_BY_ONE, line: 4, title: "No price" }];
    const votes = ({ prompt }) =>
      prompt.includes("No price") ? new Promise((done) => setImmediate(done, "cancel")) : "confirmed";
    const stopped = await review({ mustVerify: true, finds: both, votes });
    expect([stopped.code, stopped.report.findings[1].verdict]).toEqual([2, "unverified"]);
    const next = await review({ mustVerify: true });
    expect([next.calls[0], next.report.findings.map(({ verdict }) => verdict)]).toEqual([
      0,
      ["confirmed", "confirmed"],
    ]);
  });

  it("hands on what it had found, past an edit and past an earlier clean review", async () => {
    const review = reviewer(buggyRepo());
    await review();
    await review({ effort: "medium", finds: failing("failed") });
    expect(await review()).toMatchObject({ code: 1, calls: [0, 0], headline: expect.stringContaining("1 still open") });

    const edited = reviewer(buggyRepo());
    await edited({ effort: "medium", finds: failing("failed") });
    edited.write({ "src/cart.js": `\n${BUGGY_CART}` });
    await edited({ effort: "medium", finds: () => "failed" });
    edited.write({ "src/cart.js": `\n\n${BUGGY_CART}` });
    const { report } = await edited({ effort: "medium" });
    expect(report.findings).toMatchObject([{ line: 5, history: "still-open", verdict: "confirmed" }]);
  });

  it("is no basis for a changed tree", async () => {
    const review = reviewer(buggyRepo());
    await review({ effort: "medium", finds: failing("failed") });
    review.write({ "other.js": "new\n" });
    const { finders } = await review({ effort: "medium" });
    expect(finders.map((job) => added(job).length)).toEqual([2, 2, 2, 2]);
  });
});

describe("a dismissal", () => {
  const told = {
    ...OFF_BY_ONE,
    scenario: "For any cart the last pass reads undefined, and total throws a TypeError.",
    fix: "Stop the loop one step earlier.",
  };
  const reworded = {
    file: "src/cart.js",
    title: "Off-by-one: reading beyond the end of the array",
    scenario: "On its last pass the loop gets undefined and a TypeError is thrown for every cart.",
    fix: "Use < in the loop's condition.",
  };
  const another = {
    file: "src/cart.js",
    title: "A guest has no items",
    scenario: "For a guest, items is null, so reading items.length crashes the checkout page.",
    fix: "Default items to an empty list.",
  };

  it("outlasts moved lines, a move of the file and rewording, hides nothing else, and lapses with its code", async () => {
    const cwd = buggyRepo();
    const review = reviewer(cwd);
    await (await review({ finds: [told] })).dismiss("F1");
    expect(await review()).toMatchObject({ code: 0, calls: [0, 0], headline: "Review: no findings; 1 dismissed" });

    const moved = BUGGY_CART.replace("  for", "  // Adds up.\n  for");
    review.write({ "src/cart.js": moved });
    const second = await review({ finds: [reworded, another].map((each) => ({ ...each, line: 4 })) });
    expect(second.finders[0].prompt).toContain(`<dismissed>\nsrc/cart.js:4 ${told.title}`);
    expect(second.report.findings.map(({ title, dismissed }) => [title, dismissed])).toEqual([
      [another.title, undefined],
      [reworded.title, { reason: "known" }],
    ]);

    renameSync(join(cwd, "src/cart.js"), join(cwd, "src/basket.js"));
    expect((await review()).headline).toMatch(/1 still open, 1 dismissed$/);
    review.write({ "src/basket.js": moved.replace("i++", "++i") });
    expect((await review()).headline).toBe("Review: 2 findings, 2 blocking; 2 still open");
  });

  it("takes a verifier's word over shared words, either way", async () => {
    const review = reviewer(buggyRepo());
    await (await review({ finds: [told] })).dismiss("F1");
    const alike = { ...told, title: "A null item throws" };
    const unlike = { ...OFF_BY_ONE, title: "Fencepost", scenario: "Eleven visits to ten things", fix: "Strict bound" };
    const votes = ({ prompt }) => ({
      verdict: "confirmed",
      repeats: prompt.includes("Fencepost") ? told.title : "none",
    });
    const { report, calls } = await review({ isFull: true, finds: [alike, unlike], votes });
    expect([calls, report.findings.map(({ title, dismissed }) => [title, Boolean(dismissed)])]).toEqual([
      [1, 2],
      [
        [alike.title, false],
        [unlike.title, true],
      ],
    ]);
  });

  it("hides no finding by shared words when its verifier fails", async () => {
    const review = reviewer(buggyRepo());
    await (await review({ finds: [told] })).dismiss("F1");
    const { code } = await review({ isFull: true, finds: [{ ...told, title: "A null item throws" }], votes: "failed" });
    expect(code).toBe(1);
  });

  it("leaves the same defect on an identical line", async () => {
    const review = reviewer(testRepo());
    review.write({ "src/cart.js": BUGGY_CART + BUGGY_CART });
    await (await review({ finds: [told, { ...told, line: 10 }] })).dismiss("F2");
    review.write({ "src/cart.js": `\n${BUGGY_CART}${BUGGY_CART}` });
    const { report } = await review();
    expect(report.findings.map(({ line, dismissed }) => [line, Boolean(dismissed)])).toEqual([
      [4, false],
      [11, true],
    ]);
  });
});

it("verifies the gravest findings up to maxAgents, names the rest, and stops before too many finders", async () => {
  const review = reviewer(buggyRepo(), { maxAgents: 3 });
  const graded = ["low", "critical", "medium"].map((severity, index) => ({
    file: "src/cart.js",
    line: 3,
    severity,
    title: `Fault${index}`,
    scenario: severity,
    fix: `fix${index}`,
  }));
  const { report, calls } = await review({ mustVerify: true, finds: graded });
  expect([
    calls,
    report.findings.map(({ severity, verdict, isPastCeiling }) => [severity, verdict, isPastCeiling]),
  ]).toEqual([
    [1, 2],
    [
      ["critical", "confirmed", undefined],
      ["medium", "confirmed", undefined],
      ["low", "unverified", true],
    ],
  ]);
  await expect(review({ effort: "medium" })).rejects.toThrow(/needs 4 agents.*about [\d,]+ tokens.*maxAgents is 3/);
  writeFileSync(join(review.agentDir, "review/settings.json"), "{}");
  expect((await review({ mustVerify: true })).calls).toEqual([0, 1]);
});

it("only warns past sixty agents when nothing is set", async () => {
  const review = reviewer(testRepo());
  review.write({ "data.js": `${"x".repeat(999)}\n`.repeat(450) });
  const { warnings, calls } = await review({ effort: "high" });
  expect([calls, warnings]).toEqual([[64, 0], [expect.stringMatching(/needs 64 agents.*set maxAgents/)]]);
});

it("stays bounded, loses nothing to a second writer, and passes over what it cannot read", async () => {
  const review = reviewer(buggyRepo());
  const { memory, report, dismiss } = await review({ finds });
  await Promise.all([
    dismiss("F1"),
    dismiss("F1"),
    ...Array.from({ length: 25 }, () => memory.save(newRecord(report))),
  ]);
  expect([memory.records().length, memory.dismissals().length]).toEqual([20, 2]);

  const [first, second] = memory.records();
  writeFileSync(memory.pathOf(first.id, "review.json"), "{");
  writeFileSync(memory.pathOf(second.id, "review.json"), '{"version":2}');
  const { warnings } = await review();
  expect(warnings).toEqual([expect.stringContaining("not valid JSON"), expect.stringContaining("newer release")]);
  expect(readdirSync(memory.pathOf(second.id, ""))).toEqual(["review.json"]);
});
