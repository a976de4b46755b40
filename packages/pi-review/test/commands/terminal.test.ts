import { answerReviewer, needs, reviewerOf, startTerminal, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { buggyRepo, CART, HUGE_CHANGE, never, OFF_BY_ONE, read, turnOf } from "../helpers.ts";

describe("in the terminal", needs("tmux"), () => {
  it("keeps what was found on Esc, opens the findings, and fixes one past a check that already fails", async () => {
    const cwd = buggyRepo();
    let hang = true;
    const findings = [OFF_BY_ONE, { ...OFF_BY_ONE, line: 4, title: "No price", scenario: "A **gift** is free" }];
    const steps = [{ tool: "write", args: { path: "src/cart.js", content: CART } }];
    const terminal = await startTerminal({
      packages: ["pi-review"],
      cwd,
      columns: 80,
      rows: 24,
      env: { EDITOR: `sh -c 'echo "editing $*"; read line' vim` },
      script: (request) => {
        if (hang && reviewerOf(request).name === "runtime") return never();
        return answerReviewer(request, { findings }) ?? steps[turnOf(request)];
      },
    });
    await terminal.submit("/code-review");
    expect(await terminal.waitFor(/3 of 4 agents finished.*▸ runtime: thinking/s)).toMatch(
      /✓ behaviour: 1 turn.*Esc cancels/s,
    );
    await terminal.press("Escape");
    await terminal.waitFor(/Review incomplete: 2 findings.*F1 ! high.*F2 {3}high/s);

    hang = false;
    const spent = terminal.requests.length;
    await terminal.submit("/code-review");
    await terminal.waitFor("Findings on main");
    expect(terminal.requests.length - spent).toBe(3);
    await terminal.press("Down", "Enter");
    await terminal.waitFor(/\+ {3}for \(let.*Scenario: A gift is free/s);
    await terminal.press("d");
    await terminal.waitFor("Why dismiss F2 (No price)?");
    await terminal.submit("meant");
    await terminal.waitFor(/1 dismissed.*Dismissed F2/s);
    await terminal.press("e");
    await terminal.waitFor(/editing \+3 .*cart.js/);
    await terminal.press("Enter");
    await terminal.waitFor("Findings on main");
    await terminal.press("F");
    await terminal.waitFor("No check was found");
    await terminal.submit("false");
    await terminal.waitFor("Save this check?");
    await terminal.press("Escape");
    await terminal.waitFor("Go on, and keep the edits");
    await terminal.press("Down", "Enter");
    await terminal.waitFor(/edits unverified.*\/findings undo/s);
    expect(read(cwd, "src/cart.js")).toBe(CART);

    writeFiles(cwd, { "new.js": "one\n" });
    writeFiles(terminal.agentDir, { "review/settings.json": '{"maxAgents":3}' });
    const before = terminal.requests.length;
    await terminal.submit("/code-review high");
    await terminal.waitFor(/Go past the ceiling of 3 agents.*needs 8 agents.*tokens/s);
    await terminal.press("Escape");
    await terminal.waitFor("/code-review was cancelled");
    expect(terminal.requests).toHaveLength(before);
  });

  it("saves a check, stops when it already fails, leads with what was undone, and asks past sixty agents", async () => {
    const cwd = buggyRepo();
    const steps = [
      { tool: "write", args: { path: "src/cart.js", content: "BROKEN" } },
      { tool: "review_report", args: { level: "simplify", findings: [] } },
    ];
    const terminal = await startTerminal({
      packages: ["pi-review"],
      args: ["--approve", "--exclude-tools", "subagent"],
      cwd,
      columns: 80,
      rows: 24,
      env: { PI_MAX_CONCURRENT_SUBAGENTS: "1" },
      script: (request) => (reviewerOf(request) ? never() : steps.shift()),
    });
    const verifyCommand = "test -f ready && grep -q total src/cart.js";
    await terminal.submit("/code-simplify");
    await terminal.waitFor("No check was found");
    await terminal.submit(verifyCommand);
    await terminal.waitFor("Save this check?");
    await terminal.press("Enter");
    await terminal.waitFor("Stop, with nothing edited");
    await terminal.press("Enter");
    await terminal.waitFor(/Simplify incomplete.*you chose to stop/s);
    expect([JSON.parse(read(cwd, ".pi/review/settings.json")), terminal.requests]).toEqual([{ verifyCommand }, []]);

    writeFiles(cwd, { ready: "" });
    await terminal.submit("/code-simplify src");
    await terminal.waitFor(/Simplify: .*1 file undone *\n Undone: src\/cart.js/);

    writeFiles(cwd, HUGE_CHANGE);
    await terminal.submit("/code-review high data.js");
    await terminal.waitFor(/Go past the ceiling of 60 agents.*needs 64 agents.*tokens/s);
    await terminal.press("Enter");
    await terminal.waitFor("0 of 64 agents finished");
  });

  it("shows each sub-agent, and Esc ends the batch", async () => {
    const call = { tool: "subagent", args: { mode: "parallel", prompts: ["a", "b"] } };
    const terminal = await startTerminal({
      packages: ["pi-review"],
      script: (_request, index) => (index === 0 ? call : never()),
    });
    await terminal.submit("go");
    await terminal.waitFor(/▸ agent 1: thinking.*▸ agent 2: thinking/s);
    await terminal.press("Escape");
    expect(await terminal.waitFor("before the batch was cancelled")).toContain("0 of 2 agents answered");
  });
});
