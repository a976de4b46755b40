import { existsSync, readFileSync } from "node:fs";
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

async function planInTerminal({ sandbox }, size = { columns: 140, rows: 45 }) {
  const pi = await startTerminal({ sandbox, packages: BOTH, args: ["--plan", "plan it"], ...size });
  await pi.waitFor("The plan is ready");
  return pi;
}

async function approveInTerminal(scene) {
  const pi = await planInTerminal(scene);
  await pi.submit(" flow");
  return pi;
}

describe("the flow in a terminal", needs("tmux"), () => {
  it("is approved on the plan's screen, shows its work, and pauses on Esc at every step", async () => {
    const signals = testdir();
    const verifyCommand = `echo "at test $((6 * 7))"; until rm '${signals}/go' 2>/dev/null; do sleep 0.1; done`;
    const implement = (turn) => (turn === 1 ? never() : write());
    const scene = await createScene({ implement, review: never, settings: { verifyCommand } });
    const pi = await planInTerminal(scene, { columns: 80, rows: 24 });
    await pi.press("Enter");
    expect(await pi.waitFor("c comment")).toContain('Check: `echo "at test');
    await pi.press("Enter");
    expect(await pi.waitFor("Approve the plan?")).toContain('Check: `echo "at test');
    await pi.press("Down", "Down", "Enter");
    const pauseAndResume = async (activity) => {
      await pi.press("Escape");
      await pi.waitFor(`Flow paused while ${activity}, pass 1 of 3: you pressed Esc`);
      await pi.submit("/flow resume");
    };

    expect(await pi.waitFor("at test 42")).toMatch(/flow: checking before any edit[\s\S]*Esc pauses · \d+s/);
    await pi.waitFor(/Esc pauses · [1-9]/);
    await pauseAndResume("checking before any edit");
    writeFiles(signals, { go: "" });
    await waitUntil(() => scene.prompts.length > 0);
    await pauseAndResume("implementing");
    await pi.waitFor(/flow: verifying[\s\S]*at test 42/);
    await pauseAndResume("verifying");
    writeFiles(signals, { go: "" });
    await waitUntil(() => scene.reviewerPrompts.length > 0);
    await pi.waitFor(/flow: reviewing.*\n 0 of 1 agent finished\n ▸ all angles: thinking\n Esc pauses/);
    await pauseAndResume("reviewing");
    await waitUntil(() => scene.reviewerPrompts.length > 1);
    // Typed key by key, so that the list of completions opens.
    await pi.type("/flow sto");
    await pi.waitFor("→ stop");
    await pi.type("p");
    await pi.waitFor((screen) => /^ ?\/flow stop *$/m.test(screen) && !screen.includes("→ stop"));
    await pi.press("Enter");
    expect(await pi.waitFor("Flow stopped in pass 1")).not.toContain("flow: reviewing");
  });

  it("asks for a check and about its failure, and opens the findings for a dismissal and another pass", async () => {
    const findings = [
      { ...BUG, blocking: false },
      { file: "wave.js", line: 1, title: "Nobody waves", severity: "low", blocking: false },
    ];
    const review = (_turn, request) =>
      reviewerOf(request).role === "verifier" ? submitVerdict("confirmed") : findings;
    const implement = (turn) => (turn === 1 ? [write(), write("export const wave = 1;\n", "wave.js")] : "Done.");
    const scene = await createScene({ cwd: testRepo(), implement, review });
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
    await pi.press("Enter");
    await pi.waitFor((screen) => screen.split("Flow paused while checking before any edit").length === 3);
    expect(scene.prompts).toEqual([]);
    await pi.submit("/flow resume");
    await pi.waitFor("keep the edits, marked unverified");
    await pi.press("Down", "Enter");

    await pi.waitFor("another pass");
    await pi.press("Down", "d");
    await pi.waitFor("Why dismiss F2 (Nobody waves)?");
    await pi.submit("meant");
    await pi.waitFor(/1 dismissed.*Dismissed F2/s);
    await pi.press("p");
    await waitUntil(() => scene.prompts.length > 1);
    expect(scene.prompts[1]).toMatch(/^Pass 2 of 3\. The user wants[\s\S]*The name is dropped/);
    expect(scene.prompts[1]).not.toContain("Nobody waves");
    await pi.waitFor("another pass");
    await pi.press("q");
    expect(await pi.waitFor("Flow finished after 2 passes: unverified")).toContain("Dismissed: 1 finding");
    expect(readFileSync(join(pi.cwd, "greet.js"), "utf8")).toContain("hello");
    expect(scene.baselines()).toEqual([]);
  });

  it("goes on unverified when the user names no check", async () => {
    const pi = await approveInTerminal(await createScene({ cwd: testRepo() }));
    await pi.waitFor("Which command tests this project?");
    await pi.press("Enter");
    await pi.waitFor("Flow finished after 1 pass: unverified, as no check ran");
    expect(existsSync(join(pi.cwd, ".pi"))).toBe(false);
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
