import { rmSync } from "node:fs";
import { join } from "node:path";
import { testdir, testRepo, waitUntil, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { statusOf } from "../helpers.ts";
import { checkedRepo, createScene, reportOf, startFlow } from "./scene.ts";

const FAILURE = { status: 400, message: "out of order" };

describe("a flow whose files are edited behind its back", () => {
  it("is not clean when that happens during the review", async () => {
    const cwd = checkedRepo();
    const review = () => {
      writeFiles(cwd, { "greet.js": "// broken\n" });
      return [];
    };
    const report = await reportOf(await startFlow(await createScene({ cwd, review })), /^Flow/);
    expect(report).toMatch(/files changed after the checks[\s\S]*Changed after the checks: greet\.js/);
  });

  it("is clean when only its own check writes files", async () => {
    const scene = await createScene({ settings: { verifyCommand: "echo '// formatted' >> greet.js" } });
    expect(await reportOf(await startFlow(scene), /^Flow/)).toContain("after 1 pass: clean");
  });

  it("checks again when a paused review is resumed", async () => {
    let isReviewBroken = true;
    const scene = await createScene({ review: () => (isReviewBroken ? FAILURE : []) });
    const pi = await startFlow(scene);
    await reportOf(pi, /paused while reviewing/);
    writeFiles(pi.cwd, { "greet.js": "// broken\n" });
    isReviewBroken = false;
    expect(await reportOf(pi, /./, "/flow resume")).toContain("after 2 passes: clean");
    expect(scene.prompts[1]).toContain("Verification failed");
  });
});

describe("a flow that cannot go on", () => {
  it("spends no pass on a verifyCommand that cannot start, and goes on once it is fixed", async () => {
    const scene = await createScene({ settings: { verifyCommand: "no-such-checker --all" } });
    const pi = await startFlow(scene);
    expect(await reportOf(pi, /^Flow/)).toMatch(/paused while verifying, pass 1.*no-such-checker.*not found.*fix/);
    writeFiles(scene.sandbox.agentDir, { "plan/settings.json": '{ "verifyCommand": "true" }' });
    expect(await reportOf(pi, /./, "/flow resume")).toContain("after 1 pass: clean");
    expect(scene.prompts).toHaveLength(1);
  });

  it("pauses when the detected check cannot start", async () => {
    const cwd = join(testRepo({ "app/package.json": '{ "scripts": { "check": "true" } }', "app/src/a.js": "" }), "app");
    const implement = () => {
      rmSync(cwd, { recursive: true });
      return "Done. [verification: pass]";
    };
    const pi = await startFlow(await createScene({ cwd, implement }));
    expect(await reportOf(pi, /^Flow/)).toMatch(/paused while verifying, pass 1.*npm.*set verifyCommand/);
  });

  it("refuses to resume without its baseline, and can still be stopped", async () => {
    const scene = await createScene({ implement: () => FAILURE });
    const pi = await startFlow(scene);
    await reportOf(pi, /paused while implementing/);
    rmSync(join(scene.sandbox.agentDir, "plan/baselines"), { recursive: true });
    expect(await reportOf(pi, /./, "/flow resume")).toContain("baseline is gone");
    expect(await reportOf(pi, /./, "/flow stop")).toContain("Flow stopped");
    expect(scene.prompts).toHaveLength(1);
  });

  it("keeps the plan and no baseline when another extension cancels the new session", async () => {
    const veto = testdir({
      "veto.ts": 'export default (pi) => pi.on("session_before_switch", () => ({ cancel: true }));',
    });
    const scene = await createScene();
    const pi = await startFlow(scene, [join(veto, "veto.ts")]);
    expect(await reportOf(pi, /./)).toContain("still waiting for approval");
    expect([scene.baselines(), scene.prompts, statusOf(pi.events)]).toEqual([[], [], "plan mode"]);
    await pi.prompt("/plan-approve current");
    await waitUntil(() => scene.prompts.length > 0);
    expect(scene.prompts[0]).toContain("Add the greeting");
  });
});
