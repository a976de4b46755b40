import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git, runPi, testdir, testRepo, waitUntil, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { fixture, statusOf } from "../helpers.ts";
import { BOTH, createScene, nextFlow, reportOf, shareScene, startFlow, write } from "./scene.ts";

const resetScene = shareScene();
const FAILURE = { status: 400, message: "out of order" };

it("notices files that are edited during the review, the checks or a pause", async () => {
  const { pi, scene } = await resetScene();
  const breakGreeting = () => writeFiles(pi.cwd, { "greet.js": "// broken\n" });
  const review = () => {
    breakGreeting();
    return [];
  };
  await nextFlow(pi, scene, { review });
  expect(await reportOf(pi, /^Flow/)).toMatch(
    /files changed after the checks[\s\S]*Changed after the checks: greet\.js/,
  );

  await nextFlow(pi, scene, { settings: { verifyCommand: "echo '// formatted' >> greet.js" } });
  expect(await reportOf(pi, /^Flow/)).toMatch(/after 1 pass: clean[\s\S]*Changed while the checks ran: greet\.js/);

  let isReviewBroken = true;
  await nextFlow(pi, scene, { review: () => (isReviewBroken ? FAILURE : []) });
  await reportOf(pi, /paused while reviewing/);
  breakGreeting();
  isReviewBroken = false;
  expect(await reportOf(pi, /./, "/flow resume")).toContain("after 2 passes: clean");
  expect(scene.prompts[1]).toContain("Verification failed");

  // The check passes, and only then does the file break, as when the user saves during a long run.
  const verifyCommand = "! grep -s late greet.js && { ! grep -s hello greet.js || echo // late >> greet.js; }";
  isReviewBroken = true;
  git(pi.cwd, "clean", "-fd");
  const implement = (turn) => (turn === 1 ? write() : write("// mended\n"));
  await nextFlow(pi, scene, { settings: { verifyCommand }, implement, review: () => (isReviewBroken ? FAILURE : []) });
  await reportOf(pi, /paused while reviewing/);
  isReviewBroken = false;
  expect(await reportOf(pi, /./, "/flow resume")).toContain("after 2 passes: clean");
});

it("says so when the implementer names an easier check in the project's settings", async () => {
  const easier = write('{ "verifyCommand": "true" }', ".pi/plan/settings.json");
  const scene = await createScene({ implement: () => [write("// broken\n"), easier] });
  const run = { packages: BOTH, args: ["--approve", "--plan"], prompt: ["plan it", "/plan-approve flow"] };
  const { stdout } = await runPi({ ...run, sandbox: scene.sandbox, mode: "print" });
  expect(stdout).toMatch(/clean as far as it was examined[\s\S]*the approved check \(npm run check\) no longer runs/);
});

describe("a flow that cannot go on", () => {
  it("spends no pass on a check whose program is not installed, and goes on once that is fixed", async () => {
    const { pi, scene } = await resetScene();
    writeFiles(pi.cwd, { "package.json": '{ "scripts": { "check": "no-such-linter ." } }' });
    await nextFlow(pi, scene);
    expect(await reportOf(pi, /^Flow/)).toMatch(/paused while verifying, pass 1.*cannot start.*no-such-linter/);
    scene.configure({ verifyCommand: "no-such-checker --all" });
    expect(await reportOf(pi, /./, "/flow resume")).toMatch(
      /paused while verifying, pass 1.*no-such-checker.*not found.*fix/,
    );
    scene.configure({ verifyCommand: 1 });
    expect(await reportOf(pi, /./, "/flow resume")).toMatch(/paused while verifying.*must be a shell command/);
    scene.configure({ verifyCommand: "true" });
    expect(await reportOf(pi, /./, "/flow resume")).toContain("after 1 pass: clean");
    expect(scene.prompts).toHaveLength(1);
  });

  it("pauses when the detected check has lost its folder", async () => {
    const cwd = join(testRepo({ "app/package.json": '{ "scripts": { "check": "true" } }', "app/src/a.js": "" }), "app");
    const implement = () => {
      rmSync(cwd, { recursive: true });
      return "Done. [verification: pass]";
    };
    const pi = await startFlow(await createScene({ cwd, implement }));
    expect(await reportOf(pi, /^Flow/)).toMatch(/paused while verifying, pass 1.*app is gone/);
  });

  it("refuses to resume in plan mode or without its baseline, and can still be stopped", async () => {
    const { pi, scene } = await resetScene();
    await nextFlow(pi, scene, { implement: () => FAILURE });
    await reportOf(pi, /paused while implementing/);
    await pi.prompt("/plan");
    expect(await reportOf(pi, /./, "/flow resume")).toContain("Leave plan mode");
    await pi.prompt("/plan");
    rmSync(join(scene.sandbox.agentDir, "plan/baselines"), { recursive: true });
    expect(await reportOf(pi, /./, "/flow resume")).toContain("baseline is gone");
    expect(await reportOf(pi, /./, "/flow stop")).toContain("Flow stopped");
    expect(scene.prompts).toHaveLength(1);
  });

  it("opens a flow that the first release paused, and deletes no folder but a baseline of its own", async () => {
    const { pi } = await resetScene();
    const precious = testdir({ "work.txt": "the user's" });
    const entries = readFileSync(fixture("released-flow.jsonl"), "utf8").replace(/\/agent\/plan[^"]*/, precious);
    for (const entry of entries.trim().split("\n")) await pi.prompt(`/append ${entry}`);
    expect(await reportOf(pi, /./, "/flow")).toMatch(
      /paused while implementing, pass 2 of 3.*out of order[\s\S]*Not reviewed: unknown[\s\S]*The name is dropped/,
    );
    expect(await reportOf(pi, /./, "/flow stop")).toContain("Flow stopped in pass 2");
    expect(readFileSync(join(precious, "work.txt"), "utf8")).toBe("the user's");

    await pi.prompt('/append { "customType": "pi-plan:flow", "data": { "version": 2 } }');
    expect(await reportOf(pi, /./, "/flow resume")).toMatch(/version 2.*Update pi-plan/);
  });

  it("leaves no baseline past the next start when Pi is killed before the flow has a session", async () => {
    const killer = testdir({
      "kill.ts": 'export default (pi) => pi.on("session_before_switch", () => process.kill(process.pid, "SIGKILL"));',
    });
    const { sandbox, baselines } = await createScene();
    const options = { sandbox, packages: BOTH, session: true };
    const prompt = ["plan it", "/plan-approve flow"];
    await runPi({ ...options, extensions: [join(killer, "kill.ts")], args: ["--plan"], prompt });
    expect(baselines()).toHaveLength(1);
    await runPi({ sandbox, packages: ["pi-plan"], prompt: "/flow" });
    expect(baselines()).toEqual([]);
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
