// Records the shell reducer's fixtures from the real tools: `npm run record:reducer`, or name some tools after `--`.
// It needs what `.ci/install` installs, Clippy, and Debian's clang-19, libgtest-dev and python3-pytest-cov.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { constants, homedir } from "node:os";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { runProcess } from "pi-workbench-core/process";
import { cleanUp, QUIET_ENV, REPO_ROOT, startRegistry, testdir } from "../testkit/index.ts";
import { BUILDS } from "./builds.ts";
import { C } from "./c.ts";
import { CARGO_TOOLS } from "./cargo.ts";
import { GIT } from "./git.ts";
import { GO } from "./go.ts";
import { installTools } from "./installs.ts";
import { JAVA } from "./java.ts";
import { LINTERS } from "./linters.ts";
import { NODE_RUNNERS } from "./node-runners.ts";
import { OTHER_RUNNERS } from "./other-runners.ts";
import { installPrograms } from "./programs.ts";
import { PYTHON } from "./python.ts";
import { FIXTURES } from "./recorded.ts";
import type { Scenario, Tool } from "./scenario.ts";
import { TEST_RUNNERS } from "./test-runners.ts";

const REGISTRY_HOST = /(?<=Download(?:ing|ed)\b.*|central \()https:\/\/[^/\s]+/g;

const { nodeModules, env: programEnv } = installPrograms();
const registry = await startRegistry();

async function run(
  tool: Tool,
  { files, prepare, command, timeout }: Omit<Scenario, "name" | "facts">,
  colour: boolean,
): Promise<{ output: string; status: string }> {
  const [cwd, home] = [testdir(files), testdir()];
  prepare?.(cwd);
  if (tool.isImported) symlinkSync(nodeModules, join(cwd, "node_modules"));
  const env = {
    ...QUIET_ENV,
    ...programEnv,
    ...tool.env,
    ...(colour ? { FORCE_COLOR: "1" } : { NO_COLOR: "1" }),
    HOME: home,
    TMPDIR: home,
    LANG: "C.UTF-8",
    TERM: "xterm",
  };
  const script = `exec 2>&1; ${command.replaceAll("{colour}", colour ? (tool.colourFlag ?? "") : "")}`;
  const { outcome, stdout } = await runProcess("bash", ["-c", script], {
    cwd,
    env,
    timeoutMs: (timeout ?? 300) * 1000,
  });
  const places = [
    [cwd, "/project"],
    [home, "/home/user"],
    [dirname(nodeModules), "/project"],
    [REPO_ROOT, "/project"],
    [registry.url, "http://registry.invalid"],
    [String(registry.env.npm_config_cache), "/home/user/.npm"],
    [homedir(), "/home/user"],
  ] as const;
  const output = places
    .reduce((text, [real, shown]) => text.replaceAll(real, shown), stdout)
    .replace(REGISTRY_HOST, "https://registry.invalid");
  if (outcome.kind === "timed-out") return { output, status: `Command timed out after ${timeout} seconds` };
  const code =
    outcome.kind === "killed"
      ? 128 + constants.signals[outcome.signal as NodeJS.Signals]
      : outcome.kind === "exited"
        ? outcome.code
        : 1;
  return { output, status: code === 0 ? "" : `Command exited with code ${code}` };
}

async function record(tool: Tool): Promise<void> {
  const folder = join(FIXTURES, tool.name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const runs: object[] = [];
  for (const scenario of tool.scenarios) {
    for (const colour of tool.colourless ? [false] : [false, true]) {
      const { output, status } = await run(tool, scenario, colour);
      const file = `${scenario.name}${colour ? ".colour" : ""}.txt`;
      writeFileSync(join(folder, file), output);
      runs.push({ file, status, facts: scenario.facts });
      const absent = scenario.facts.filter((fact) => !stripVTControlCharacters(output).includes(fact));
      console.log(`${tool.name}/${file}: ${output.length} characters. ${status}`);
      if (absent.length > 0) {
        console.error(`  The tool itself did not print: ${absent.slice(0, 5).join(", ")}`);
        process.exitCode = 1;
      }
    }
  }
  const version = /\d+(?:\.\d+)+/.exec((await run(tool, { command: tool.versionCommand }, false)).output)?.[0];
  const listed = runs.map((entry) => `  ${JSON.stringify(entry)}`).join(",\n");
  writeFileSync(join(folder, "runs.json"), `{"toolVersion": ${JSON.stringify(version)}, "runs": [\n${listed}\n]}\n`);
}

try {
  const chosen = process.argv.slice(2);
  for (const tool of [
    ...TEST_RUNNERS,
    ...OTHER_RUNNERS,
    ...NODE_RUNNERS,
    ...GO,
    ...CARGO_TOOLS,
    ...JAVA,
    ...C,
    ...PYTHON,
    ...BUILDS,
    ...LINTERS,
    ...GIT,
    ...(await installTools(registry)),
  ]) {
    if (chosen.length === 0 || chosen.includes(tool.name)) await record(tool);
  }
} finally {
  await cleanUp();
}
