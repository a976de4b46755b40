import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, it } from "vitest";
import { createShop } from "../demo/project.ts";
import { answerReviewer, messageText, PACKAGES, REPO_ROOT, runPi, testRepo, writeFiles } from "../testkit/index.ts";

it("adds what a change introduced to its review as static evidence, whose anchor survives a shift of the file", async () => {
  const cwd = createShop();
  const original = readFileSync(join(cwd, "src/cart.ts"), "utf8");
  writeFiles(cwd, { "src/cart.ts": `${original}export const NEVER_USED = 1;\n` });
  let turn = 0;
  const fix = (request) => {
    const line = request.messages
      .map(messageText)
      .join("\n")
      .split("\n")
      .find((text) => text.includes("NEVER_USED"));
    const [anchor] = /\d+:[0-9a-f]{3}\b/.exec(line);
    writeFiles(cwd, { "src/cart.ts": `// A new first line.\n${original}export const NEVER_USED = 1;\n` });
    return { tool: "edit", args: { path: "src/cart.ts", edits: [{ op: "delete", anchor }] } };
  };
  const script = (request) => answerReviewer(request) ?? (turn++ === 0 ? fix(request) : "done");
  const { stdout } = await runPi({
    packages: PACKAGES,
    cwd,
    script,
    mode: "print",
    prompt: ["/code-review low", "fix it"],
  });
  expect(stdout).toMatch(/static evidence[\s\S]*NEVER_USED/i);
  expect(stdout).not.toContain("OLD_TAX_RATE");
  expect(readFileSync(join(cwd, "src/cart.ts"), "utf8")).toBe(`// A new first line.\n${original}`);
});

it("gives child agents only read-only tools in plan mode", async () => {
  const isChild = (request) =>
    request.messages.some((message) => message.role === "user" && messageText(message).includes("look around"));
  let turn = 0;
  const spawn = { tool: "subagent", args: { mode: "single", prompts: ["look around"] } };
  const run = await runPi({
    packages: PACKAGES,
    args: ["--plan"],
    script: (request) => (!isChild(request) && turn++ === 0 ? spawn : "done"),
  });
  const tools = run.requests.find(isChild).tools.map((tool) => tool.function.name);
  expect(tools).toContain("read");
  expect(tools.filter((name) => ["bash", "edit", "write", "rename", "fallow_run"].includes(name))).toEqual([]);
});

it("loads every package from the root manifest, and nothing heavy until it is used", async () => {
  const cwd = testRepo();
  const [bare, run] = await Promise.all([
    runPi({ cwd }),
    runPi({ cwd, extensions: [REPO_ROOT], env: { JITI_DEBUG: "1" } }),
  ]);
  const loaded = stripVTControlCharacters(run.stderr);
  for (const name of PACKAGES) expect(loaded).toContain(`${name}/src/index.ts`);
  expect(loaded).not.toMatch(
    /ast-grep|unbash|vscode-|yaml|toml|\/(?:navigator|bindings|lsp|refactor|syntax(?!\/grammar\.ts)|reducer|pipeline|gate)\//,
  );
  const bytes = ({ requests }) => Buffer.byteLength(JSON.stringify(requests[0]).replaceAll(REPO_ROOT, ""));
  expect(bytes(run) - bytes(bare)).toBeLessThanOrEqual(9000);
});
