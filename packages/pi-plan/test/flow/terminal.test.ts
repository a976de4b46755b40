import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  isRunning,
  needs,
  reviewerOf,
  startTerminal,
  submitVerdict,
  testdir,
  testRepo,
  waitUntil,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { BOTH, BUG, createScene, never, write } from "./scene.ts";

async function approveInTerminal({ sandbox }) {
  const pi = await startTerminal({ sandbox, packages: BOTH, args: ["--plan", "plan it"], columns: 120, rows: 40 });
  await pi.waitFor("The plan is ready");
  await pi.submit(" flow");
  return pi;
}

describe("the flow in a terminal", needs("tmux"), () => {
  it("shows its work, and pauses on Esc at every step", async () => {
    const signals = testdir();
    const verifyCommand = `echo "at test $((6 * 7))"; until rm '${signals}/go' 2>/dev/null; do sleep 0.1; done`;
    const implement = (turn) => (turn === 1 ? never() : write());
    const scene = await createScene({ implement, review: never, settings: { verifyCommand } });
    const pi = await approveInTerminal(scene);
    const pauseAndResume = async (activity) => {
      await pi.press("Escape");
      await pi.waitFor(`Flow paused while ${activity}, pass 1 of 3: you pressed Esc`);
      await pi.submit("/flow resume");
    };

    expect(await pi.waitFor("at test 42")).toMatch(/flow: checking before any edit[\s\S]*Esc pauses · \d+s/);
    await pauseAndResume("checking before any edit");
    writeFiles(signals, { go: "" });
    await waitUntil(() => scene.prompts.length > 0);
    await pauseAndResume("implementing");
    await pi.waitFor(/flow: verifying[\s\S]*at test 42/);
    await pauseAndResume("verifying");
    writeFiles(signals, { go: "" });
    await waitUntil(() => scene.reviewerPrompts.length > 0);
    await pauseAndResume("reviewing");
    await waitUntil(() => scene.reviewerPrompts.length > 1);
    await pi.submit("/flow stop");
    expect(await pi.waitFor("Flow stopped in pass 1")).not.toContain("flow: reviewing");
  });

  it("asks for a check and about its failure, and opens the findings for another pass", async () => {
    const review = (_turn, request) =>
      reviewerOf(request).role === "verifier" ? submitVerdict("confirmed") : [{ ...BUG, blocking: false }];
    const scene = await createScene({ cwd: testRepo(), implement: (turn) => (turn === 1 ? write() : "Done."), review });
    const pi = await approveInTerminal(scene);
    await pi.waitFor("Which command tests this project?");
    await pi.submit("false");
    await pi.waitFor("Save this check?");
    await pi.press("Enter");
    await pi.waitFor("keep the edits, marked unverified");
    expect(scene.prompts).toEqual([]);
    expect(readFileSync(join(pi.cwd, ".pi/plan/settings.json"), "utf8")).toContain('"verifyCommand": "false"');
    await pi.press("Escape");
    await pi.waitFor("Flow paused while checking before any edit");
    await pi.submit("/flow resume");
    await pi.waitFor("keep the edits, marked unverified");
    await pi.press("Down", "Enter");

    await pi.waitFor("another pass");
    await pi.press("p");
    await waitUntil(() => scene.prompts.length > 1);
    expect(scene.prompts[1]).toMatch(/^Pass 2 of 3\. The user wants[\s\S]*The name is dropped/);
    await pi.waitFor("another pass");
    await pi.press("q");
    await pi.waitFor("Flow finished after 2 passes: unverified");
    expect(scene.baselines()).toEqual([]);
  });

  it("lets Pi exit while it asks about a failing check", async () => {
    const pidFile = join(testdir(), "pid");
    const scene = await createScene({ settings: { verifyCommand: `echo $PPID > '${pidFile}'; false` } });
    const pi = await approveInTerminal(scene);
    await pi.waitFor("keep the edits, marked unverified");
    const pid = Number(readFileSync(pidFile, "utf8"));
    process.kill(pid, "SIGTERM");
    await waitUntil(() => !isRunning(pid));
    expect(scene.baselines()).toHaveLength(1);
  });
});
