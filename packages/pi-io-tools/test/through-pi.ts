import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, isRunning, runPi, testRepo, waitUntil, writeFiles } from "pi-workbench-tooling/testkit";
import { expect } from "vitest";
import { pathAfter } from "../src/files/layout.ts";
import { bare } from "./harness.ts";
import { processesIn } from "./lsp/processes.ts";
import { side } from "./refactor/move-scene.ts";

export const edit = (path, oldText, newText) => ["edit", { path, edits: [{ oldText, newText }] }];

/**
 * Runs one session of Pi in a repository of `files`, in which `«old|new»` marks what the session has to change.
 * Each step is `[tool, args, ...what its result matches]`. Nothing but `changed` may differ afterwards.
 * - `moved`: the `{ from, to }` of marked files that end up elsewhere.
 * - `servers`: match the commands that still run after the last step. They must end with Pi.
 */
export async function expectThroughPi(files, steps, changed, { settings, env, moved = [], servers, ...options } = {}) {
  const cwd = testRepo(side(files, "before"));
  const fileTools = { errorCheck: { deadlineMs: 60_000 }, ...settings };
  const watchesServers = servers && process.platform === "linux";
  let running = [];
  const finish = () => {
    if (watchesServers) running = processesIn(cwd);
    return "done";
  };
  const script = [...steps.map(([tool, args]) => ({ tool, args })), finish];
  const sandbox = await createSandbox({ cwd, script, env });
  writeFiles(sandbox.agentDir, { "io-tools/settings.json": JSON.stringify({ fileTools }) });
  const { toolResults } = await runPi({ packages: ["pi-io-tools"], sandbox, ...options });

  expect(toolResults).toHaveLength(steps.length);
  for (const [index, [tool, args, ...patterns]] of steps.entries()) {
    const text = bare(toolResults[index].text);
    for (const pattern of patterns) expect.soft(text, `${tool} ${JSON.stringify(args)}`).toMatch(pattern);
  }
  const status = execFileSync("git", ["status", "--porcelain", "--ignored"], { cwd, encoding: "utf8" });
  expect.soft(status.match(/(?<=^...).+/gm) ?? []).toEqual(changed);
  for (const [path, text] of Object.entries(side(files, "after"))) {
    if (files[path].includes("«"))
      expect.soft(readFileSync(join(cwd, pathAfter(moved, path)), "utf8"), path).toBe(text);
  }
  if (!watchesServers) return;
  for (const server of servers) expect(running.map(({ command }) => command).join("\n")).toMatch(server);
  await waitUntil(() => !running.some(({ pid }) => isRunning(pid)));
}
