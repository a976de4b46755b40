// The fixtures were written by the first release.
import { execSync } from "node:child_process";
import { join } from "node:path";
import {
  createSandbox,
  git,
  needs,
  runPi,
  startTerminal,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { fingerprintOf, isSameFinding } from "../src/findings/fingerprint.ts";
import { fingerprintsIn, markerText } from "../src/output/marker.ts";
import { reportPage } from "../src/output/page.ts";
import { reportText } from "../src/output/text.ts";
import { BUGGY_CART, fixture, read } from "./helpers.ts";

const released = (name) => read(fixture("released"), name);
const report = JSON.parse(released("report.json"));

it("writes and recognises the marker of a released comment", () => {
  const [finding] = report.findings;
  const [posted] = fingerprintsIn(released("marker.txt"));
  expect(markerText(fingerprintOf(finding))).toBe(released("marker.txt").trim());
  const reworded = { ...finding, title: "Off by one", fix: "Stop before the last item" };
  const another = { ...finding, title: "Guests", scenario: "They have no basket", fix: "Check first" };
  expect([reworded, another].map((each) => isSameFinding(fingerprintOf(each), posted))).toEqual([true, false]);
});

it("shows a released report", () => {
  expect(reportText({ report, path: "report.json" }, "/project")).toMatchInlineSnapshot(`
    "Review: 1 finding, 1 blocking, 1 reverted
    npm run check exited 1, so the edit was undone.
    Restored:
       src/cart.js
    /findings redo brings back the undone ones.
    The failing run ended:
       > check
       > ! grep -r BROKEN src
       src/cart.js:BROKEN
    Scope: uncommitted work. 1 file, low effort, 1 of 1 finder finished, 2 agents, 10,223 tokens, $0.0103.
    Report: report.json

    F1 The loop reads past the last item [high, blocking, confirmed, reverted]
       src/cart.js 3:6f5|  for (let i = 0; i <= items.length; i++) {
       Scenario: For any cart the last pass reads undefined, and total throws a TypeError.
       Evidence: Evidence: The loop reads past the last item
       Expected: Expected: The loop reads past the last item
       Fix: Fix: The loop reads past the last item
       Accept when: Acceptance: The loop reads past the last item
       Outcome: Its file was restored."
  `);
  expect(reportPage(report)).toContain("<h2>Restored</h2><ul><li>src/cart.js</li>");
});

it("shows the way back from a released note of unfinished edits", async () => {
  const cwd = testRepo({ "src/cart.js": BUGGY_CART, "package.json": '{"scripts":{"check":"! grep -r BROKEN src"}}' });
  const { pid: _ended, ...note } = JSON.parse(released("journal.json"));
  expect(note.checkpoint.snapshot.tree).toBe(git(cwd, "rev-parse", "HEAD^{tree}"));
  Object.assign(note.checkpoint.snapshot, { root: cwd, objectDirectory: testdir() });
  writeFiles(cwd, { "src/cart.js": "BROKEN" });
  const sandbox = await createSandbox({ cwd });
  writeFiles(sandbox.agentDir, { "pi-review-unfinished/note.json": JSON.stringify(note) });
  const { stderr } = await runPi({ sandbox, packages: ["pi-review"], mode: "print", prompt: "/code-review --cancel" });
  execSync(/To return to the snapshot: (.*)/.exec(stderr)[1]);
  expect(read(cwd, "src/cart.js")).toBe(BUGGY_CART);
});

it("draws a released session's review and sub-agents", needs("tmux"), async () => {
  const cwd = testdir();
  writeFiles(cwd, { "session.jsonl": released("session.jsonl").replace('"/project"', JSON.stringify(cwd)) });
  const args = ["--session", join(cwd, "session.jsonl")];
  const terminal = await startTerminal({ cwd, args, packages: ["pi-review"], rows: 50 });
  expect(await terminal.waitFor("1 of 1 agent answered")).toMatch(
    /F1 The loop reads.*Count the files.*✓ 1\. \(1 turn/s,
  );
});
