import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { anchorFor } from "pi-workbench-core/anchors";
import {
  answerReviewer,
  conversationFaults,
  createSandbox,
  FALLOW_BINS,
  type PackageName,
  type PiResult,
  runPi,
  runPiCommand,
  type SandboxOptions,
  type Step,
  testRepo,
  writeFiles,
} from "../testkit/index.ts";
import { assertAnswered, type Check } from "./check.ts";
import { GRAMMAR_CHECKS, GRAMMAR_FILES } from "./grammars.ts";

const PROJECT = {
  ...GRAMMAR_FILES,
  "package.json": '{"name":"shop","type":"module","main":"src/index.ts"}',
  "tsconfig.json": '{"compilerOptions":{"module":"preserve","noEmit":true}}',
  "src/index.ts": 'import { total } from "./cart";\nconsole.log(total([1]));\n',
  "src/cart.ts": "export const total = (prices: number[]) => prices.length;\nexport const leftover = 1;\n",
  "report.py": "def summarise():\n    return 1\n\nsummarise()\n",
  // The standalone binary runs Pyright as Bun, which must not run a project's own code.
  "bunfig.toml": 'preload = ["./preload.cjs"]\n',
  "preload.cjs": "process.exit(1);\n",
};

/** A user's Pi directory, into which packages are installed and from which they are then used. */
export interface Installation {
  /** Runs `pi <args>` and expects success. */
  manage(...args: string[]): Promise<PiResult>;
  /** One run on a fresh project outside the checkout. Expects nothing on standard error. */
  use(run: Use): Promise<PiResult>;
}

interface Use {
  prompt?: string | string[];
  steps?: Step[];
  args?: string[];
  uncommitted?: Record<string, string>;
}

export async function createInstallation({ host, env }: Pick<SandboxOptions, "host" | "env">): Promise<Installation> {
  let remaining: Step[] = [];
  const findings = [{ file: "src/cart.ts", line: 1, title: "The total ignores prices" }];
  const sandbox = await createSandbox({
    host,
    env: { FALLOW_BIN: FALLOW_BINS["3.54.0"], ...env },
    script: (request) => answerReviewer(request, { findings }) ?? remaining.shift(),
  });
  return {
    async manage(...args) {
      const run = await runPiCommand({ sandbox: { ...sandbox, env: { ...sandbox.env, PI_OFFLINE: undefined } }, args });
      assert.equal(run.code, 0, `pi ${args.join(" ")} failed:\n${run.stderr}`);
      return run;
    },
    async use({ prompt = "go", steps = [], args, uncommitted = {} }) {
      remaining = [...steps];
      const earlier = sandbox.requests.length;
      const cwd = testRepo(PROJECT);
      writeFiles(cwd, uncommitted);
      const run = await runPi({
        sandbox: { ...sandbox, cwd },
        mode: String(prompt).startsWith("/") ? "print" : "json",
        prompt,
        args,
      });
      assert.equal(run.stderr, "");
      return { ...run, requests: run.requests.slice(earlier) };
    },
  };
}

const texts = ({ toolResults }: PiResult): string[] => toolResults.map(({ text }) => text);

/** Each package's main job, as assertions. */
export const MAIN_JOBS: Record<PackageName, (installation: Installation) => Promise<void>> = {
  async "pi-repo-state"({ use }) {
    const run = await use({ prompt: ["one", "two"], steps: [{ tool: "repo_state" }], uncommitted: { new: "" } });
    assert.match(texts(run).join(), /branch: main.*\ndirty: 0 modified, 0 staged, 1 untracked/);
    assert.equal(JSON.stringify(run.requests.at(-1)).match(/\[iter\] branch main/g)?.length, 1);
    assert.deepEqual(conversationFaults(run.requests), []);
  },

  async "pi-fallow"({ use }) {
    assert.match((await use({ prompt: "/fallow" })).stdout, /leftover/);
    assert.match(
      texts(await use({ steps: [{ tool: "fallow_run", args: { command: "dead-code" } }] })).join(),
      /2:[0-9a-f]{3}.*leftover/,
    );
  },

  async "pi-io-tools"({ use }) {
    const calls: Check[] = [
      [{ tool: "read", args: { path: "src/cart.ts" } }, /2:[0-9a-f]{3}\|export const leftover/],
      [
        {
          tool: "edit",
          args: { path: "src/cart.ts", edits: [{ op: "delete", anchor: anchorFor(2, "export const leftover = 1;") }] },
        },
        /src\/cart\.ts/,
      ],
      [{ tool: "grep", args: { pattern: "console" } }, /2:[0-9a-f]{3}\|console/],
      [{ tool: "search", args: { pattern: "summarise()", language: "python" } }, /4:[0-9a-f]{3}\|summarise/],
      [{ tool: "refs", args: { name: "summarise", path: "report.py", line: 1 } }, /4:[0-9a-f]{3}\|summarise/],
      [
        { tool: "rename", args: { path: "report.py", line: 1, name: "summarise", newName: "f", apply: true } },
        /^Renamed/,
      ],
      [{ tool: "rename", args: { path: "src/cart.ts", line: 1, name: "total", newName: "sum", apply: true } }, /sum/],
      [{ tool: "bash", args: { command: "seq 3000; echo 'Error: early'; seq 9000; exit 1" } }, /3001: Error: early/],
      ...GRAMMAR_CHECKS,
    ];
    const run = await use({ steps: calls.map(([step]) => step) });
    assertAnswered(run, calls);
    assert.equal(
      readFileSync(join(run.cwd, "src/cart.ts"), "utf8"),
      "export const sum = (prices: number[]) => prices.length;\n",
    );
    assert.match(readFileSync(join(run.cwd, "src/index.ts"), "utf8"), /console\.log\(sum\(/);
  },

  async "pi-review"({ use }) {
    const run = await use({
      prompt: "/code-review low",
      uncommitted: { "src/cart.ts": "export const total = () => 0;\n" },
    });
    assert.match(run.stdout, /The total ignores prices/);
    assert.equal(run.code, 1);
    const spawn = { tool: "subagent", args: { mode: "single", prompts: ["Look around."] } };
    assert.match(texts(await use({ steps: [spawn, "The child's answer."] })).join(), /The child's answer\./);
  },

  async "pi-plan"({ use }) {
    const steps = [
      { tool: "bash", args: { command: "ls src | head" } },
      { tool: "bash", args: { command: "touch made" } },
      { tool: "write_plan", args: { title: "Tidy", content: "1. Tidy up." } },
    ];
    const run = await use({ steps, args: ["--plan"] });
    assert.deepEqual(
      run.toolResults.map(({ isError }) => isError),
      [false, true, false],
    );
    assert.ok(!readdirSync(run.cwd).includes("made"));
    assert.equal(readdirSync(join(run.cwd, ".agents/plans")).length, 1);
  },
};
