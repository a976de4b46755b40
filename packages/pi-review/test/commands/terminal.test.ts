import { answerReviewer, hasTerminal, reviewerOf, startTerminal } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { buggyRepo, CART, never, OFF_BY_ONE, read, turnOf } from "../helpers.ts";

describe.skipIf(!hasTerminal())("in the terminal (needs tmux)", () => {
  it("shows each reviewer, cancels on Esc, and then reviews and fixes", async () => {
    const cwd = buggyRepo({ "package.json": '{"scripts":{"check":"true"}}' });
    let hang = true;
    const steps = [{ tool: "write", args: { path: "src/cart.js", content: CART } }];
    const terminal = await startTerminal({
      packages: ["pi-review"],
      cwd,
      rows: 50,
      script: (request) => {
        if (hang && reviewerOf(request).name === "runtime") return never();
        return answerReviewer(request, { findings: [OFF_BY_ONE] }) ?? steps[turnOf(request)];
      },
    });
    await terminal.submit("/code-review");
    expect(await terminal.waitFor(/3 of 4 agents finished.*▸ runtime: thinking/s)).toMatch(
      /✓ behaviour: 1 turn.*Esc cancels/s,
    );
    await terminal.press("Escape");
    await terminal.waitFor("/code-review was cancelled.");

    hang = false;
    await terminal.submit("/code-review low --fix");
    await terminal.waitFor("The edits were kept: npm run check passed.");
    expect(read(cwd, "src/cart.js")).toBe(CART);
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
