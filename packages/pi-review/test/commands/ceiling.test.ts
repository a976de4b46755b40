import { answerReviewer, testRepo, waitUntil, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { buggyRepo, configure, HUGE_CHANGE, never, run, startSession } from "../helpers.ts";

it("gives the last agent to the gravest finding, names the rest, and exits 2 before too many finders", async () => {
  const findings = [
    { file: "src/cart.js", line: 2, severity: "low" },
    { file: "src/cart.js", line: 3, severity: "critical" },
  ];
  const pi = await startSession({ cwd: buggyRepo(), script: (request) => answerReviewer(request, { findings }) });
  configure(pi, { maxAgents: 2, models: { verifier: "scripted/m2" } });
  const { report, text, requests } = await pi.command("/code-review low --prove");
  expect(report.findings).toMatchObject([
    { id: "F1", severity: "critical", verdict: "confirmed" },
    { id: "F2", severity: "low", verdict: "unverified" },
  ]);
  expect(text).toContain("Left unverified at the ceiling on agents: F2.");
  expect(requests.map(({ model }) => model)).toEqual(["m1", "m2"]);

  const { code, stderr } = await run("/code-review medium", { sandbox: pi, mode: "print" });
  expect([code, stderr, pi.requests.length]).toEqual([2, expect.stringContaining("nothing was started"), 2]);
});

it("warns past sixty agents and goes on, when no ceiling is set", async () => {
  const cwd = testRepo();
  writeFiles(cwd, HUGE_CHANGE);
  const pi = await startSession({ cwd, env: { PI_MAX_CONCURRENT_SUBAGENTS: "1" }, script: never });
  const reviewing = pi.command("/code-review high");
  await waitUntil(() => pi.requests.length > 0);
  await pi.send({ type: "prompt", message: "/code-review --cancel" });
  expect((await reviewing).text).toMatch(/^This needs 64 agents.*tokens.*set maxAgents.*0 of 64 finders finished/s);
});
