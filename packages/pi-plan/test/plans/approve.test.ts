import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runPi, toolResultsOf, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import {
  allText,
  bash,
  configure,
  outputs,
  planFiles,
  stateOf,
  statusOf,
  toolNames,
  uiRequests,
  writePlan,
} from "../helpers.ts";
import { sharePi } from "../shared-pi.ts";

const newSession = sharePi({ settings: { compaction: { keepRecentTokens: 1 } } });
const PLANNING = { packages: ["pi-plan"], args: ["--plan"] };
const question = (options = ["Redis", "In memory"]) => ({
  tool: "ask_plan_question",
  args: { question: "Which store?", options },
});

async function approve(pi, command) {
  const from = pi.events.length;
  await pi.prompt(command);
  await pi.waitFor(({ type }) => type === "agent_settled", from);
}

describe("ask_plan_question", () => {
  it("returns a choice, a typed answer or a dismissal", async () => {
    const replies = ["2. In memory", "Type my own answer", "SQLite", undefined, "Files", "Disk", "Tape"];
    const pi = await newSession({
      script: [question(), question(), question(), question([]), question([""]), question(null)],
      onUi: () => {
        const value = replies.shift();
        return value ? { value } : undefined;
      },
    });
    expect(toolResultsOf(await pi.prompt("plan")).map(({ text }) => text)).toEqual([
      "The user chose: In memory",
      "The user wrote: SQLite",
      "The user dismissed the question without answering.",
      "The user wrote: Files",
      "The user wrote: Disk",
      "The user wrote: Tape",
    ]);
  });
});

it("saves no plan when plan mode ends while the model is writing one", async () => {
  const leavePlanMode = async () => {
    await pi.send({ type: "prompt", message: "/plan" });
    return writePlan();
  };
  const pi = await newSession({ script: [leavePlanMode] });
  expect(toolResultsOf(await pi.prompt("plan"))[0].text).toContain("only in plan mode");
  expect(existsSync(join(pi.cwd, ".agents"))).toBe(false);
});

describe("/plan-approve", () => {
  it("offers its choices, and implements the plan as the user edited it", async () => {
    const picks = [3, 0];
    const pi = await newSession({
      script: [
        [writePlan("1. Forget it.", "Old"), writePlan(), bash("cat .agents/plans/*")],
        "planned",
        bash("touch done.txt"),
      ],
      onUi: ({ options }) => ({ value: options[picks.shift()] }),
    });
    // The calls of one message take effect in their order.
    expect(toolResultsOf(await pi.prompt("plan it"))[2].text).toContain("1. Add the greeting.");
    const path = planFiles(pi.cwd).find((each) => each.endsWith("add-greeting.md"));
    expect(readFileSync(path, "utf8")).toBe("# Add greeting\n\n1. Add the greeting.\n");
    expect(uiRequests(await pi.prompt("/plan-approve"), "select")[0]?.options).toHaveLength(5);
    expect(statusOf(pi.events)).toBe("plan mode");

    appendFileSync(path, "2. Added by the user.\n");
    await approve(pi, "/plan-approve");
    expect(allText(pi.requests[2])).toMatch(/plan it[\s\S]*2\. Added by the user/);
    expect(toolNames(pi.requests[2])).toEqual(["read", "bash", "edit", "write"]);
    expect(existsSync(join(pi.cwd, "done.txt"))).toBe(true);
    expect(outputs(await pi.prompt("/plan-approve current"))[0]).toContain("No plan is waiting");
  });

  it("hands over to a new session with the plan, the model and its normal thinking level", async () => {
    const pi = await newSession({ planning: false, script: [writePlan(), "planned", bash("touch done.txt")] });
    await pi.send({ type: "set_model", provider: "scripted", modelId: "m2" });
    await pi.send({ type: "set_thinking_level", level: "low" });
    await pi.prompt("/plan");
    await pi.send({ type: "set_thinking_level", level: "high" });
    await pi.prompt("a secret of the planning talk");
    const planning = await stateOf(pi);
    await approve(pi, "/plan-approve new");
    expect(pi.requests[2]).toMatchObject({ model: "m2", reasoning_effort: "low" });
    expect(allText(pi.requests[2])).toContain("1. Add the greeting.");
    expect(allText(pi.requests[2])).not.toContain("secret");
    expect(existsSync(join(pi.cwd, "done.txt"))).toBe(true);
    expect(readFileSync((await stateOf(pi)).sessionFile, "utf8")).toContain(planning.sessionFile);
  });

  it("plans a task, takes feedback, and lets another model build", async () => {
    const replies = ["Send feedback", "Use a map."];
    const pi = await newSession({
      planning: false,
      script: [writePlan(), "planned", writePlan("1. Use a map."), "revised"],
      onUi: () => ({ value: replies.shift() }),
    });
    const settings = { planDirectory: "docs/my plans", verifyCommand: "make check" };
    configure(pi, { ...settings, implementModel: "nobody/m2" });
    await pi.send({ type: "set_model", provider: "scripted", modelId: "m1" });
    await approve(pi, "/plan add a greeting");
    expect(allText(pi.requests[0])).toMatch(/Plan mode is on[\s\S]*add a greeting/);

    await approve(pi, "/plan-approve");
    expect(uiRequests(pi.events, "select")[0].title).toMatch(/docs\/my plans\/.*\nCheck: `make check`/);
    expect(allText(pi.requests[2])).toMatch(/Use a map\.\n\nRevise the plan in docs\/my plans/);
    expect(outputs(await pi.prompt("/plan-approve current"))[0]).toMatch(/"nobody\/m2" is no model.*still waiting/);

    configure(pi, { ...settings, implementModel: "scripted/m2:low" });
    for (const destination of ["current", "new"]) {
      const [saved] = readdirSync(join(pi.cwd, "docs/my plans"));
      await approve(pi, `/plan-approve ${destination} ${destination === "new" ? saved : ""}`);
      expect(pi.requests.at(-1)).toMatchObject({ model: "m2", reasoning_effort: "low" });
      expect(await stateOf(pi)).toMatchObject({ sessionName: "Add greeting" });
      await pi.prompt("/plan");
      expect((await stateOf(pi)).model.id).toBe("m1");
    }
  });

  it("lists the plans of other sessions, and takes one by a choice or by its file", async () => {
    const picks = [undefined, 1];
    const pi = await newSession({
      planning: false,
      onUi: ({ options }) => (options[picks[0]] ? { value: options[picks.shift()] } : picks.shift()),
    });
    writeFiles(pi.cwd, {
      ".agents/plans/2026-01-01-old.md": "\uFEFF# Old plan\r\n\r\n1. The old step.\r\n",
      ".agents/plans/2026-02-01-new.md": "# New plan\n",
      "notes/my idea.md": "The step of my own.\n",
    });
    expect(outputs(await pi.prompt("/plan-approve list"))[0]).toMatch(/new\.md {2}New plan\n.*old\.md {2}Old plan\n/);
    await approve(pi, "/plan-approve current");
    expect(allText(pi.requests.at(-1))).toContain("1. The old step.");
    await approve(pi, "/plan-approve new notes/my idea.md");
    expect(allText(pi.requests.at(-1))).toContain("The step of my own.");
    expect(outputs(await pi.prompt("/plan-approve new nothing.md"))[0]).toContain('"nothing.md" is not a plan file');
  });

  it("takes a plan that an earlier session wrote, from planDirectory", async () => {
    const pi = await newSession({
      script: [writePlan("1. The earlier step."), "planned"],
      onUi: ({ options }) => ({ value: options[0] }),
    });
    configure(pi, { planDirectory: "docs/plans" });
    await pi.prompt("a secret of the planning talk");
    await pi.send({ type: "new_session" });
    await approve(pi, "/plan-approve");
    expect(uiRequests(pi.events, "select")[0].options).toEqual([
      expect.stringMatching(/^docs\/plans\/.*Add greeting$/),
    ]);
    expect(allText(pi.requests[2])).toContain("1. The earlier step.");
    expect(allText(pi.requests[2])).not.toContain("secret");
    expect(existsSync(join(pi.cwd, ".agents"))).toBe(false);
  });

  it("explains each refusal, and stays in plan mode", async () => {
    const deletePlan = () => {
      rmSync(planFiles(cwd())[0]);
      return "deleted";
    };
    const pi = await newSession({ script: [writePlan(), "planned", deletePlan] });
    const cwd = () => pi.cwd;
    for (const prompt of [
      "/plan-approve",
      "plan",
      "/plan-approve now",
      "/plan-approve flow",
      "x",
      "/plan-approve new",
    ]) {
      await pi.prompt(prompt);
    }
    expect(outputs(pi.events).slice(1)).toEqual(
      [/No plan is waiting/, /"now" is not a choice/, /needs pi-review.*pi install/, /no longer exists/].map((text) =>
        expect.stringMatching(text),
      ),
    );
    expect(statusOf(pi.events)).toBe("plan mode");
  });

  it("finishes a one-shot run, with the plan back in the very next request after a compaction in its middle", async () => {
    const steps = [
      writePlan("1. The one step."),
      "planned",
      bash("seq 1 9000"),
      bash("touch done.txt; seq 2 9000"),
      "implemented",
    ];
    const { requests, ...run } = await runPi({
      ...PLANNING,
      mode: "print",
      settings: { compaction: { keepRecentTokens: 1, reserveTokens: 194_000 } },
      script: (request) => (request.tools?.length ? steps.shift() : "A summary."),
      prompt: ["plan", "/plan-approve current"],
    });
    expect(run).toMatchObject({ code: 0, stdout: "implemented\n", stderr: "" });
    expect(existsSync(join(run.cwd, "done.txt"))).toBe(true);
    const compacted = requests.filter((request) => request.tools?.length && allText(request).includes("A summary."));
    expect(compacted.length).toBeGreaterThan(0);
    for (const request of compacted) expect(allText(request)).toMatch(/approved earlier[\s\S]*The one step/);
  });

  it("restores the draft, and later the approved plan, after compaction", async () => {
    const pi = await newSession({
      script: [writePlan("1. The one step.")],
    });
    const requestAfterCompaction = async () => {
      await pi.prompt("filler");
      expect(await pi.send({ type: "compact" })).toMatchObject({ success: true });
      await pi.prompt("go on");
      return allText(pi.requests.at(-1));
    };
    await pi.prompt("plan");
    expect(await requestAfterCompaction()).toMatch(/has not approved it[\s\S]*The one step/);
    await approve(pi, "/plan-approve current");
    // The draft stays where it was, and the approval adds the one copy that counts.
    const [, approval] = allText(pi.requests.at(-1)).split("It replaces any earlier draft");
    expect(approval.match(/The one step/g)).toHaveLength(1);
    expect(allText(pi.requests.at(-1))).not.toContain("approved earlier");
    rmSync(planFiles(pi.cwd)[0]);
    expect(await requestAfterCompaction()).toMatch(/approved earlier[\s\S]*The one step/);
  });
});
