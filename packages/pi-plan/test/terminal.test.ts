import { hasTerminal, startTerminal } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { bash, writePlan } from "./helpers.ts";

const FOOTER = /^plan mode$/m;
const PREFILLED = /─\n ?\/plan-approve *\n─/;

describe.skipIf(!hasTerminal())("in a terminal (needs tmux)", () => {
  it("goes from the shortcut through a confirmation and a question to approval", async () => {
    const question = { tool: "ask_plan_question", args: { question: "Which store?", options: ["Redis", "Memory"] } };
    const pi = await startTerminal({
      packages: ["pi-plan"],
      rows: 45,
      script: [bash("node -p 1 # \x1b[31m"), question, writePlan(), "Planned.", "Noted.", "Implemented."],
    });
    // Pi lists its extensions once their shortcuts are bound.
    await pi.waitFor("[Extensions]");
    await pi.press("C-M-p");
    await pi.waitFor(FOOTER);
    await pi.submit("plan a cache");
    expect(await pi.waitFor("Allow once")).toContain("node -p 1 # \\x1b[31m");
    await pi.press("Escape");
    await pi.waitFor("Type my own answer");
    await pi.press("Down", "Enter");
    expect(await pi.waitFor(PREFILLED)).toMatch(/The user chose: Memory[\s\S]*1\. Add the greeting/);

    await pi.press("Enter");
    await pi.waitFor("Keep planning");
    await pi.press("Escape");
    await pi.waitFor((screen) => !screen.includes("Keep planning"));
    await pi.submit("one more thing");
    expect(await pi.waitFor((screen) => screen.includes("Noted.") && !screen.includes("Working"))).not.toMatch(
      PREFILLED,
    );

    await pi.submit("/plan-approve new");
    expect(await pi.waitFor("Implemented.")).not.toMatch(FOOTER);
  });

  it("does not replace what the user has typed", async () => {
    const typed = Promise.withResolvers();
    const pi = await startTerminal({
      packages: ["pi-plan"],
      args: ["--plan", "plan a cache"],
      rows: 45,
      script: [writePlan(), () => typed.promise],
    });
    await pi.waitFor("Saved as");
    await pi.type("half a thought");
    await pi.waitFor("half a thought");
    typed.resolve("Planned.");
    const screen = await pi.waitFor("The plan is ready");
    expect(screen).toContain("half a thought");
    expect(screen.match(/plan a cache/g)).toHaveLength(1);
  });
});
