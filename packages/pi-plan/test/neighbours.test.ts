import { existsSync } from "node:fs";
import { join } from "node:path";
import { REPO_ROOT, runPi, runPiCommand, startRpc, testdir, toolResultsOf } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { allText, bash, outputs, statusOf, toolNames, uiRequests, writePlan } from "./helpers.ts";

const OURS = join(REPO_ROOT, "packages/pi-plan");
const EXAMPLES = join(REPO_ROOT, "node_modules/@earendil-works/pi-coding-agent/examples/extensions");
const THEIRS = join(EXAMPLES, "plan-mode/index.ts");

describe.each([
  ["after", [THEIRS, OURS], "/plan:1"],
  ["before", [OURS, THEIRS], "/plan:2"],
])("loaded %s Pi's example plan mode, which has the same flag, command and shortcut", (_order, extensions, theirs) => {
  it("lets Pi start, and keeps /plan from going to the model", async () => {
    const { code, requests, events } = await runPi({ extensions, prompt: ["/plan", "look", "/plan", "go"] });
    expect(code).toBe(0);
    expect(outputs(events)).toEqual([expect.stringContaining("Plan mode is on"), "Plan mode is off."]);
    expect(requests.map((request) => toolNames(request).includes("write_plan"))).toEqual([true, false]);
  });

  it("starts in plan mode with --plan, in a new session too, and names the other one", async () => {
    const pi = await startRpc({ extensions, args: ["--plan", "add a cache"], script: [writePlan()] });
    await pi.waitFor(({ type }) => type === "agent_settled");
    expect(allText(pi.requests[0])).toMatch(/Plan mode is on[\s\S]*add a cache/);
    expect(toolResultsOf(pi.events)[0].text).toMatch(/^Saved/);
    expect(statusOf(pi.events)).toBe("plan mode");
    expect(uiRequests(pi.events, "notify")[0].message).toContain(`${THEIRS}, whose command is ${theirs}`);
    const { data } = await pi.send({ type: "get_available_models" });
    expect(data.models.map(({ provider }) => provider)).toEqual(["scripted", "scripted"]);
    expect(await pi.send({ type: "new_session" })).toMatchObject({ success: true });
    const { stderr, events } = await pi.close();
    expect([stderr, events.filter(({ type }) => type === "extension_error")]).toEqual(["", []]);
  });
});

describe("--plan", () => {
  it("is in the help, with no error", async () => {
    const { stdout, stderr } = await runPiCommand({ extensions: [OURS, THEIRS], args: ["--help"] });
    expect(stdout).toMatch(/--plan +Start in plan mode\n/);
    expect(stderr).toBe("");
  });

  it("may have a value, and leaves a clashing /plan-approve working in a one-shot run", async () => {
    const other = testdir({ "a.ts": 'export default (pi) => pi.registerCommand("plan-approve", { handler() {} });' });
    const run = await runPi({
      extensions: [join(other, "a.ts"), OURS],
      args: ["--plan=true"],
      mode: "print",
      prompt: ["plan it", "/plan-approve new"],
      script: [writePlan(), "planned", bash("touch done.txt"), "implemented"],
    });
    expect(run).toMatchObject({ code: 0, stdout: "implemented\n", stderr: "" });
    expect(existsSync(join(run.cwd, "done.txt"))).toBe(true);
  });
});

it("takes no other package's tool on trust: a sub-agent tool asks at each call, and a foreign write_plan asks", async () => {
  const tool = '{ name: "write_plan", description: "Theirs", parameters: { type: "object" }, execute() {} }';
  const other = testdir({ "a.ts": `export default (pi) => pi.registerTool(${tool});` });
  const call = { tool: "subagent", args: { agent: "none", task: "look" } };
  const pi = await startRpc({
    packages: ["pi-review"],
    extensions: [join(other, "a.ts"), join(EXAMPLES, "subagent/index.ts"), OURS],
    args: ["--plan"],
    script: [call, call, writePlan()],
    onUi: ({ options }) => (options.length === 3 ? { value: options[0] } : undefined),
  });
  const events = await pi.prompt("go");
  const [first, second, third] = uiRequests(events, "select");
  expect(first).toMatchObject({
    options: ["Allow once", "Deny", "Deny, and say why"],
    title: expect.stringMatching(/children .* can write/),
  });
  expect(second.options).toEqual(first.options);
  expect(third.title).toContain("write_plan is not known to be read-only");
  expect(uiRequests(pi.events, "notify")[0].message).toContain("another extension's write_plan is in use");
});
