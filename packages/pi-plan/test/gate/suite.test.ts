import { git, PACKAGES, runPi, testRepo } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { allText, toolNames } from "../helpers.ts";

it("lets the other packages say what their calls do, and gives sub-agents read-only tools", async () => {
  const cwd = testRepo({ "package.json": '{"name":"a","main":"a.js"}', "a.js": "export const a = 1;\n" });
  const rename = { path: "a.js", line: 1, name: "a", newName: "b" };
  const move = { from: "a.js", to: "b.js" };
  const rewrite = { pattern: "const $A = 1", replacement: "const $A = 2", path: "a.js" };
  const rows = [
    [{ tool: "search", args: { pattern: "const $A = $B" } }, false],
    [{ tool: "refs", args: { name: "a" } }, false],
    [{ tool: "rename", args: rename }, false],
    [{ tool: "rename", args: { ...rename, apply: true } }, true],
    [{ tool: "diagnostics", args: { paths: ["a.js"] } }, false],
    [{ tool: "move", args: move }, false],
    [{ tool: "move", args: { ...move, apply: true } }, true],
    [{ tool: "rewrite", args: rewrite }, false],
    [{ tool: "rewrite", args: { ...rewrite, apply: true } }, true],
    [{ tool: "repo_state" }, false],
    [{ tool: "fallow_run", args: { command: "dead-code" } }, false],
    [{ tool: "fallow_run", args: { command: "fix-apply" } }, true],
    [{ tool: "subagent", args: { mode: "single", prompts: ["child task"] } }, false],
  ];
  const calls = rows.map(([call]) => call);
  const isChild = (request) => !toolNames(request).includes("write_plan");
  const { toolResults, requests } = await runPi({
    cwd,
    packages: PACKAGES,
    args: ["--plan"],
    script: (request) => (isChild(request) ? "child answer" : calls.shift()),
  });
  expect(toolResults.map(({ text }) => /^(\w+) in plan mode/.exec(text)?.[1])).toEqual(
    rows.map(([, isBlocked]) => (isBlocked ? "Blocked" : undefined)),
  );
  const [search, refs, dryRun] = toolResults.map(({ text }) => text);
  expect(search).toContain("const a = 1");
  expect(refs).toMatch(/a\.js[\s\S]*1:[0-9a-f]{3}/);
  expect(dryRun).toContain("const b = 1");
  expect(toolResults.map(({ isError }) => isError)).toEqual(rows.map(([, isBlocked]) => isBlocked));
  const child = requests.find(isChild);
  expect(toolNames(child)).toContain("read");
  expect(toolNames(child).filter((name) => ["bash", "edit", "write"].includes(name))).toEqual([]);
  expect(allText(child)).not.toContain("Plan mode is on");
  expect(git(cwd, "status", "--porcelain")).toBe("");
});
