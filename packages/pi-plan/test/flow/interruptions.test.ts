import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRunning, startRpc, testdir, waitUntil } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { fixture, stateOf, statusOf } from "../helpers.ts";
import { BOTH, createScene, never, nextFlow, reportOf, shareScene, startFlow, write } from "./scene.ts";

const resetScene = shareScene();

async function killAndReopen(pi, { sandbox }) {
  const { sessionFile } = await stateOf(pi);
  pi.child.kill("SIGKILL");
  await pi.done;
  return startRpc({ sandbox, packages: BOTH, args: ["--session", sessionFile] });
}

describe("an interrupted flow", () => {
  it("can be stopped while it implements, and ends its check when it is stopped while it verifies", async () => {
    const { pi, scene } = await resetScene();
    await nextFlow(pi, scene, { implement: never });
    await waitUntil(() => scene.prompts.length > 0);
    expect(await reportOf(pi, /./, "/flow status")).toContain("Flow: implementing, pass 1 of 3");
    expect(await reportOf(pi, /./, "/plan")).toContain("A flow is running");
    expect(await reportOf(pi, /./, "/flow resume")).toContain("already running");
    expect(await reportOf(pi, /./, "/flow stop")).toContain("Flow stopped in pass 1");
    expect(await stateOf(pi)).toMatchObject({ isStreaming: false });
    expect(scene.baselines()).toEqual([]);

    await nextFlow(pi, scene, {
      settings: { verifyCommand: "test -f greet.js || exit 0; echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 600" },
    });
    await waitUntil(() => existsSync(join(pi.cwd, "pid")));
    expect(await reportOf(pi, /./, "/flow stop")).toContain("Flow stopped");
    expect(isRunning(Number(readFileSync(join(pi.cwd, "pid"), "utf8")))).toBe(false);
    expect(existsSync(join(pi.cwd, "greet.js"))).toBe(true);
  });

  it("resumes after being killed while implementing or reviewing, or can be stopped then", async () => {
    let isReviewStuck = true;
    const scene = await createScene({
      implement: (turn) => (turn === 1 ? never() : write()),
      review: () => (isReviewStuck ? never() : []),
    });
    let pi = await startFlow(scene);
    await waitUntil(() => scene.prompts.length > 0);
    pi = await killAndReopen(pi, scene);
    expect(await reportOf(pi, /./, "/flow status")).toContain("paused while implementing");
    expect(statusOf(pi.events, "pi-plan:flow")).toContain("/flow resume");
    await pi.send({ type: "prompt", message: "/flow resume" });
    await waitUntil(() => scene.reviewerPrompts.length > 0);
    expect(scene.prompts[1]).toMatch(/^This step was interrupted[\s\S]*Add the greeting/);

    pi = await killAndReopen(pi, scene);
    isReviewStuck = false;
    expect(await reportOf(pi, /./, "/flow resume")).toContain("after 1 pass: clean");
    expect(scene.prompts).toHaveLength(2);

    await nextFlow(pi, scene, { implement: never });
    await waitUntil(() => scene.prompts.length > 0);
    expect(await reportOf(await killAndReopen(pi, scene), /./, "/flow stop")).toContain("Flow stopped");
    expect(scene.baselines()).toEqual([]);
  });

  it("pauses when the model or the review fails or stalls, and spends no pass on it", async () => {
    const failure = { status: 400, message: "out of order" };
    let isReviewBroken = true;
    const { pi, scene } = await resetScene();
    await nextFlow(pi, scene, {
      implement: (turn) => (turn === 1 ? failure : write()),
      review: () => (isReviewBroken ? failure : []),
    });
    expect(await reportOf(pi, /^Flow/)).toMatch(/paused while implementing.*out of order/);
    expect(await reportOf(pi, /./, "/flow resume")).toMatch(/paused while reviewing.*incomplete.*out of order/);
    isReviewBroken = false;
    expect(await reportOf(pi, /./, "/flow resume")).toContain("after 1 pass: clean");

    await nextFlow(pi, scene, { review: never, settings: { reviewIdleSeconds: 2 } });
    expect(await reportOf(pi, /^Flow/)).toMatch(/paused while reviewing.*2 s without progress/);
  });

  it("lets go of a review when the user moves in the tree or to another session, beside another /flow", async () => {
    const other = testdir({ "flow.ts": 'export default (pi) => pi.registerCommand("flow", { handler() {} });' });
    const scene = await createScene({ implement: () => "Nothing to do. [verification: pass]" });
    const pi = await startFlow(scene, [join(other, "flow.ts"), fixture("session-tools.ts")]);
    expect(await reportOf(pi, /^Flow/)).toContain("nothing was changed");

    await nextFlow(pi, scene, { review: never });
    await waitUntil(() => scene.reviewerPrompts.length > 0);
    await pi.prompt("/go-to Done. [verification: pass]");
    expect(await reportOf(pi, /./, "/flow")).toContain("paused while implementing");

    await nextFlow(pi, scene, { review: never });
    await waitUntil(() => scene.reviewerPrompts.length > 0);
    const { sessionFile } = await stateOf(pi);
    await pi.send({ type: "new_session" });
    expect(await reportOf(pi, /./, "/flow")).toContain("no flow");
    await pi.send({ type: "switch_session", sessionPath: sessionFile });
    expect(await reportOf(pi, /./, "/flow")).toContain("paused while reviewing");
    const { stderr, events } = await pi.close();
    expect([stderr, events.filter(({ type }) => type === "extension_error")]).toEqual(["", []]);
  });
});
