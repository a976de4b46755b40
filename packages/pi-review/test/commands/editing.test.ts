import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  answerReviewer,
  commitFiles,
  finding,
  git,
  messageText,
  reviewerOf,
  startRpc,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { BUGGY_CART, buggyRepo, CART, fixture, OFF_BY_ONE, promptOf, read, run, toolsOf, turnOf } from "../helpers.ts";

const write = (path, content) => ({ tool: "write", args: { path, content } });
const reportStep = (args) => ({ tool: "review_report", args: { level: "simplify", findings: [], ...args } });
const manifest = (scripts) => ({ "package.json": JSON.stringify({ scripts }) });

/** A check that fails while any source file says BROKEN, and counts its runs. */
function project() {
  const log = testdir({ runs: "" });
  const files = manifest({ check: `echo >> "${log}/runs"; ! grep -r BROKEN src` });
  return { files, runs: () => read(log, "runs").length };
}

describe("/code-review --fix", () => {
  it("hands over only what was confirmed, checks before and after, and then exits 0", async () => {
    const { files, runs } = project();
    const cwd = buggyRepo(files);
    const doubtful = { ...OFF_BY_ONE, title: "Doubtful worry", blocking: false };
    const steps = [
      write("src/cart.js", CART),
      reportStep({ outcomes: [{ id: "F9", outcome: "fixed" }] }),
      reportStep({ outcomes: [{ id: "F1", outcome: "Fixed" }] }),
    ];
    const { report, requests, toolResults, code, text } = await run(["/code-review low --fix", "later"], {
      cwd,
      script: (request) =>
        answerReviewer(request, {
          findings: [OFF_BY_ONE, doubtful],
          verdict: reviewerOf(request)?.title === doubtful.title ? "plausible" : "confirmed",
        }) ?? steps[turnOf(request)],
    });
    const task = promptOf(requests.find((request) => !reviewerOf(request)));
    expect(task).toMatch(/F1 The loop.*src\/cart.js 3:\w{3}\|.*Accept when.*npm run check/s);
    expect(task).not.toContain(doubtful.title);
    expect(toolResults[1]).toMatchObject({ isError: true, text: expect.stringContaining("no finding F9") });
    expect(report.findings.map(({ outcome, anchor }) => [outcome, anchor])).toEqual([
      ["fixed", undefined],
      ["open", undefined],
    ]);
    expect(text).toContain("The edits were kept: npm run check passed.");
    expect(toolsOf(requests.at(-1))).not.toContain("review_report");
    expect([read(cwd, "src/cart.js"), runs(), code]).toEqual([CART, 2, 0]);
  });

  it("undoes a fix that breaks the check, whatever the agent claims", async () => {
    const cwd = buggyRepo(project().files);
    const steps = [write("src/cart.js", "BROKEN"), reportStep({ outcomes: [{ id: "F1", outcome: "fixed" }] })];
    const { stdout, code } = await run("/code-review --fix low", {
      cwd,
      mode: "print",
      script: (request) => answerReviewer(request, { findings: [OFF_BY_ONE] }) ?? steps[turnOf(request)],
    });
    expect(stdout).toMatch(/^Check: `npm run check`.*\nReview: 1 finding, 1 blocking, 1 reverted/);
    expect([read(cwd, "src/cart.js"), code]).toEqual([BUGGY_CART, 1]);
  });

  it("is refused for a range that is not checked out", async () => {
    const cwd = testRepo();
    commitFiles(cwd, { "a.js": "1" });
    commitFiles(cwd, { "a.js": "2" });
    const { text, requests } = await run("/code-review --fix HEAD~2..HEAD~1", { cwd });
    expect(text).toContain("--fix edits the working tree");
    expect(requests).toEqual([]);
  });
});

describe("/code-simplify", () => {
  it("runs four agents, and restores only the guilty files to the user's uncommitted content", async () => {
    const cwd = buggyRepo(project().files);
    writeFiles(cwd, { "src/notes.js": "// mine\r\n" });
    const findings = [OFF_BY_ONE, { file: "src/notes.js", line: 1 }];
    const steps = [
      [write("src/cart.js", "BROKEN"), write("src/notes.js", "// tidy\n"), write("src/new/helper.js", "BROKEN")],
      reportStep({ outcomes: ["F1", "F2"].map((id) => ({ id, outcome: "fixed" })) }),
    ];
    const { report, requests, text, code } = await run("/code-simplify", {
      cwd,
      script: (request) => answerReviewer(request, { findings }) ?? steps[turnOf(request)],
    });
    expect(requests.flatMap((request) => reviewerOf(request)?.name ?? []).sort()).toEqual([
      "altitude",
      "efficiency",
      "reuse",
      "simplification",
    ]);
    expect(text).toMatch(
      /^Simplifying 2 files in parallel mode.*\nCheck: .*\nSimplify: 2 clean-ups, 1 fixed, 1 reverted/,
    );
    expect(report).toMatchObject({
      level: "simplify",
      edits: { kept: ["src/notes.js"], restored: ["src/cart.js", "src/new/helper.js"] },
    });
    expect([read(cwd, "src/cart.js"), read(cwd, "src/notes.js"), existsSync(join(cwd, "src/new")), code]).toEqual([
      BUGGY_CART,
      "// tidy\n",
      false,
      0,
    ]);
    expect(text).toContain(
      "Restored:\n   src/cart.js\nDeleted, as the agent had created them:\n   src/new/helper.js\n",
    );
    git(cwd, "apply", report.edits.patch);
    expect(read(cwd, "src/new/helper.js")).toBe("BROKEN");
  });

  it("takes a single pass without the subagent tool, and says when nothing verified the edits", async () => {
    const cwd = buggyRepo();
    const own = finding({ ...OFF_BY_ONE, verdict: "unverified", outcome: "fixed" });
    const { report, requests, text } = await run("/code-simplify src", {
      cwd,
      args: ["--exclude-tools", "subagent"],
      script: [write("src/cart.js", CART), reportStep({ findings: [own] })],
    });
    expect(promptOf(requests[0])).toMatch(
      /single-pass mode.*# Altitude.*# Efficiency.*# Reuse.*# Simplification.*i <= items/s,
    );
    expect(text).toMatch(
      /the subagent tool is not available.*No check was found.*1 fixed, edits unverified.*nothing verified them/s,
    );
    expect(report.findings).toMatchObject([{ outcome: "fixed", blocking: false }]);
    expect(read(cwd, "src/cart.js")).toBe(CART);
  });

  it("takes a single pass when the context is 80% full", async () => {
    const pi = await startRpc({
      packages: ["pi-review"],
      cwd: buggyRepo(),
      settings: { compaction: { enabled: false } },
    });
    await pi.prompt("word ".repeat(130_000));
    await pi.prompt("/code-simplify");
    await pi.waitFor(({ method, message }) => method === "notify" && message.startsWith("Simplify incomplete"));
    expect(messageText(pi.requests[1].messages.at(-1))).toMatch(
      /^Simplifying 1 file in single-pass mode: the context is 8\d% full/,
    );
    expect(pi.requests).toHaveLength(2);
  });

  it("is incomplete when its single pass never reports, or reports a failure", async () => {
    const { text, code } = await run(["/code-simplify", "/code-simplify"], {
      cwd: buggyRepo(),
      args: ["--exclude-tools", "subagent"],
      script: ["Lorem ipsum.", reportStep({ failures: ["I could not read the diff"] }), "Sorry."],
    });
    expect(text).toMatch(/Simplify incomplete.*never gave a valid review_report/s);
    expect(text).toMatch(/review_report.*Simplify incomplete.*could not read the diff/s);
    expect(code).toBe(2);
  });

  it("leaves what the user saves, adds and commits between the agent's calls", async () => {
    const cwd = buggyRepo({ ...project().files, "src/saved.js": "old\n" });
    const script = [
      { tool: "read", args: { path: "src/cart.js" } },
      write("src/cart.js", `// BROKEN\n${BUGGY_CART}`),
      () => {
        writeFiles(cwd, {
          "src/cart.js": `${read(cwd, "src/cart.js")}// mine\n`,
          "src/saved.js": "saved\n",
          "src/added.js": "added\n",
        });
        return { tool: "bash", args: { command: "echo BROKEN > src/made.js" } };
      },
      () => {
        writeFiles(cwd, { "src/committed.js": "committed\n" });
        git(cwd, "add", "src/committed.js");
        git(cwd, "commit", "--message", "Mine");
        return reportStep({});
      },
    ];
    const extensions = [fixture("slow-permission.ts")];
    const { report } = await run("/code-simplify", { cwd, args: ["--exclude-tools", "subagent"], extensions, script });
    expect(report.edits).toMatchObject({
      kept: [],
      restored: ["src/cart.js", "src/made.js"],
      deleted: ["src/made.js"],
    });
    expect(["cart", "saved", "added", "committed"].map((name) => read(cwd, `src/${name}.js`))).toEqual([
      `${BUGGY_CART}// mine\n`,
      "saved\n",
      "added\n",
      "committed\n",
    ]);
  });

  it("keeps the edits, as unverified, when the check's program is not installed", async () => {
    const cwd = buggyRepo(manifest({ check: "no-such-linter ." }));
    const script = [write("src/cart.js", CART), reportStep({})];
    const { text } = await run("/code-simplify", { cwd, args: ["--exclude-tools", "subagent"], script });
    expect(text).toMatch(/nothing verified them: npm run check could not start.*no-such-linter/);
    expect(read(cwd, "src/cart.js")).toBe(CART);
  });

  it("still checks the edits of an agent that fails half way, and is then incomplete", async () => {
    const cwd = buggyRepo(project().files);
    const { text, code } = await run("/code-simplify", {
      cwd,
      args: ["--exclude-tools", "subagent"],
      script: [write("src/cart.js", "BROKEN"), { status: 400, message: "out of credit" }],
    });
    expect(text).toMatch(/Simplify incomplete.*out of credit/s);
    expect([read(cwd, "src/cart.js"), code]).toEqual([BUGGY_CART, 2]);
  });
});
