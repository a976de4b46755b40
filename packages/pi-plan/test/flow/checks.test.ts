import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { needs, reviewerOf, submitVerdict, testdir, waitUntil, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { bash, outputs, stateOf, uiRequests } from "../helpers.ts";
import { BUG, nextFlow, reportOf, shareScene, write } from "./scene.ts";

const resetScene = shareScene();
const shown = (pi) => outputs(pi.events.slice(pi.flowStart));

/** A check that counts its runs outside the repository. */
function countedCheck(rest) {
  const log = join(testdir({ runs: "" }), "runs");
  return {
    verifyCommand: `echo run >> '${log}'; ${rest}`,
    runs: () => readFileSync(log, "utf8").split("\n").length - 1,
  };
}

describe("the flow's checks", () => {
  it("are named and run before the first edit, whose leavings are no part of the change", async () => {
    const { pi, scene } = await resetScene();
    const verifyCommand = "echo generated > made.js; echo looking; sleep 0.4; test -f greet.js";
    await nextFlow(pi, scene, { settings: { verifyCommand } });
    expect(await reportOf(pi, /^Flow/)).toMatch(/after 1 pass: clean\.[\s\S]*passed/);
    expect(shown(pi).slice(0, 2)).toEqual([
      expect.stringContaining(`Check: \`${verifyCommand}\``),
      expect.stringMatching(/already fails, before any edit.*exited 1/),
    ]);
    expect(scene.prompts[0]).toMatch(/already fails.*It must pass in the end/);
    expect(scene.reviewerPrompts[0]).not.toContain("+generated");
    expect(uiRequests(pi.events, "setWidget").flatMap(({ widgetLines = [] }) => widgetLines)).toContain("looking");
    expect(await stateOf(pi)).toMatchObject({ sessionName: "Add greeting" });
  });

  it("follow the changed files, and leave a file that none covers unverified", needs("go"), async () => {
    const { pi, scene } = await resetScene();
    writeFiles(pi.cwd, { "api/go.mod": "module api\n", "api/a.go": "package api\n" });
    const implement = (turn) => [
      write(turn === 1 ? "package api\nbroken\n" : "package api\n", "api/b.go"),
      write("x = 1\n", "tool.py"),
      write(),
    ];
    await nextFlow(pi, scene, { implement });
    const report = await reportOf(pi, /^Flow/);
    expect(scene.prompts[1]).toMatch(/Verification failed: go test .* in api exited 1/);
    expect(report).toMatch(/after 2 passes: partly unverified[\s\S]*No check covers: tool\.py/);
    const verification = /^Verification: passed.*/m.exec(report)?.[0];
    for (const check of ["npm run check", "go test"]) expect(verification).toContain(check);
  });

  it(
    "are detected and named first in a Python project, and send back an edit that breaks an import",
    needs("pytest"),
    async () => {
      const { pi, scene } = await resetScene();
      rmSync(join(pi.cwd, "package.json"));
      writeFiles(pi.cwd, {
        ".gitignore": "__pycache__\n.pytest_cache\n",
        "pyproject.toml": '[project]\nname = "shop"\n[tool.pytest.ini_options]\n',
        "shop.py": "RATE = 1\n",
        "test_shop.py": "import shop\n\ndef test_rate():\n    assert shop.RATE\n",
      });
      await nextFlow(pi, scene, {
        implement: (turn) => write(turn === 1 ? "import nowhere\n" : "RATE = 22\n", "shop.py"),
      });
      expect(await reportOf(pi, /^Flow/)).toMatch(/after 2 passes: clean\.[\s\S]*passed \(.*pytest exited 0/);
      expect(scene.prompts[1]).toMatch(/Verification failed[\s\S]*No module named 'nowhere'/);
      const events = pi.events.slice(pi.flowStart);
      const beforeAnyTurn = events.slice(
        0,
        events.findIndex(({ type }) => type === "agent_start"),
      );
      expect(outputs(beforeAnyTurn)).toEqual([expect.stringMatching(/^Check: `python3? -m pytest`/)]);
    },
  );

  it("come from pi-review's settings too, and a missing script costs no pass", async () => {
    const { pi, scene } = await resetScene();
    const configure = (settings) => writeFiles(pi.agentDir, { "review/settings.json": JSON.stringify(settings) });
    configure({ verifyCommand: "npm run nosuch" });
    await nextFlow(pi, scene);
    const report = await reportOf(pi, /^Flow/);
    configure({});
    expect(report).toMatch(/paused while verifying, pass 1.*npm run nosuch cannot start/);
  });

  it("serve pi-review from pi-plan's settings, in place of the detected one", async () => {
    const { pi, scene } = await resetScene();
    const check = countedCheck("true");
    // The check runs beside the reviewers, and a review that finds nothing need not wait for it.
    const review = () => waitUntil(() => check.runs() > 0).then(() => []);
    scene.change({ review, settings: { verifyCommand: check.verifyCommand } });
    writeFiles(pi.cwd, { "greet.js": "// the user's own\n" });
    const said = outputs(await pi.prompt("/code-review --fix"), "pi-review");
    expect(said[0]).toBe(`Check: \`${check.verifyCommand}\` (verifyCommand).`);
    expect(check.runs()).toBe(1);
  });

  it("do not run again on an unchanged tree, unless a shell command may have mended a failure", async () => {
    const { pi, scene } = await resetScene();
    const failing = countedCheck("! test -f greet.js");
    const turns = [write(), "No idea.", bash("true")];
    await nextFlow(pi, scene, {
      implement: (turn) => turns[turn - 1],
      settings: { verifyCommand: failing.verifyCommand },
    });
    expect(await reportOf(pi, /^Flow/)).toContain("3 passes: verification still fails");
    expect(failing.runs()).toBe(3);

    const passing = countedCheck("true");
    await nextFlow(pi, scene, {
      implement: (turn) => (turn === 1 ? write("// other\n") : "Done."),
      review: () => [BUG],
      settings: { verifyCommand: passing.verifyCommand },
    });
    expect(await reportOf(pi, /^Flow/)).toContain("3 passes: blocking findings remain");
    expect([passing.runs(), scene.reviewerPrompts.length]).toEqual([2, 1]);
  });
});

describe("a later pass", () => {
  it("takes the implementer's objection to the verifier", async () => {
    const { pi, scene } = await resetScene();
    const objection = "F1 is mistaken: no caller has a name to give.";
    await nextFlow(pi, scene, {
      implement: (turn) => (turn === 1 ? write() : objection),
      review: (turn) => (turn === 1 ? [BUG] : submitVerdict("refuted")),
    });
    expect(await reportOf(pi, /^Flow/)).toContain("after 2 passes: clean");
    expect(scene.reviewerPrompts).toHaveLength(2);
    for (const text of [objection, BUG.title]) expect(scene.reviewerPrompts[1]).toContain(text);
  });

  it("shows the finders only what has changed since, and still counts the rest as reviewed", async () => {
    const { pi, scene } = await resetScene();
    await nextFlow(pi, scene, {
      implement: (turn) => (turn === 1 ? [write(), write("// settled long ago\n", "other.js")] : write("// mended\n")),
      review: (turn, request) => {
        if (reviewerOf(request).role === "verifier") return submitVerdict("refuted");
        return turn === 1 ? [BUG] : [];
      },
    });
    expect(await reportOf(pi, /^Flow/)).toContain("after 2 passes: clean.");
    expect(scene.reviewerPrompts[0]).toContain("settled long ago");
    expect(scene.reviewerPrompts.slice(1).join()).toContain("mended");
    expect(scene.reviewerPrompts.slice(1).join()).not.toContain("settled long ago");
  });
});

it("has findings proved when the setting says so", needs("bwrap"), async () => {
  const { pi, scene } = await resetScene();
  const reproduction = {
    tool: "run_reproduction",
    args: { files: [], command: "echo nameless; ! grep hello greet.js" },
  };
  const review = (turn, request) => {
    if (reviewerOf(request).role === "finder") return turn === 1 ? [{ ...BUG, blocking: false }] : [];
    return request.messages.at(-1).role === "tool" ? submitVerdict("confirmed") : reproduction;
  };
  await nextFlow(pi, scene, { review, settings: { prove: true } });
  expect(await reportOf(pi, /^Flow/)).toContain("[high, reproduced] The name is dropped");
});
