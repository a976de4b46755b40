import { readFileSync } from "node:fs";
import { join } from "node:path";
import { git, reviewerOf, runPi, submitVerdict, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { allText, bash, statusOf } from "../helpers.ts";
import { BOTH, BUG, createScene, nextFlow, reportOf, shareScene, write } from "./scene.ts";

const resetScene = shareScene();
const runOnce = ({ sandbox }) =>
  runPi({ sandbox, packages: BOTH, args: ["--plan"], mode: "print", prompt: ["plan it", "/plan-approve flow"] });

describe("the flow with the real pi-review", () => {
  it("ends clean, reviews only the new change, and leaves the user's work and index alone", async () => {
    const { pi, scene } = await resetScene();
    const { cwd } = pi;
    writeFiles(cwd, { "old.js": "// old\n" });
    git(cwd, "add", "old.js");
    git(cwd, "commit", "-qm", "Old");
    const dirty = { "old.js": "// the user's own line\n".repeat(3000), "big file.bin": Buffer.alloc(2 ** 21, 7) };
    writeFiles(cwd, { ...dirty, "staged.js": "// staged by the user\n" });
    git(cwd, "add", "staged.js");
    const snapshot = () => [readFileSync(join(cwd, ".git/index")), git(cwd, "for-each-ref"), git(cwd, "count-objects")];
    const before = snapshot();
    await nextFlow(pi, scene);

    expect(await reportOf(pi, /^Flow finished/)).toMatch(/1 pass: clean\.[\s\S]*passed \(npm run check exited 0\)/);
    expect(allText(scene.sandbox.requests[2])).toMatch(/1\. Add the greeting[\s\S]*\[verification: pass\]/);
    expect(allText(scene.sandbox.requests[2])).not.toContain("plan it");
    const [briefing] = scene.reviewerPrompts;
    for (const text of ["greet = ()", "Add the greeting", "old.js"]) expect(briefing).toContain(text);
    expect(briefing).not.toMatch(/the user's own line|staged by the user/);
    expect(snapshot()).toEqual(before);
    for (const [name, content] of Object.entries(dirty)) {
      expect(readFileSync(join(cwd, name)).equals(Buffer.from(content))).toBe(true);
    }
    expect(scene.baselines()).toEqual([]);
    expect(statusOf(pi.events, "pi-plan:flow")).toBeUndefined();
    expect(await reportOf(pi, /^Flow/, "/flow status")).toContain("clean");
    expect(await reportOf(pi, /./, "/flow resume")).toContain("already ended");
  });

  it("lets implementModel build what another model planned", async () => {
    const { pi, scene } = await resetScene();
    const from = pi.requests.length;
    await nextFlow(pi, scene, { implement: () => "Nothing to do.", settings: { implementModel: "scripted/m2" } });
    await reportOf(pi, /^Flow finished/);
    // Two requests plan, and one implements.
    expect(pi.requests.slice(from).map(({ model }) => model)).toEqual(["m1", "m1", "m2"]);
  });

  it("sends a blocking finding back, sees commits, and is clean on the second pass", async () => {
    const commit = bash("echo 'export const greet = 1;' > greet.js && git add greet.js && git commit -qm Greet");
    const scene = await createScene({
      implement: (turn) => (turn === 1 ? commit : write()),
      review: (turn, request) => {
        if (reviewerOf(request).role === "verifier") return submitVerdict("refuted");
        return turn === 1 ? [BUG] : [];
      },
    });
    const run = await runOnce(scene);
    expect(run).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("after 2 passes: clean") });
    expect(scene.reviewerPrompts[0]).toContain("greet = 1");
    expect(scene.prompts[1]).toMatch(
      /Pass 2 of 3[\s\S]*greet\.js:1:[0-9a-f]{3}[\s\S]*Expected behaviour: Expected[\s\S]*criteria:\n- Acceptance/,
    );
  });

  it("stops after three passes", async () => {
    const scene = await createScene({ review: () => [BUG] });
    const { code, stdout } = await runOnce(scene);
    expect(stdout).toMatch(/after 3 passes: blocking findings remain[\s\S]*The name is dropped/);
    expect([code, scene.prompts.length]).toEqual([1, 3]);
  });

  it("goes by the exit status of the check that it detected, and not by the claim", async () => {
    const { pi, scene } = await resetScene();
    await nextFlow(pi, scene, {
      implement: (turn) => (turn === 1 ? write("// broken\n") : write()),
      review: () => [{ ...BUG, severity: "low", blocking: false }],
    });
    const report = await reportOf(pi, /^Flow/);
    expect(scene.prompts[1]).toMatch(/Verification failed: .* exited 1[\s\S]*checking\n\/\/ broken/);
    expect(report).toMatch(/after 2 passes: non-blocking findings remain[\s\S]*\[low\] The name is dropped/);

    await nextFlow(pi, scene, { implement: () => write("{}", "package.json") });
    expect(await reportOf(pi, /^Flow/)).toContain("after 3 passes: verification still fails");
    expect(scene.reviewerPrompts).toEqual([]);
  });

  it("names all that was not examined, so that the result is not plainly clean", async () => {
    const outside = join(testdir(), "notes.txt");
    const cwd = testRepo({ ".gitignore": ".env\n", "same.js": "// same\n" });
    writeFiles(cwd, { ".pi/plan/settings.json": '{ "verifyCommand": "false" }' });
    const implement = () => [
      write(),
      write("KEY=1\n", ".env"),
      write("// same\n", "same.js"),
      write("x\n", outside),
      bash("head -c 100 /dev/zero > logo.bin"),
    ];
    const { code, stdout } = await runOnce(await createScene({ cwd, implement }));
    const [notice, headline, , ...gaps] = stdout.split("\n");
    expect(notice).toMatch(/^No check was found/);
    expect([code, headline]).toEqual([
      0,
      "Flow finished after 1 pass: unverified, as no check ran; the review found nothing.",
    ]);
    expect(gaps.slice(0, 3)).toEqual([
      expect.stringContaining("Verification: only reported by the implementer (pass)"),
      expect.stringMatching(/^Settings: .*\.pi.plan.settings\.json is ignored because .*\/trust/),
      `Not reviewed: logo.bin (binary), ${outside} (outside the repository), .env (ignored, or in a submodule)`,
    ]);
  });

  it("refuses before implementing when no baseline can be taken", async () => {
    const scene = await createScene({ cwd: testdir() });
    const { code, stderr } = await runOnce(scene);
    expect(stderr).toContain("no baseline could be taken: not a git repository");
    expect([code, scene.prompts, scene.baselines()]).toEqual([1, [], []]);
  });
});
