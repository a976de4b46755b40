import { createEventBus } from "@earendil-works/pi-coding-agent";
import { testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { beforeAll, expect, it } from "vitest";
import { statusOf } from "../../src/findings/report.ts";
import { review } from "../../src/pipeline/review.ts";
import { scopeOfTarget } from "../../src/scope/scope.ts";
import { fakeAgents } from "../fake-agents.ts";
import { buggyRepo, OFF_BY_ONE } from "../helpers.ts";

const signal = new AbortController().signal;
const scopeOf = (cwd) => scopeOfTarget([], { cwd, scratch: testdir(), signal });
const cart = {};
beforeAll(async () => Object.assign(cart, await scopeOf(buggyRepo({ "REVIEW.md": Buffer.from("caf\xe9", "latin1") }))));

/** `finds` is by finder; `votes` go in turn. */
async function reviewed(options, { finds = {}, votes = [], scope = cart, sharesPrefix = true } = {}) {
  const agents = fakeAgents(scope.root, {
    sharesPrefix,
    finds: ({ label }) => finds[label] ?? finds.all ?? [],
    votes: () => votes.shift() ?? "confirmed",
  });
  const { jobs } = agents;
  const draft = await review(createEventBus(), agents, scope, options);
  const { true: finders = [], false: verifiers = [] } = Object.groupBy(jobs, ({ isFinder }) => isFinder);
  return { ...draft, status: statusOf(draft), jobs, finders, verifiers };
}

it.each([
  [{ effort: "low" }, 1, 0, undefined],
  [{ effort: "low", mustVerify: true }, 1, 1, undefined],
  [{ effort: "medium" }, 4, 1, undefined],
  [{ effort: "high" }, 8, 2, undefined],
  [{ effort: "xhigh" }, 9, 2, undefined],
  [{ effort: "max" }, 9, 2, "high"],
])("%j sends %i finders and %i verifiers, who all begin alike", async (options, finders, verifiers, thinking) => {
  const result = await reviewed(options, { finds: { all: [OFF_BY_ONE] } });
  expect([result.finders.length, result.verifiers.length, result.findings.length]).toEqual([finders, verifiers, 1]);
  expect(result.coverage.finders.flatMap(({ angles }) => angles)).toHaveLength(8);
  const starts = result.jobs.map((job) => JSON.stringify([job.shared, job.tools, job.otherAnswerTools, job.thinking]));
  expect([new Set(starts).size, result.jobs[0].thinking]).toEqual([1, thinking]);
});

it("offers each reviewer only its own answer tool where nothing is cached", async () => {
  const { jobs } = await reviewed({ effort: "medium" }, { finds: { all: [OFF_BY_ONE] }, sharesPrefix: false });
  expect(jobs.flatMap(({ otherAnswerTools }) => otherAnswerTools)).toEqual([]);
});

it("tells the second hunt what was found, and keeps what it adds", async () => {
  const missed = { ...OFF_BY_ONE, title: "Nothing guards an empty cart" };
  const { finders, findings } = await reviewed(
    { effort: "xhigh" },
    { finds: { logic: [OFF_BY_ONE], "second hunt": [missed] } },
  );
  expect(finders.at(-1).prompt).toContain(`src/cart.js:3 ${OFF_BY_ONE.title}`);
  expect(findings.map(({ finders }) => finders)).toEqual([["logic"], ["second hunt"]]);
});

it.each([
  ["refuted refuted", "refuted", "clean"],
  ["confirmed refuted refuted", "refuted", "clean"],
  ["confirmed plausible refuted", "plausible", "findings"],
  ["failed confirmed confirmed", "confirmed", "findings"],
  ["failed refuted confirmed", "unverified", "findings"],
  ["failed refuted failed", "unverified", "findings"],
  ["failed failed", "unverified", "findings"],
])("takes the votes %s, and no more, as %s", async (cast, verdict, status) => {
  const result = await reviewed({ effort: "high" }, { finds: { logic: [OFF_BY_ONE] }, votes: cast.split(" ") });
  const [found] = result.findings;
  expect([found.votes.map((vote) => vote.verdict).join(" "), found.verdict, result.status]).toEqual([
    cast,
    verdict,
    status,
  ]);
});

it.each([["failed"], [[{ ...OFF_BY_ONE, line: 80 }]], [[{ file: "ghost.js", line: 1 }]]])(
  "is incomplete when one finder gives %j",
  async (behaviour) => {
    const { status, problems } = await reviewed({ effort: "medium" }, { finds: { behaviour } });
    expect([status, problems]).toEqual(["incomplete", [expect.stringContaining("The finder for behaviour")]]);
  },
);

it("points a finder to rules that it cannot quote", async () => {
  const { finders } = await reviewed({ effort: "low" });
  expect(finders[0].prompt).toMatch(/From REVIEW.md:\n\nIt cannot be quoted here. Read /);
});

it("splits a large change, shows every line to a finder, and gives a verifier its finder's part", async () => {
  const cwd = testRepo();
  const lines = (name) => Array.from({ length: 1500 }, (_, index) => `export const ${name}${index} = ${index};`);
  writeFiles(cwd, { "a.js": lines("a").join("\n"), "b.js": lines("b").join("\n") });
  const scene = { scope: await scopeOf(cwd), finds: { all: [{ file: "b.js", line: 9 }] } };
  const { coverage, finders, verifiers } = await reviewed({ effort: "low", mustVerify: true }, scene);
  expect(coverage.finders.map(({ files }) => files)).toEqual([["a.js"], ["b.js"]]);
  expect(finders.flatMap(({ shared }) => shared.match(/\+export const/g))).toHaveLength(3000);
  expect(verifiers.map(({ shared }) => shared)).toEqual([finders.find(({ label }) => label.includes("part 2")).shared]);
});
