import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  conversationFaults,
  messageText,
  PROVIDERS,
  type RpcSession,
  startRpc,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { beforeAll, expect, it } from "vitest";
import { BOTH, reportOf } from "./flow/scene.ts";
import { allText, bash, fixture, planFiles, stateOf, writePlan } from "./helpers.ts";

const isSummary = (request) => !request.tools?.length;

/** Reasons before every answer. It saves a plan for a prompt that begins with "Step", and else looks around once. */
function script(request, index) {
  if (isSummary(request)) return "A summary.";
  const last = request.messages.findLast(({ role }) => role === "user" || role === "tool");
  const thought = { thinking: `Thought ${index}` };
  if (last.role === "tool") return [thought, "Done. [verification: pass]"];
  const prompt = messageText(last);
  return [thought, prompt.startsWith("Step") ? writePlan(prompt, prompt) : bash("ls")];
}

const MODELS = { anthropic: "claude-opus-5-5", google: "gemini-4-argon" };
let pi: RpcSession;

beforeAll(async () => {
  pi = await startRpc({
    provider: "anthropic",
    packages: BOTH,
    extensions: [fixture("session-tools.ts")],
    script,
    cwd: testRepo(),
    settings: { compaction: { keepRecentTokens: 1 } },
  });
  writeFiles(pi.agentDir, { "plan/settings.json": '{ "verifyCommand": "false" }' });
}, 120_000);

it.each(PROVIDERS)(
  "on %s, a request changes at its end alone, until a compaction or a change of mode",
  async (provider) => {
    await pi.send({ type: "new_session" });
    rmSync(join(pi.cwd, ".agents"), { recursive: true, force: true });
    const modelId = MODELS[provider] ?? "gpt-6.2-sol";
    expect(await pi.send({ type: "set_model", provider, modelId })).toMatchObject({ success: true });
    const send = async (...messages) => {
      for (const message of messages) await pi.prompt(message);
    };
    const compact = async () => expect(await pi.send({ type: "compact" })).toMatchObject({ success: true });
    /** Holds `work` to one growing conversation, in which Copilot charges only for the prompts. */
    async function stretch(prompts, work) {
      const from = pi.requests.length;
      await work();
      const requests = pi.requests.slice(from);
      expect(new Set(requests.map(({ model }) => model))).toEqual(new Set([modelId]));
      expect(conversationFaults(requests)).toEqual([]);
      expect(requests).toHaveLength(2 * prompts);
      if (provider === "github-copilot") expect(requests.filter(({ wire }) => wire.charged)).toHaveLength(prompts);
      return requests;
    }

    await stretch(2, () => send("hello", "/flow status", "/plan-approve", "hello again"));
    await compact();
    await send("/plan");
    const [first] = await stretch(2, () => send("Step one", "look"));
    const ownTools = first.tools.filter(({ function: { name } }) => /^(?:write_plan|ask_plan_question)$/.test(name));
    const bashTool = first.tools.find(({ function: { name } }) => name === "bash");
    expect(ownTools.map((tool) => tool.function.strict)).toEqual([bashTool.function.strict, bashTool.function.strict]);

    await compact();
    const revised = await stretch(6, async () => {
      await send("look");
      appendFileSync(planFiles(pi.cwd)[0], "Added by the user.\n");
      await send("look", "Step two", "/plan-approve", "/reload-now", "look");
      rmSync(planFiles(pi.cwd)[0]);
      await send("look");
      const { sessionFile } = await stateOf(pi);
      await pi.send({ type: "new_session" });
      await pi.send({ type: "switch_session", sessionPath: sessionFile });
      await send("look");
    });
    expect(allText(revised.at(-1))).toMatch(/has not approved it[\s\S]*Step one/);

    await stretch(4, async () => {
      expect(await reportOf(pi, /^Flow/, "/plan-approve flow")).toContain("after 3 passes");
      await send("/flow status", "/reload-now", "what happened?");
    });
  },
);
