import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  answerReviewer,
  createSandbox,
  messageText,
  reviewerOf,
  startRpc,
  testRepo,
  waitUntil,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { outputs, writePlan } from "../helpers.ts";

export const BOTH = ["pi-plan", "pi-review"];
export const BUG = { file: "greet.js", line: 1, title: "The name is dropped" };
export const never = () => new Promise(() => {});
export const write = (content = "export const greet = () => 'hello';\n", path = "greet.js") => ({
  tool: "write",
  args: { path, content },
});

/** A repository whose `check` script fails while greet.js says "broken". */
export const checkedRepo = (files = {}) =>
  testRepo({
    "package.json": JSON.stringify({ scripts: { check: "echo checking && ! grep broken greet.js" } }),
    ...files,
  });

/**
 * A model that plans, and then implements: `implement(turn)` is its tool call for each of the flow's prompts.
 * `review(turn, request)` gives the findings of the review after that turn, or any other step.
 */
export async function createScene({ cwd = checkedRepo(), implement = () => write(), review = () => [], ...rest } = {}) {
  const { answer = "Done. [verification: pass]", settings, host } = rest;
  const prompts = [];
  const script = async (request) => {
    if (reviewerOf(request)) {
      const findings = await review(prompts.length, request);
      return Array.isArray(findings) ? answerReviewer(request, { findings }) : findings;
    }
    const last = request.messages.findLast(({ role }) => role === "user" || role === "tool");
    const text = messageText(last);
    if (last.role === "tool") return text.startsWith("Saved") ? "Planned." : answer;
    if (text === "plan it") return writePlan();
    return implement(prompts.push(text));
  };
  const sandbox = await createSandbox({ cwd, script, host });
  if (settings) writeFiles(sandbox.agentDir, { "plan/settings.json": JSON.stringify(settings) });
  const baselines = join(sandbox.agentDir, "plan/baselines");
  return {
    sandbox,
    prompts,
    reviewerPrompts: () => sandbox.requests.flatMap((request) => reviewerOf(request)?.prompt ?? []),
    baselines: () => (existsSync(baselines) ? readdirSync(baselines) : []),
  };
}

export async function startFlow({ sandbox }, extensions = []) {
  const pi = await startRpc({ sandbox, packages: BOTH, extensions, args: ["--plan"] });
  await pi.prompt("plan it");
  await pi.send({ type: "prompt", message: "/plan-approve flow" });
  return pi;
}

/** Waits for the first output that matches, after sending `message` if there is one. */
export async function reportOf(pi, pattern, message?) {
  const from = message ? pi.events.length : 0;
  if (message) await pi.send({ type: "prompt", message });
  const shown = () => outputs(pi.events.slice(from));
  return waitUntil(
    () => shown().find((text) => pattern.test(text)),
    () => `${pattern} among ${JSON.stringify(shown())}`,
    150_000,
  );
}
