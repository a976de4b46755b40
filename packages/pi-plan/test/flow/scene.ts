import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  answerReviewer,
  createSandbox,
  git,
  messageText,
  reviewerOf,
  startRpc,
  testRepo,
  waitUntil,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { beforeAll } from "vitest";
import { fixture, outputs, writePlan } from "../helpers.ts";

export const BOTH = ["pi-plan", "pi-review"];
export const BUG = { file: "greet.js", line: 1, title: "The name is dropped" };
export const never = () => new Promise(() => {});
export const write = (content = "export const greet = () => 'hello';\n", path = "greet.js") => ({
  tool: "write",
  args: { path, content },
});

/** A repository whose `check` script fails while greet.js says "broken". */
const checkedRepo = () =>
  testRepo({
    "package.json": JSON.stringify({ scripts: { check: "echo checking && ! grep broken greet.js" } }),
  });

const USUAL = {
  // Each turn writes something new, so that a later flow in the same repository has a change too.
  implement: () => write(`export const greet = () => 'hello ${randomUUID()}';\n`),
  review: () => [],
  settings: {},
};

/**
 * A model that plans, and then implements: `implement(turn)` is its tool call for each of the flow's prompts.
 * `review(turn, request)` gives the findings of the review after that turn, or any other step.
 * `change` sets the scene for the next flow. At the `low` effort a review is one child, not five.
 */
export async function createScene({ cwd = checkedRepo(), ...first } = {}) {
  const prompts = [];
  const reviewerPrompts = [];
  let act = USUAL;
  const script = async (request) => {
    const reviewer = reviewerOf(request);
    if (reviewer) {
      reviewerPrompts.push(reviewer.prompt);
      const findings = await act.review(prompts.length, request);
      return Array.isArray(findings) ? answerReviewer(request, { findings }) : findings;
    }
    const last = request.messages.findLast(({ role }) => role === "user" || role === "tool");
    const text = messageText(last);
    if (last.role === "tool") return text.startsWith("Saved") ? "Planned." : "Done. [verification: pass]";
    if (text === "plan it") return writePlan();
    return act.implement(prompts.push(text));
  };
  const sandbox = await createSandbox({ cwd, script });
  writeFiles(sandbox.agentDir, { "pi-review.json": JSON.stringify({ version: 1, effort: "low" }) });
  const configure = (settings) => writeFiles(sandbox.agentDir, { "plan/settings.json": JSON.stringify(settings) });
  const change = (given) => {
    act = { ...USUAL, ...given };
    prompts.length = 0;
    reviewerPrompts.length = 0;
    configure(act.settings);
  };
  change(first);
  const folder = join(sandbox.agentDir, "plan/baselines");
  const baselines = () => (existsSync(folder) ? readdirSync(folder) : []);
  return { sandbox, prompts, reviewerPrompts, baselines, configure, change };
}

export async function startFlow({ sandbox }, extensions = []) {
  const pi = await startRpc({ sandbox, packages: BOTH, extensions, args: ["--plan"] });
  await planAndApprove(pi);
  return pi;
}

/** Starts a flow in a Pi that is already running. `reportOf` forgets the earlier ones. */
export async function nextFlow(pi, scene, given = {}) {
  scene.change(given);
  await pi.prompt("/plan");
  await planAndApprove(pi);
}

/** Starts one Pi for a file's tests. Returns what gives a test a new session and an untouched repository in it. */
export function shareScene() {
  const shared = {};
  beforeAll(async () => {
    shared.scene = await createScene();
    const extensions = [fixture("session-tools.ts")];
    shared.pi = await startRpc({ sandbox: shared.scene.sandbox, packages: BOTH, extensions });
  }, 120_000);

  return async () => {
    const { pi } = shared;
    await pi.send({ type: "new_session" });
    git(pi.cwd, "reset", "--hard");
    git(pi.cwd, "clean", "-fdx");
    rmSync(join(pi.agentDir, "plan"), { recursive: true, force: true });
    return shared;
  };
}

async function planAndApprove(pi) {
  await pi.prompt("plan it");
  pi.flowStart = pi.events.length;
  await pi.send({ type: "prompt", message: "/plan-approve flow" });
}

/** Waits for the first output that matches, after sending `message` if there is one. */
export async function reportOf(pi, pattern, message?) {
  const from = message ? pi.events.length : pi.flowStart;
  if (message) await pi.send({ type: "prompt", message });
  const shown = () => outputs(pi.events.slice(from));
  return waitUntil(
    () => shown().find((text) => pattern.test(text)),
    () => `${pattern} among ${JSON.stringify(shown())}`,
    150_000,
  );
}
