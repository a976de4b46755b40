import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRunning, messageText, startRpc, testdir, toolResultsOf, waitUntil } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { fixture, never, promptOf, run, toolsOf, turnOf } from "../helpers.ts";

const call = (args) => ({ tool: "subagent", args: { mode: "parallel", ...args } });

/** The parent makes `calls`, one a turn; `child` answers everyone else. */
const scripted = (calls, child) => (request) =>
  promptOf(request) === "go" ? calls[turnOf(request)] : child(promptOf(request), request);

const childrenOf = ({ requests }) => requests.filter((request) => promptOf(request) !== "go");

it("delivers any prompt whole, reports progress, and counts the cost", async () => {
  const prompts = [
    `${"日本語\u2028".repeat(20_000)}\n`,
    "--help",
    "@missing.txt",
    "/code-review",
    "  /skill:simplify ",
  ];
  const result = await run("go", {
    script: scripted(
      [call({ prompts: [...prompts, "/skill:simplify now"] })],
      (prompt) => `got ${prompt.length}\u2028`,
    ),
  });
  expect(childrenOf(result).map(promptOf).sort()).toEqual([...prompts, "\n/skill:simplify now"].sort());
  const [{ text, isError, usage }] = result.toolResults;
  expect(isError).toBe(false);
  expect(text).toMatch(/^6 of 6 agents answered.\n\n## Agent 1\ngot 80001\u2028\n\n## Agent 2\ngot 6/);
  expect(usage.output).toBe(60);
  expect(usage.cost.total).toBeGreaterThan(0.05);
  const updates = result.events.filter(({ type }) => type === "tool_execution_update");
  expect(JSON.stringify(updates)).toMatch(/▸ agent 3: thinking.*6 of 6 agents finished/s);
  expect(result.stderr).toBe("");
});

it("passes on the current model, thinking level and extensions", async () => {
  const pi = await startRpc({
    packages: ["pi-review"],
    extensions: [fixture("witness.ts")],
    script: scripted(
      [call({ prompts: ["inherit"] }), call({ mode: "single", prompts: ["own", "unused"], model: "scripted/m1" })],
      () => "ok",
    ),
  });
  await pi.send({ type: "set_model", provider: "scripted", modelId: "m2" });
  await pi.send({ type: "set_thinking_level", level: "low" });
  const results = toolResultsOf(await pi.prompt("go"));
  expect(childrenOf(pi)).toMatchObject([{ model: "m2", reasoning_effort: "low" }, { model: "m1" }]);
  expect(toolsOf(childrenOf(pi)[0])).toEqual(["bash", "crash", "edit", "read", "write"]);
  expect(results[1].text).toContain("single runs only the first prompt, so 1 did not run");
  const { data } = await pi.send({ type: "get_session_stats" });
  expect(data.tokens.output).toBe(10 * pi.requests.length);
});

it("gives children the user's flags, ends one that lingers, and keeps what it wrote beside a call", async () => {
  const steps = [["THE REPORT", { tool: "write", args: { path: "a.txt", content: "" } }], "See above."];
  const result = await run("go", {
    extensions: [fixture("guard.ts")],
    args: ["--guard", "--append-system-prompt", "HOUSE RULE"],
    script: scripted([call({ mode: "chain", prompts: ["first", "second"] })], (prompt, request) =>
      prompt === "first" ? steps[turnOf(request)] : "ok",
    ),
  });
  const [first, afterWrite, second] = childrenOf(result);
  expect(messageText(first.messages[0])).toContain("HOUSE RULE");
  expect(messageText(afterWrite.messages.at(-1))).toContain("GUARDED");
  expect(existsSync(join(result.cwd, "a.txt"))).toBe(false);
  expect(promptOf(second)).toContain("THE REPORT");
  expect(result.toolResults[0].text).toMatch(/^2 of 2 agents answered.*See above.*THE REPORT/s);
});

it("runs a call whose agents can write in its turn, and calls that only read together", async () => {
  const shell = (command) => ({ tool: "bash", args: { command } });
  const reading = (prompt) => call({ prompts: [prompt], tools: ["read"] });
  const writing = [shell("sleep 1; echo 1 > log"), call({ prompts: ["write"] }), shell("echo 3 >> log")];
  const arrived = new Set();
  const result = await run("go", {
    script: scripted([[reading("a"), reading("b")], writing], (prompt, request) => {
      if (prompt === "write") return [shell("echo 2 >> log")][turnOf(request)];
      arrived.add(prompt);
      return waitUntil(() => arrived.size === 2 && "together");
    }),
  });
  expect(result.toolResults.filter(({ text }) => text.endsWith("together"))).toHaveLength(2);
  expect(readFileSync(join(result.cwd, "log"), "utf8")).toBe("1\n2\n3\n");
});

it("forgives fillers, and says when one left the agents with no tools", async () => {
  const calls = [
    call({ prompts: ["empty"], tools: [], model: "" }),
    call({ prompts: ["listed"], tools: ["read"], model: "", maxTurns: 0 }),
  ];
  const result = await run("go", { script: scripted(calls, () => "ok") });
  expect(childrenOf(result).map(toolsOf)).toEqual([[], ["read"]]);
  expect(result.toolResults.map(({ text }) => text.split("ok")[1])).toEqual([
    "\n\nThe agents had no tools, since tools was empty. Leave it out, or list some.",
    "",
  ]);
});

it("chains answers, and stops at a failure", async () => {
  const result = await run("go", {
    script: scripted([call({ mode: "chain", prompts: ["first", "second", "third"] })], (prompt) =>
      prompt === "first" ? "FORTY-TWO" : { status: 400, message: "quota gone" },
    ),
  });
  expect(childrenOf(result).map(promptOf)).toEqual(["first", expect.stringMatching(/^second\n.*FORTY-TWO$/s)]);
  expect(result.toolResults[0].text).toMatch(
    /FORTY-TWO.*Agent 2 failed: the model failed: .*quota gone.*1 later prompt did not run/s,
  );
});

it("keeps the other results when one fails, and is an error when all do", async () => {
  const long = "line\n".repeat(30_000);
  const steps = { fine: long, crash: { tool: "crash" }, refuse: { status: 400, message: "bad key" } };
  const result = await run("go", {
    extensions: [fixture("witness.ts")],
    script: scripted(
      [
        call({ prompts: ["fine", "crash"] }),
        call({ prompts: ["refuse"] }),
        call({ prompts: ["fine"], model: "nowhere/none" }),
        call({ prompts: [] }),
        call({ prompts: ["fine", " "] }),
        call({ prompts: ["fine"], tools: ["reed"] }),
      ],
      (prompt) => steps[prompt],
    ),
  });
  const [mixed, ...errors] = result.toolResults;
  expect(mixed).toMatchObject({
    isError: false,
    text: expect.stringContaining("Agent 2 failed: pi exited 7: out of luck"),
  });
  expect(readFileSync(JSON.parse(/more bytes: read (\{.*\})/.exec(mixed.text)[1]).path, "utf8")).toBe(long);
  expect(errors).toMatchObject(
    [/bad key/, /nowhere\/none/, /between 1 and 64/, /Prompt 2 is empty/, /no tool named reed/].map((text) => ({
      isError: true,
      text: expect.stringMatching(text),
    })),
  );
});

it("limits turns: 25 by default, an answer on the last one counts, and 0 gives no tools", async () => {
  const look = { tool: "read", args: { path: "a.txt" } };
  const result = await run("go", {
    cwd: testdir({ "a.txt": "a" }),
    script: scripted(
      [
        call({ prompts: ["endless"] }),
        call({ prompts: ["just in time"], maxTurns: 3 }),
        call({ prompts: ["none"], maxTurns: 0 }),
      ],
      (prompt, request) =>
        prompt === "endless" || (prompt === "just in time" && turnOf(request) < 2) ? look : "answer",
    ),
  });
  const byPrompt = Object.groupBy(childrenOf(result), promptOf);
  expect(byPrompt.endless).toHaveLength(25);
  expect(messageText(byPrompt["just in time"][2].messages.at(-1))).toContain("next turn is your last");
  expect(byPrompt.none.map(toolsOf)).toEqual([[]]);
  expect(result.toolResults).toMatchObject([
    { isError: true, text: expect.stringContaining("limit of 25 turns") },
    { isError: false, text: expect.stringMatching(/answer$/) },
    { isError: false, text: expect.stringMatching(/answer\n\nWith maxTurns 0/) },
  ]);
});

it.each([
  [undefined, 2],
  ["1", 1],
  ["3", 3],
])("nests only by whitelist, with PI_SUBAGENT_MAX_SPAWN_DEPTH=%s", async (limit, deepest) => {
  const deeper = (depth) => call({ prompts: [String(depth + 1)], tools: ["subagent", "read"] });
  const result = await run("go", {
    env: { PI_SUBAGENT_MAX_SPAWN_DEPTH: limit },
    script: scripted([deeper(0)], (prompt, request) =>
      turnOf(request) === 0 && toolsOf(request).includes("subagent") ? deeper(Number(prompt)) : "ok",
    ),
  });
  expect(Math.max(...childrenOf(result).map(promptOf).map(Number))).toBe(deepest);
  expect(result.toolResults[0].usage.output).toBe(10 * childrenOf(result).length);
});

it("runs no more at once than PI_MAX_CONCURRENT_SUBAGENTS, across calls", async () => {
  const pids = join(testdir({ pids: "" }), "pids");
  const alive = [];
  await run("go", {
    extensions: [fixture("witness.ts")],
    env: { PI_MAX_CONCURRENT_SUBAGENTS: "1", PIDS: pids },
    script: scripted([[call({ prompts: ["a", "b"] }), call({ prompts: ["c"] })]], () => {
      alive.push(readFileSync(pids, "utf8").trim().split("\n").map(Number).filter(isRunning).length);
      return "ok";
    }),
  });
  expect(alive).toEqual([1, 1, 1]);
});

it.each(["PI_SUBAGENT_IDLE_SECONDS", "PI_SUBAGENT_TIMEOUT_SECONDS"])("ends a hung child after %s", async (name) => {
  const result = await run("go", { env: { [name]: "1" }, script: scripted([call({ prompts: ["hang"] })], never) });
  expect(result.toolResults[0]).toMatchObject({
    isError: true,
    text: expect.stringMatching(`timed out after 1 s.*${name}`),
  });
});

describe("no child is left", () => {
  async function startHanging() {
    const file = join(testdir({ pids: "" }), "pids");
    const pi = await startRpc({
      packages: ["pi-review"],
      extensions: [fixture("witness.ts")],
      env: { PIDS: file, PI_MAX_CONCURRENT_SUBAGENTS: "2" },
      script: scripted([call({ prompts: ["a", "b", "queued"] })], never),
    });
    await pi.send({ type: "prompt", message: "go" });
    await waitUntil(() => childrenOf(pi).length === 2);
    const pids = () => readFileSync(file, "utf8").trim().split("\n").map(Number);
    expect(pids().map(isRunning)).toEqual([true, true]);
    return { pi, pids };
  }

  it("after an abort, which also drops those still waiting", async () => {
    const { pi, pids } = await startHanging();
    await pi.send({ type: "abort" });
    await pi.waitFor(({ type }) => type === "tool_execution_end");
    expect(pids().map(isRunning)).toEqual([false, false]);
    expect(toolResultsOf(pi.events)).toMatchObject([{ isError: true, text: expect.stringContaining("cancelled") }]);
  });

  it("after the parent is killed", async () => {
    const { pi, pids } = await startHanging();
    pi.child.kill("SIGKILL");
    await waitUntil(() => !pids().some(isRunning));
  });
});

it.each(["on", "future"])("gives only read-only tools while plan mode is %s", async (PLAN_MODE) => {
  const result = await run(["go", "/effects"], {
    extensions: [fixture("neighbours.ts")],
    env: { PLAN_MODE },
    script: scripted(
      [call({ prompts: ["default"] }), call({ prompts: ["asked"], tools: ["bash", "read", "write"] })],
      () => "ok",
    ),
  });
  expect(childrenOf(result).map(toolsOf)).toEqual([["find", "grep", "ls", "read"], ["read"]]);
  expect(result.toolResults[1].text).toContain("Plan mode is on");
  const effects = result.entries.find(({ customType }) => customType === "effects").data;
  expect(effects.map((reply) => reply.value?.effect ?? reply.status)).toEqual(["read", "read", "read", "absent"]);
});

it("passes on the user's trust in a project, but not to an extension that arrived later", async () => {
  const extension = { path: ".pi/extensions/witness.ts", content: readFileSync(fixture("witness.ts"), "utf8") };
  const loadsIt = async (steps, options) => {
    const PIDS = join(testdir({ pids: "" }), "pids");
    const result = await run("go", {
      ...options,
      env: { PIDS },
      script: scripted([...steps, call({ prompts: ["a"] })], () => "ok"),
    });
    expect(childrenOf(result)).toHaveLength(1);
    return readFileSync(PIDS, "utf8") !== "";
  };
  expect(await loadsIt([], { cwd: testdir({ [extension.path]: extension.content }), args: ["--approve"] })).toBe(true);
  expect(await loadsIt([{ tool: "write", args: extension }])).toBe(false);
});
