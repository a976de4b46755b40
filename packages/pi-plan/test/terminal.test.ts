import { join } from "node:path";
import { messageText, needs, startTerminal, testdir } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { bash, writePlan } from "./helpers.ts";

const FOOTER = /^plan mode$/m;
const PREFILLED = /─\n ?\/plan-approve *\n─/;

const lastPrompt = ({ requests }) => messageText(requests.at(-1).messages.findLast(({ role }) => role === "user"));

describe("in a terminal", needs("tmux"), () => {
  it("goes from the shortcut through a confirmation and a question to feedback and approval", async () => {
    const question = { tool: "ask_plan_question", args: { question: "Which store?", options: ["Redis", "Memory"] } };
    const revision = writePlan("1. Add the greeting.\n2. Test it.");
    const pi = await startTerminal({
      packages: ["pi-plan"],
      rows: 45,
      script: [
        bash("node -p 1 # \x1b[31m"),
        question,
        writePlan(),
        "Planned.",
        writePlan("1. Say **hello** to `name`."),
        "Redrafted.",
        writePlan(),
        "Restored.",
        writePlan(),
        "Pasted.",
        revision,
        "Revised.",
        "Noted.",
        "Implemented.",
      ],
      env: { EDITOR: `sh ${join(testdir({ edit: 'echo "3. Edited by the user." >> "$1"' }), "edit")}` },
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
    await pi.waitFor("c comment");
    await pi.press("Down", "c");
    await pi.waitFor("Comment on: 1. Add the greeting.");
    await pi.submit("Which one?");
    await pi.waitFor("» Which one?");
    await pi.press("Escape");
    await pi.waitFor((screen) => !screen.includes("c comment"));
    await pi.submit("draft it again");
    await pi.waitFor((screen) => screen.includes("Redrafted.") && PREFILLED.test(screen));
    await pi.press("Enter");
    expect(await pi.waitFor("c comment")).toMatch(/No longer in the plan:.*\n.*Add the greeting.*\n.*» Which one\?/);
    expect(await pi.screen()).toMatch(/│.* 1\. Say hello to name\. +│/);
    await pi.press("G", "c");
    await pi.waitFor("Comment on: 1. Add the greeting.");
    await pi.press("C-u", "Enter");
    expect(await pi.waitFor("c comment")).not.toContain("No longer");
    await pi.press("Escape");
    await pi.waitFor((screen) => !screen.includes("c comment"));
    await pi.submit("go back");
    await pi.waitFor((screen) => screen.includes("Restored.") && PREFILLED.test(screen));
    await pi.submit("\rpasted after an empty line");
    await pi.waitFor((screen) => screen.includes("Pasted.") && PREFILLED.test(screen));
    expect(lastPrompt(pi)).toBe("pasted after an empty line");

    await pi.type("one more thing");
    await pi.press("Enter");
    await pi.waitFor((screen) => screen.includes("Revised.") && PREFILLED.test(screen));
    expect(lastPrompt(pi)).toBe("one more thing");

    await pi.press("Enter");
    expect(await pi.waitFor("c comment")).toMatch(/1\. Add the greeting[\s\S]*No check was found/);
    await pi.press("d");
    expect(await pi.waitFor("Changes since")).toMatch(/│ +\+ +4 2\. Test it\./);
    await pi.press("Escape");
    await pi.waitFor("c comment");
    await pi.press("e");
    await pi.waitFor("3. Edited by the user.");
    await pi.press("Down", "Down", "c");
    await pi.waitFor("Comment on: 2. Test it.");
    await pi.submit("With what?");
    await pi.waitFor("» With what?");
    await pi.press("f");
    await pi.waitFor("Send 1 comment");
    await pi.submit("Nearly there.");
    await pi.waitFor("Noted.");
    expect(lastPrompt(pi)).toMatch(/^Nearly there\.\n\n> 2\. Test it\.\n\nWith what\?\n\nRevise the plan/);

    // Typed key by key, so that the list of completions opens.
    await pi.type("/plan-approve ne");
    await pi.waitFor("→ new");
    await pi.type("w");
    await pi.waitFor((screen) => screen.includes("/plan-approve new") && !screen.includes("→ new"));
    await pi.press("Enter");
    expect(await pi.waitFor("Implemented.")).not.toMatch(FOOTER);
    expect(lastPrompt(pi)).toContain("3. Edited by the user.");
  });

  it("shows the start of a long command on a small screen, and keeps what the user has typed", async () => {
    const long = bash(`node - <<END\n${"console.log(1);\n".repeat(30)}END`);
    const typed = Promise.withResolvers();
    const pi = await startTerminal({
      packages: ["pi-plan"],
      args: ["--plan", "plan a cache"],
      columns: 80,
      rows: 24,
      script: [long, writePlan(), () => typed.promise],
    });
    expect(await pi.waitFor("Allow once")).toMatch(/allow this command.*\n.*node - <<END[\s\S]*to scroll/);
    await pi.press("Escape");
    await pi.waitFor("Saved as");
    await pi.type("half a thought");
    await pi.waitFor("half a thought");
    typed.resolve("Planned.");
    const screen = await pi.waitFor("The plan is ready");
    expect(screen).toContain("half a thought");
    expect(pi.requests[0].messages.filter(({ role }) => role === "user")).toHaveLength(1);
  });
});
