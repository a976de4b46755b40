import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import { createSandbox, type PiResult, runPi, type Step, writeFiles } from "../testkit/index.ts";
import { assertAnswered, type Check } from "./check.ts";
import { GRAMMAR_CHECKS, GRAMMAR_FILES } from "./grammars.ts";
import { onDriveZ, type Windows } from "./wine.ts";

// With CRLF, as files are saved there.
const PROJECT = {
  ...GRAMMAR_FILES,
  "package.json": '{"name":"shop","type":"module","main":"src/index.ts"}',
  "tsconfig.json": '{"compilerOptions":{"module":"preserve","noEmit":true}}',
  "src/index.ts": 'import { total } from "./cart";\r\nconsole.log(total([1]));\r\n',
  "src/cart.ts": "export const total = (prices: number[]) => prices.length;\r\nexport const leftover = 1;\r\n",
  "reports/daily.py": "def summarise():\r\n    return 1\r\n",
  "main.py": "from reports.daily import summarise\r\nsummarise()\r\n",
};

/** Runs `script` in a new project on drive C, whose path has a space and a letter outside ASCII. */
async function use({ host, env, drive, extensions }: Windows, script: Step[], args: string[] = []): Promise<PiResult> {
  const cwd = mkdtempSync(join(drive, "Café shop "));
  writeFiles(cwd, PROJECT);
  const sandbox = await createSandbox({ host, env, cwd, script });
  sandbox.env.PI_CODING_AGENT_DIR = onDriveZ(sandbox.agentDir);
  const run = await runPi({ sandbox, extensions, args });
  assert.deepEqual({ code: run.code, stderr: run.stderr }, { code: 0, stderr: "" });
  return run;
}

async function check(windows: Windows, checks: Check[], args?: string[]): Promise<PiResult> {
  const calls = checks.map(([call]) => call);
  const run = await use(windows, calls, args);
  assertAnswered(run, checks);
  return run;
}

const textOf = ({ cwd }: PiResult, path: string): string => readFileSync(join(cwd, path), "utf8");

/** What the packages can do on a Windows without git, as assertions. */
export const WINDOWS_JOBS: Record<string, (windows: Windows) => Promise<void>> = {
  async "`read`, `edit`, `write`, `grep`, `search`"(windows) {
    const edits = [{ op: "delete", anchor: anchorFor(2, "export const leftover = 1;") }];
    const run = await check(windows, [
      [{ tool: "read", args: { path: "src\\cart.ts" } }, /2:\w{3}\|export const leftover/],
      [{ tool: "edit", args: { path: "src/cart.ts", edits } }, /^Edited src\/cart\.ts/],
      [{ tool: "write", args: { path: "docs\\new.md", content: "# New\n" } }, /^Created docs\/new\.md/],
      [{ tool: "grep", args: { pattern: "console" } }, /src\/index\.ts\n2:\w{3}\|console/],
      [{ tool: "grep", args: { pattern: "total", path: "src", glob: "src/cart.*" } }, /^1 match in 1 file/],
      [{ tool: "search", args: { pattern: "summarise()", language: "python" } }, /2:\w{3}\|summarise/],
    ]);
    assert.equal(textOf(run, "src/cart.ts"), "export const total = (prices: number[]) => prices.length;\r\n");
  },

  async "`refs` and `rename`, TypeScript"(windows) {
    const at = { path: "src/cart.ts", line: 1, name: "total" };
    const run = await check(windows, [
      [{ tool: "refs", args: at }, /3 binding-proven.*Closure: complete.*src\/index\.ts/s],
      [
        { tool: "rename", args: { ...at, newName: "sum", apply: true } },
        /^Renamed total -> sum: 3 .*No new type error/s,
      ],
    ]);
    assert.equal(textOf(run, "src/index.ts"), PROJECT["src/index.ts"].replaceAll("total", "sum"));
  },

  async "`refs` and `rename`, Python"(windows) {
    const at = { path: "reports/daily.py", line: 1, name: "summarise" };
    const run = await check(windows, [
      [{ tool: "refs", args: at }, /3 binding-proven.*Closure: complete.*main\.py/s],
      [{ tool: "rename", args: { ...at, newName: "sum_up", apply: true } }, /^Renamed summarise -> sum_up: 3 /],
    ]);
    assert.equal(textOf(run, "main.py"), PROJECT["main.py"].replaceAll("summarise", "sum_up"));
  },

  async "`move`, `rewrite` and `diagnostics`"(windows) {
    const run = await check(windows, [
      [{ tool: "move", args: { from: "src\\cart.ts", to: "src\\shop\\cart.ts", apply: true } }, /^Moved/],
      [{ tool: "move", args: { from: "reports", to: "summaries", apply: true } }, /^Moved/],
      [
        { tool: "rewrite", args: { pattern: "total([$A])", replacement: "total($A)", path: "src", apply: true } },
        /^Rewrote/,
      ],
      [{ tool: "diagnostics", args: { paths: ["src"] } }, /^1 error.*src\/index\.ts.*2:\w{3}\|console/s],
    ]);
    assert.equal(textOf(run, "src/index.ts"), 'import { total } from "./shop/cart";\r\nconsole.log(total(1));\r\n');
    assert.equal(textOf(run, "main.py"), PROJECT["main.py"].replace("reports", "summaries"));
  },

  async "`search` in Go, Rust, Java, C and C++"(windows) {
    await check(windows, GRAMMAR_CHECKS);
  },

  async "`fallow_run`"(windows) {
    await check(windows, [
      [{ tool: "fallow_run", args: { command: "dead-code" } }, /src\/cart\.ts.*2:\w{3}.*leftover/s],
    ]);
  },

  async "`subagent`"(windows) {
    const spawn = { tool: "subagent", args: { mode: "single", prompts: ["Look around."] } };
    const run = await use(windows, [spawn, "The child's answer."]);
    assert.match(run.toolResults[0]?.text ?? "", /The child's answer\./);
  },

  async "A check whose command has quotes, and one that hangs"(windows) {
    const probe = join(windows.installed, "probe.ts");
    copyFileSync(join(import.meta.dirname, "fixtures/check-probe.ts"), probe);
    const { toolResults } = await use(windows, [{ tool: "probe" }], ["-e", onDriveZ(probe)]);
    assert.deepEqual(JSON.parse(toolResults[0]?.text ?? ""), ["a b", "timed-out"]);
  },

  async "Plan mode"(windows) {
    const checks: Check[] = [
      [{ tool: "bash", args: { command: "touch made" } }, /^Blocked in plan mode/],
      [{ tool: "write_plan", args: { title: "Tidy", content: "1. Tidy up." } }, /^Saved/],
    ];
    const { cwd } = await check(windows, checks, ["--plan"]);
    assert.ok(!existsSync(join(cwd, "made")));
    assert.equal(readdirSync(join(cwd, ".agents/plans")).length, 1);
  },
};
