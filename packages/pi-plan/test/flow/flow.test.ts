import { readFileSync } from "node:fs";
import { join } from "node:path";
import { git, runPi, testdir, testRepo, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { allText, bash, statusOf } from "../helpers.ts";
import { BOTH, BUG, checkedRepo, createScene, reportOf, startFlow, write } from "./scene.ts";

const runOnce = ({ sandbox }) =>
  runPi({ sandbox, packages: BOTH, args: ["--plan"], mode: "print", prompt: ["plan it", "/plan-approve flow"] });

describe("the flow with the real pi-review", () => {
  it("ends clean, reviews only the new change, and leaves the user's work and index alone", async () => {
    const cwd = checkedRepo({ "old.js": "// old\n" });
    const dirty = { "old.js": "// the user's own line\n".repeat(3000), "big file.bin": Buffer.alloc(2 ** 21, 7) };
    writeFiles(cwd, { ...dirty, "staged.js": "// staged by the user\n" });
    git(cwd, "add", "staged.js");
    const snapshot = () => [readFileSync(join(cwd, ".git/index")), git(cwd, "for-each-ref"), git(cwd, "count-objects")];
    const before = snapshot();
    const scene = await createScene({ cwd });
    const pi = await startFlow(scene);

    expect(await reportOf(pi, /^Flow finished/)).toMatch(/1 pass: clean[\s\S]*passed \(npm run check exited 0\)/);
    expect(allText(scene.sandbox.requests[2])).toMatch(/1\. Add the greeting[\s\S]*\[verification: pass\]/);
    expect(allText(scene.sandbox.requests[2])).not.toContain("plan it");
    const [briefing] = scene.reviewerPrompts();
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

  it("sends a blocking finding back, sees commits, and is clean on the second pass", async () => {
    const commit = bash("echo 'export const greet = 1;' > greet.js && git add greet.js && git commit -qm Greet");
    const scene = await createScene({
      implement: (turn) => (turn === 1 ? commit : write()),
      review: (turn) => (turn === 1 ? [BUG] : []),
    });
    const run = await runOnce(scene);
    expect(run).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("after 2 passes: clean") });
    expect(scene.reviewerPrompts()[0]).toContain("greet = 1");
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

  it("goes by the exit status and not the claim, and keeps a non-blocking finding", async () => {
    const scene = await createScene({
      implement: (turn) => (turn === 1 ? write("// broken\n") : write()),
      review: () => [{ ...BUG, severity: "low", blocking: false }],
    });
    const { stdout } = await runOnce(scene);
    expect(scene.prompts[1]).toMatch(/Verification failed: .* exited 1[\s\S]*checking\n\/\/ broken/);
    expect(stdout).toMatch(/after 2 passes: non-blocking findings remain[\s\S]*\[low\] The name is dropped/);
  });

  it("keeps to the detected check when the implementer removes it", async () => {
    const scene = await createScene({ implement: () => write("{}", "package.json") });
    expect((await runOnce(scene)).stdout).toContain("after 3 passes: verification still fails");
    expect(scene.reviewerPrompts()).toEqual([]);
  });

  it("says that verification was only reported when there is no command", async () => {
    const { stdout } = await runOnce(await createScene({ cwd: testRepo() }));
    expect(stdout).toContain("Verification: only reported by the implementer (pass)");
  });

  it("refuses before implementing when no baseline can be taken", async () => {
    const scene = await createScene({ cwd: testdir() });
    const { code, stderr } = await runOnce(scene);
    expect(stderr).toContain("no baseline could be taken: not a git repository");
    expect([code, scene.prompts, scene.baselines()]).toEqual([1, [], []]);
  });
});
