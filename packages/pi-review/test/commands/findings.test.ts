import { chmodSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import {
  answerReviewer,
  createSandbox,
  git,
  messageText,
  reviewerOf,
  startRpc,
  submitVerdict,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { Check } from "typebox/schema";
import { expect, it } from "vitest";
import { BUGGY_CART, buggyRepo, CART, never, OFF_BY_ONE, read, run } from "../helpers.ts";

const findings = [
  OFF_BY_ONE,
  { file: "src/cart.js", line: 3, title: "Guests crash", scenario: "No basket", fix: "Guard", severity: "low" },
];

it("works through a review in a later session, by subcommands", async () => {
  const cwd = buggyRepo({ ".gitattributes": "*.js text eol=crlf\n" });
  chmodSync(join(cwd, "src/cart.js"), 0o600);
  const steps = [
    { tool: "write", args: { path: "src/cart.js", content: CART } },
    { tool: "review_report", args: { level: "low", findings: [], outcomes: [{ id: "F1", outcome: "fixed" }] } },
  ];
  const sandbox = await createSandbox({
    cwd,
    script: (request) => answerReviewer(request, { findings }) ?? steps.shift(),
  });
  const settings = {
    verifyCommand: "node --check src/cart.js",
    models: { finder: "scripted/m2" },
    maxAgents: 2,
    colour: 1,
  };
  writeFiles(sandbox.agentDir, { "review/settings.json": JSON.stringify(settings) });
  const first = await run(["/findings", "/code-review medium", "/code-review low --sarif out/r.sarif"], {
    sandbox,
    mode: "print",
  });
  expect(first.stdout).toMatch(/colour is not a setting.*no review yet.*2 findings, 2 blocking.*F1 ! high.*F2 ! low/s);
  expect(first.stderr).toMatch(/needs 4 agents.*maxAgents is 2, so nothing was started/);
  expect(sandbox.requests.map(({ model }) => model)).toEqual(["m2"]);
  expect(JSON.parse(read(cwd, "out/r.sarif")).runs[0].results).toHaveLength(2);

  writeFiles(sandbox.agentDir, { "review/settings.json": JSON.stringify({ verifyCommand: settings.verifyCommand }) });
  const pi = await startRpc({ sandbox, packages: ["pi-review"] });
  const say = async (command) => {
    const events = await pi.prompt(command);
    return events.flatMap(({ method, message }) => (method === "notify" ? message : [])).join("\n");
  };
  expect(await say("/findings dismiss f2 it's by design")).toBe(
    "Dismissed F2. Review: 1 finding, 1 blocking; 1 dismissed.",
  );
  expect(await say("/code-review --sarif out/r.sarif")).toMatch(
    /1 dismissed.*no reviewer ran.*Dismissed:.*it's by design/s,
  );
  expect(sandbox.requests).toHaveLength(1);
  const log = JSON.parse(read(cwd, "out/r.sarif"));
  expect([Check(schema, log), log.version]).toEqual([true, "2.1.0"]);
  expect(log.runs[0].results[1].suppressions).toMatchObject([{ justification: "it's by design" }]);
  expect(await say("/findings list guests")).toMatch(
    /1 match for guests:\nF2 +low src\/cart.js:3 +\[dismissed\] Guests crash$/,
  );
  expect(await say("/findings show F1")).toMatch(/- {2}for \(let i = 0; i < items.*Scenario:/s);
  expect(await say("/findings open F1")).toBe("F1 is at src/cart.js:3");
  expect(await say("/findings fix F2")).toContain("F2 is dismissed, so nothing was fixed");
  expect(await say("/findings fix F7")).toContain("no finding F7. It has F1 to F2");
  expect(await say("/findings keep F1")).toContain("F1 was not reproduced");

  expect(await say("/findings fix F1")).toMatch(/node --check.*1 fixed; 1 dismissed.*passed.*\/findings undo/s);
  expect(read(cwd, "src/cart.js")).toBe(CART);
  expect(await say("/findings undo")).toContain("Took back the edits to src/cart.js");
  expect([read(cwd, "src/cart.js"), await say("/findings undo")]).toEqual([
    BUGGY_CART,
    "There is nothing to undo on this branch.",
  ]);
  expect(statSync(join(cwd, "src/cart.js")).mode & 0o777).toBe(0o600);
  await say("/findings redo");
  expect(read(cwd, "src/cart.js")).toBe(CART);
  writeFiles(cwd, { "src/cart.js": "mine\n" });
  expect([await say("/findings undo"), read(cwd, "src/cart.js")]).toEqual([
    expect.stringContaining("Nothing was changed"),
    "mine\n",
  ]);

  expect(await say("/findings reopen F2")).toMatch(/^Reopened F2. Review: 2 findings, 2 blocking/);
  await say("/findings ask F2 Is that so?");
  expect(messageText(sandbox.requests.at(-1).messages.at(-1))).toMatch(/F2 Guests crash.*Is that so\?$/s);
  expect((await say("/findings history")).match(/Review: /g)).toHaveLength(2);
  expect([await say("/code-review --sarif src/cart.js"), read(cwd, "src/cart.js")]).toEqual([
    expect.stringContaining("--sarif would replace src/cart.js"),
    "mine\n",
  ]);
  expect(await say("/code-review low --help")).toContain("--sarif FILE");
  git(cwd, "checkout", "-b", "other");
  expect(await say("/findings")).toContain("no review yet");
});

it("follows up on an edit, and calls an unchecked fix unverified for as long as it stands", async () => {
  const cwd = buggyRepo();
  const report = (id, outcome) => ({
    tool: "review_report",
    args: { level: "low", findings: [], outcomes: [{ id, outcome }] },
  });
  const edit = { tool: "write", args: { path: "src/cart.js", content: `// cart\n${CART}` } };
  const steps = [edit, report("F1", "fixed"), "Done.", report("F2", "skipped"), "Done."];
  const script = (request) => {
    const { role, title, prompt } = reviewerOf(request) ?? {};
    if (role === "verifier") return submitVerdict(title === OFF_BY_ONE.title ? "refuted" : "confirmed");
    return answerReviewer(request, { findings: prompt?.includes("+// cart") ? [] : findings }) ?? steps.shift();
  };
  const prompts = ["/code-review low", "/findings fix F1", "/findings fix F2", "/code-review low"];
  const { outputs } = await run(prompts, { cwd, script });
  expect(outputs.map(({ text }) => text.split("\n")[0]).filter((line) => line.startsWith("Review"))).toEqual([
    "Review: 2 findings, 2 blocking",
    "Review: 2 findings, 1 blocking, 1 fixed, edits unverified",
    "Review: 2 findings, 1 blocking, 1 fixed, 1 skipped, edits unverified",
    "Review: 1 finding, 1 blocking; 1 still open, 1 resolved",
  ]);
});

it("keeps what was found when it is cancelled, goes on from there, and reviews only what is staged", async () => {
  const cwd = buggyRepo({ "a.js": "", "b.js": "" });
  writeFiles(cwd, { "a.js": "STAGED\n", "b.js": "STAGED\n" });
  git(cwd, "add", ".");
  writeFiles(cwd, { "a.js": "UNSTAGED\n" });
  let hangs = true;
  const script = (request) =>
    hangs && reviewerOf(request).role === "verifier" ? never() : answerReviewer(request, { findings: [OFF_BY_ONE] });
  const pi = await startRpc({ cwd, packages: ["pi-review"], script });
  const command = '/code-review low --staged --prove --focus "the loop" src a.js';
  const reviewing = pi.send({ type: "prompt", message: command });
  const { widgetLines } = await pi.waitFor(({ widgetLines }) =>
    widgetLines?.some((line) => /verify.*thinking/.test(line)),
  );
  expect(widgetLines.join("\n")).toMatch(/1 finding, [\d,]+ tokens, \$.*found: The loop reads past/s);
  await pi.send({ type: "prompt", message: "/code-review --cancel" });
  await reviewing;
  await pi.waitFor(({ message }) => /^Review incomplete: 1 finding.*was cancelled/s.test(message));

  hangs = false;
  await pi.prompt(command);
  await pi.waitFor(({ message }) => /^Review: 1 finding.*went on from where.*confirmed, not run/s.test(message));
  const finders = pi.requests.map(reviewerOf).filter(({ role }) => role === "finder");
  expect(finders.map(({ prompt }) => prompt.match(/^=== .*|\+\w*STAGED|the loop\n/gm))).toEqual([
    ['=== "a.js" (modified)', "+STAGED", '=== "src/cart.js" (modified)', "the loop\n"],
  ]);
  expect(existsSync(join(cwd, ".git/index.lock"))).toBe(false);
});
