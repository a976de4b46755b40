import { finding, testdir, testRepo } from "pi-workbench-tooling/testkit";
import { expect, it, vi } from "vitest";
import { parseReviewArguments } from "../../src/commands/arguments.ts";
import { chooseMode } from "../../src/commands/code-simplify.ts";
import { completeReview } from "../../src/commands/completion.ts";
import { mergeDuplicates } from "../../src/pipeline/merge.ts";
import { outcomeOf } from "../../src/safety/outcomes.ts";
import { chooseEffort } from "../../src/store/preferences.ts";
import { read } from "../helpers.ts";

it("reads arguments in any order", () => {
  const expected = { effort: "xhigh", fix: true, comment: false, share: true, focus: "low", targets: ["my dir", "b"] };
  expect(parseReviewArguments('--share "my dir" xhigh --focus low --fix b')).toMatchObject(expected);
  expect(parseReviewArguments("XHIGH --fix --focus=low --share my\\ dir b")).toMatchObject(expected);
  expect(() => parseReviewArguments("low high")).toThrow("Give one effort");
  expect(() => parseReviewArguments("--sarif --fix")).toThrow("--sarif needs a file");
});

it("completes options, branches and paths, but nothing that is typed in full", async () => {
  const cwd = testRepo({ "src/my cart.js": "", "manual.md": "" });
  const values = async (typed) => (await completeReview(typed, cwd))?.map(({ value }) => value);
  expect(await values("low --co")).toEqual(["low --comment"]);
  expect(await values("ma")).toEqual(["max", "main", "manual.md"]);
  expect(await values("HEAD..ma")).toEqual(["HEAD..main"]);
  expect(await values("main src/m")).toEqual(["main 'src/my cart.js'"]);
  for (const typed of ["low", "src", "main", "--focus ma", '--focus "a ma'])
    expect(await values(typed)).toBeUndefined();
});

it.each([
  [79.9, true, "parallel"],
  [80, true, "single-pass"],
  [null, true, "parallel"],
  [1, false, "single-pass"],
])("at %s%% full, with subagent %s, simplifies in %s mode", (percent, hasSubagent, mode) => {
  expect(chooseMode(percent, hasSubagent).mode).toBe(mode);
});

it("merges one defect told twice, and keeps apart two defects or two places", () => {
  const by = (finder, line, title, rest) =>
    finding({ file: "a.js", line, title, finders: [finder], excerpt: { firstLine: 1, lines: [] }, ...rest });
  const merged = mergeDuplicates([
    by("logic", 10, "Loop reads past the last item", { severity: "medium" }),
    by("errors", 11, "The loop reads past the last array item", { severity: "critical", blocking: false }),
    by("security", 10, "Query is built from user input"),
    by("logic", 30, "Missing await"),
    by("logic", 31, "Missing await"),
  ]);
  expect(merged.map(({ line }) => line)).toEqual([11, 10, 30, 31]);
  expect(merged[0]).toMatchObject({
    severity: "critical",
    blocking: true,
    finders: ["errors", "logic"],
    duplicates: ["Loop reads past the last item"],
  });
});

it.each([
  ["fixed", ["a.js"], ["b.js"], "fixed"],
  ["fixed", ["b.js"], [], "fixed"],
  ["fixed", ["b.js"], ["c.js"], "reverted"],
  ["fixed", [], [], "open"],
  ["skipped", ["a.js"], [], "skipped"],
  ["reverted", ["a.js"], [], "edited"],
  [undefined, ["a.js"], [], "edited"],
  [undefined, [], ["a.js"], "reverted"],
])("takes the claim %s about a.js, with %j kept and %j restored, as %s", (outcome, kept, restored, expected) => {
  expect(outcomeOf({ file: "a.js" }, outcome && { outcome }, { kept, restored }).outcome).toBe(expected);
});

it.each(["{", '{"version":2,"effort":"low"}'])("reports the preferences %s and leaves them alone", async (content) => {
  const directory = testdir({ "pi-review.json": content });
  vi.stubEnv("PI_CODING_AGENT_DIR", directory);
  expect(await chooseEffort("high")).toEqual({ effort: "high", warning: expect.stringContaining("repair or delete") });
  expect(read(directory, "pi-review.json")).toBe(content);
});
