import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, runPi, startRpc, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";
import { fixture, stateOf, uiRequests } from "../helpers.ts";

const packages = ["pi-plan"];
const levelOf = async (pi) => (await stateOf(pi)).thinkingLevel;
const setLevel = (pi, level) => pi.send({ type: "set_thinking_level", level });
const setModel = (pi, modelId) => pi.send({ type: "set_model", provider: "scripted", modelId });

async function levelAtStart(sandbox, ...args) {
  await runPi({ sandbox, packages, args });
  return sandbox.requests.at(-1).reasoning_effort;
}

describe("thinking levels", () => {
  it("are kept apart for each mode and model, across restarts, and follow the mode through /tree", async () => {
    const sandbox = await createSandbox({
      settings: { defaultThinkingLevel: "medium" },
      script: ["normal", "planning"],
    });
    const pi = await startRpc({ sandbox, packages, extensions: [fixture("session-tools.ts")] });
    await pi.prompt("one");
    await pi.prompt("/plan");
    await setLevel(pi, "high");
    await pi.prompt("two");
    await pi.prompt("/go-to normal");
    expect(await levelOf(pi)).toBe("medium");
    await pi.prompt("/go-to planning");
    expect(await levelOf(pi)).toBe("high");

    await pi.prompt("/plan");
    expect(await levelOf(pi)).toBe("medium");
    await setLevel(pi, "low");
    await pi.prompt("/plan");
    expect(await levelOf(pi)).toBe("high");
    await setModel(pi, "m2");
    expect(await levelOf(pi)).toBe("medium");
    await setLevel(pi, "minimal");
    await setModel(pi, "m1");
    expect(await levelOf(pi)).toBe("high");
    await pi.close();

    await runPi({ sandbox, packages, prompt: ["one", "/plan", "two"] });
    expect(sandbox.requests.slice(-2).map((request) => request.reasoning_effort)).toEqual(["low", "high"]);
    expect(await levelAtStart(sandbox, "--model", "scripted/m2", "--plan")).toBe("minimal");
    // This is also how a child agent gets its parent's level.
    expect(await levelAtStart(sandbox, "--thinking", "medium")).toBe("medium");
  });

  it("keep the changes of two Pi processes, and report a damaged file without touching it", async () => {
    const sandbox = await createSandbox();
    const [normal, planning] = await Promise.all([[], ["--plan"]].map((args) => startRpc({ sandbox, packages, args })));
    await Promise.all([levelOf(normal), levelOf(planning)]);
    await Promise.all([setLevel(normal, "minimal"), setLevel(planning, "high")]);
    await planning.close();
    await normal.prompt("/plan");
    expect(await levelOf(normal)).toBe("high");
    await normal.send({ type: "new_session" });
    expect(await levelOf(normal)).toBe("minimal");

    const name = "plan/thinking/scripted%2Fm1.normal.json";
    writeFiles(sandbox.agentDir, { [name]: '{"version": 1, "lev' });
    const from = normal.events.length;
    await normal.send({ type: "new_session" });
    await setLevel(normal, "high");
    expect(await levelOf(normal)).toBe("high");
    const warnings = uiRequests((await normal.close()).events.slice(from), "notify");
    expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining(name)]);
    expect(readFileSync(join(sandbox.agentDir, name), "utf8")).toBe('{"version": 1, "lev');
  });
});
