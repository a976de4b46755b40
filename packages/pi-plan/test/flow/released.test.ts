import { readFileSync } from "node:fs";
import { join } from "node:path";
import { git, startRpc, writeFiles } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { fixture, uiRequests } from "../helpers.ts";
import { BOTH, createScene, reportOf } from "./scene.ts";

const recorded = (name) => readFileSync(fixture(`released-paused/${name}`), "utf8");
const inJson = (text) => JSON.stringify(text).slice(1, -1);

it("tells a plain start of a flow that the first release paused, and takes it to its end", async () => {
  const scene = await createScene();
  const { cwd, agentDir } = scene.sandbox;
  const objects = Object.entries(JSON.parse(recorded("baseline.json")));
  const session = recorded("session.jsonl")
    .replaceAll("/project", inJson(cwd))
    .replaceAll("/agent/plan", inJson(join(agentDir, "plan")))
    .replace(/(?<="head":")\w+/, git(cwd, "rev-parse", "HEAD"));
  writeFiles(agentDir, Object.fromEntries(objects.map(([path, bytes]) => [path, Buffer.from(bytes, "base64")])));
  writeFiles(agentDir, { "old/paused.jsonl": session });
  writeFiles(cwd, {
    "greet.js": "export const greet = () => 'hello';\n",
    ".agents/plans/2026-12-26T11-56-22-add-greeting.md": "# Add greeting\n\n1. Add the greeting.\n",
  });

  const pi = await startRpc({ sandbox: scene.sandbox, packages: BOTH, args: ["--session-dir", join(agentDir, "old")] });
  expect(await reportOf(pi, /./, "/flow resume")).toMatch(/no flow\. This project has a paused flow/);
  expect(uiRequests(pi.events, "notify")[0].message).toMatch(/"Add greeting".*pi --session [\w-]{36}.*\/flow resume/);

  await pi.send({ type: "switch_session", sessionPath: join(agentDir, "old/paused.jsonl") });
  expect(await reportOf(pi, /./, "/flow resume")).toMatch(/after 1 pass: clean\.[\s\S]*npm run check exited 0/);
  expect(scene.reviewerPrompts[0]).toContain("greet = ()");
  expect(scene.baselines()).toEqual([]);
});
