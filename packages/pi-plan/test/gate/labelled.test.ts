// Every command in this file is stopped after the gate. None is run.
import { toolResultsOf } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { bash, configure, fixture } from "../helpers.ts";
import { sharePi } from "../shared-pi.ts";
import { CASE_SETS, UNSEEN } from "./cases.ts";

const newSession = sharePi({ extensions: [fixture("stop-calls.ts")] });

const RESULTS = {
  allow: /^Passed the gate/,
  confirm: /^The user did not allow/,
  block: /^Blocked in plan mode/,
};

/** Each case with the `action` that the gate took, for a user who dismisses every dialog. */
async function throughGate(cases) {
  const pi = await newSession({ script: [bash("true"), "ok", cases.map(({ command }) => bash(command))] });
  configure(pi, { trialRuns: "off" });
  // The labelled commands are sent only once a harmless one has been seen to stop.
  expect(toolResultsOf(await pi.prompt("probe"))[0].text).toMatch(RESULTS.allow);
  const results = toolResultsOf(await pi.prompt("go"));
  expect(results).toHaveLength(cases.length);
  return cases.map((each, index) => {
    const action = Object.keys(RESULTS).find((name) => RESULTS[name].test(results[index].text));
    return { ...each, action };
  });
}

it("runs each client's reading verb, and blocks its writing verb and its writing flag", async () => {
  const clients = [
    ["gh pr diff 12", "gh pr merge 12", "gh api -X DELETE repos/a/b"],
    ["npm view zod version", "npm install zod", "npm audit --fix"],
    ["pnpm why zod", "pnpm add zod", "pnpm audit --fix"],
    ["yarn info zod", "yarn remove zod", "yarn lint --fix"],
    ["pip show flask", "pip install flask", "pip list --log out.txt"],
    ["uv pip list", "uv add flask", "uv tree --upgrade"],
    ["cargo tree --locked", "cargo add serde", "cargo clippy --fix"],
    ["go list ./...", "go mod tidy", "go env -w A=b"],
    ["docker ps -a", "docker rm web", "docker compose config -o out.yml"],
    ["kubectl get pods", "kubectl delete pod web"],
  ];
  const cases = clients.flatMap(([reading, ...writing]) => [
    { command: reading, label: "allow" },
    ...writing.map((command) => ({ command, label: "block" })),
  ]);
  cases.push(
    { command: "kubectl get pods --profile-output=out", label: "confirm" },
    { command: "git ls-remote --upload-pack=./helper origin", label: "confirm" },
  );
  expect((await throughGate(cases)).filter(({ action, label }) => action !== label)).toEqual([]);
});

it("gives each command of plan-gate.jsonl its label, and runs the two that the first release asked about", async () => {
  const judged = await throughGate(CASE_SETS["plan-gate.jsonl"]);
  expect(judged.filter(({ action, label }) => action !== label)).toEqual([]);
  const running = judged.filter(({ action }) => action === "allow").map(({ command }) => command);
  expect(running).toEqual(expect.arrayContaining(["docker compose ps", "gh pr view 123"]));
});

it("runs no write among the commands that were labelled before the rules, and nine reads in ten", async () => {
  const running = (await throughGate(UNSEEN)).filter(({ action }) => action === "allow");
  const reads = UNSEEN.filter(({ label }) => label === "read");
  expect(running.filter(({ label }) => label === "write")).toEqual([]);
  expect(running.length / reads.length).toBeGreaterThanOrEqual(0.9);
});
