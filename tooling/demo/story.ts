import {
  createSandbox,
  type ModelRequest,
  PACKAGES,
  type PiEvent,
  type PiResult,
  type Sandbox,
  type SandboxOptions,
  type Step,
  spawnPi,
  writeFiles,
} from "../testkit/index.ts";
import { createShop } from "./project.ts";
import { PROMPT, reviewerStep, TURNS } from "./script.ts";

type Setting = Pick<SandboxOptions, "host" | "provider" | "settings" | "env"> & { effort?: string };

/** The shop, and a model that takes `turns` in order. */
export async function setStage(turns: typeof TURNS, { effort = "medium", ...setting }: Setting = {}): Promise<Sandbox> {
  const waiting = turns.map(({ step }) => step);
  const nextTurn = (request: ModelRequest): Step | undefined => {
    const step = waiting.shift();
    return typeof step === "function" ? step(request) : step;
  };
  const script = (request: ModelRequest): Step | undefined => reviewerStep(request) ?? nextTurn(request);
  const sandbox = await createSandbox({ ...setting, cwd: createShop(), script });
  writeFiles(sandbox.agentDir, {
    "pi-review.json": JSON.stringify({ version: 1, effort }),
    "plan/settings.json": JSON.stringify({ prove: true }),
    // A script takes no time to think, in which a server would have started.
    "io-tools/settings.json": JSON.stringify({ fileTools: { errorCheck: { deadlineMs: 60_000 } } }),
  });
  return sandbox;
}

/** Plans, approves, implements and reviews one change in the real Pi, with all five packages. Only the model is scripted. */
export async function runStory(setting: Setting = {}, onEvent?: (event: PiEvent) => void): Promise<PiResult> {
  const args = ["--plan", "--mode", "json", "-p", PROMPT, "/plan-approve flow"];
  const pi = await spawnPi({ sandbox: await setStage(TURNS, setting), packages: PACKAGES, args }, onEvent);
  pi.child.stdin.end();
  return pi.done;
}
