import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  createSandbox,
  needs,
  PACKAGES,
  packageDirectory,
  REPO_ROOT,
  runPi,
  startRpc,
  startTerminal,
  testdir,
  testRepo,
  writeFiles,
} from "pi-workbench-tooling/testkit";
import { describe, expect, it } from "vitest";

const PROJECT = { "package.json": JSON.stringify({ scripts: { test: "node --test" } }) };
const notices = (events) => events.filter(({ method }) => method === "notify").map(({ message }) => message);

async function workbenchCommands(pi) {
  const { data } = await pi.send({ type: "get_commands" });
  return data.commands.filter(({ name }) => name.startsWith("workbench"));
}

/** A package as npm installs it: alone, with a core of its own. `change` makes another release of a file. */
function installApart(name, version, change = {}) {
  const modules = join(testdir(), "node_modules");
  const install = (source, target) => {
    for (const part of ["src", "package.json"])
      cpSync(join(source, part), join(modules, target, part), { recursive: true });
  };
  install(packageDirectory(name), name);
  install(packageDirectory("core"), "pi-workbench-core");
  for (const dependency of ["cross-spawn", "jsonc-parser", "unbash"]) {
    symlinkSync(join(REPO_ROOT, "node_modules", dependency), join(modules, dependency));
  }
  const changes = { ...change, [`${name}/package.json`]: [/"version": "[^"]*"/, `"version": "${version}"`] };
  for (const [file, [from, to]] of Object.entries(changes)) {
    const text = readFileSync(join(modules, file), "utf8");
    expect(text).toMatch(from);
    writeFileSync(join(modules, file), text.replace(from, to));
  }
  return join(modules, name);
}

describe("/workbench", () => {
  it("is there once with all five packages, in a new session too, and shows all that they use", async () => {
    const cwd = testRepo({ ...PROJECT, ".pi/review/settings.json": '{ "verifyCommand": "never" }' });
    const sandbox = await createSandbox({ cwd, env: { FALLOW_BIN: "no-such-fallow" } });
    writeFiles(sandbox.agentDir, {
      "io-tools/settings.json": '{ "fileTools": { "servers": { "gopls": "./no-such-gopls" } } }',
      "plan/settings.json": '{ "trialRuns": "often" }',
    });
    const pi = await startRpc({ sandbox, extensions: [REPO_ROOT] });
    await pi.send({ type: "new_session" });
    expect((await workbenchCommands(pi)).map(({ name }) => name)).toEqual(["workbench"]);

    const events = await pi.prompt("/workbench");
    const lines = [
      /^pi-workbench: 5 of 5 packages$/m,
      /pi-io-tools \d\S* +\/io-tools-settings \/undo-edits$/m,
      /pi-plan \d\S* +\/plan \/plan-approve \/flow$/m,
      /pi-repo-state \d\S* +the repo_state tool$/m,
      /In force: ~\/agent\/io-tools\/settings\.json$/m,
      /Mistake: ~\/agent\/plan\/settings\.json: trialRuns must be .* The whole file is ignored\.$/m,
      /Ignored: \.pi\/review\/settings\.json, because the project is not trusted.*\/trust/,
      /^Check\n {2}`npm (?:run )?test`\.$/m,
      /Found: TypeScript 7\S*, Pyright 1\S*, .*git 2/,
      /Missing, for Go: \.\/no-such-gopls, which the setting/,
      /Missing, for \/fallow: no-such-fallow was not found\. Install it with `npm install/,
      /sandbox/,
      /\bgh\b/,
      /rust-analyzer[\s\S]*jdtls|jdtls[\s\S]*rust-analyzer/,
      /clangd/,
    ];
    for (const line of lines) expect(notices(events).at(-1)).toMatch(line);
    const { data } = events.find(({ entry }) => entry?.customType === "workbench").entry.data;
    expect(data.packages.map(({ name }) => name)).toEqual(PACKAGES);
    expect(pi.requests).toEqual([]);
  });

  it("comes with any one package, prints, and gives the command for each missing program", async () => {
    const sandbox = await createSandbox({ cwd: testRepo(PROJECT) });
    const run = {
      packages: ["pi-review"],
      mode: "print",
      prompt: ["/workbench", "/workbench settings", "/workbench x"],
    };
    const { stdout, stderr, code } = await runPi({
      ...run,
      sandbox: { ...sandbox, env: { ...sandbox.env, PATH: testdir() } },
    });
    expect(stdout).toMatch(
      /1 of 5 packages\n {2}pi-review .*\n {2}Not loaded: pi-io-tools, pi-fallow, pi-plan, pi-repo/,
    );
    expect(stdout).toContain("No file, so the defaults hold: pi-review");
    expect(stdout).toMatch(/Missing, for pull requests: gh was not found\. Install it with `\w+ install gh`/);
    expect(stdout).toMatch(/Missing, for trial runs and proofs: There is no sandbox here/);
    expect(stdout).toContain("verifyTimeoutSeconds = 600");
    expect([stderr, code]).toEqual([expect.stringContaining("Usage: /workbench"), 1]);
  });

  it("is registered by the newest of packages that are installed apart, and lists the older ones", async () => {
    const extensions = [
      installApart("pi-repo-state", "0.1.0", { "pi-repo-state/src/index.ts": [/^ {2}joinWorkbench\(.*$/m, ""] }),
      packageDirectory("pi-review"),
      installApart("pi-plan", "9.0.0", { "pi-workbench-core/src/entry/index.ts": [/workbench: 1,/, "workbench: 2,"] }),
    ];
    const pi = await startRpc({ extensions });
    const commands = await workbenchCommands(pi);
    expect(commands.map(({ name, sourceInfo }) => [name, sourceInfo.path])).toEqual([
      ["workbench", expect.stringContaining("pi-plan")],
    ]);
    expect(notices(await pi.prompt("/workbench")).at(-1)).toMatch(
      /pi-review .*\/code-review.*\n.*too old.*\n {2}pi-plan 9\.0\.0 .*\n {2}pi-repo-state 0\.1\.0 .*\n.*too old/,
    );
  });
});

describe("/workbench settings", () => {
  it("edits by dialogs over RPC, with effect at once", async () => {
    const answers = ["global", "pi-plan", /^readOnlyCommands/, "a | b", /^readOnlyCommands/, "node -v -p, helm list"];
    const onUi = ({ method, options }) => {
      const answer = method === "select" || method === "input" ? answers.shift() : undefined;
      return answer && { value: typeof answer === "string" ? answer : options.find((option) => answer.test(option)) };
    };
    const script = [{ tool: "bash", args: { command: "node -v -p 1" } }];
    const pi = await startRpc({ packages: ["pi-review", "pi-plan"], args: ["--plan"], script, onUi });
    expect(notices(await pi.prompt("/workbench settings"))).toEqual([
      expect.stringMatching(/must be a list of single/),
    ]);
    const saved = JSON.parse(readFileSync(join(pi.agentDir, "plan/settings.json"), "utf8"));
    expect(saved).toEqual({ readOnlyCommands: ["node -v -p", "helm list"] });
    expect(notices(await pi.prompt("/workbench settings project")).join()).toMatch(/only in a trusted project/);
    await pi.prompt("go");
    expect((await pi.close()).toolResults[0].text).toMatch(/^v\d+/);
  });

  it("has one screen for every package and scope, which fits a small terminal", needs("tmux"), async () => {
    const cwd = testRepo({ ".pi/review/settings.json": "{ broken" });
    const sandbox = await createSandbox({ cwd });
    const original = '{\n  // I like to be asked.\n  "trialRuns": "off" // for now\n}\n';
    writeFiles(sandbox.agentDir, { "plan/settings.json": original });
    const pi = await startTerminal({ sandbox, extensions: [REPO_ROOT], args: ["--approve"], columns: 80, rows: 24 });
    await pi.waitFor("[Extensions]");
    await pi.type("/workbench settings");
    await pi.waitFor((screen) => screen.includes("/workbench settings") && !screen.includes("→"));
    await pi.press("Enter");
    await pi.waitFor(/\[pi-io-tools\] pi-review pi-plan[\s\S]*fileTools\.enabled +true/);
    await pi.press("Tab", "BTab");
    await pi.waitFor(/\[pi-review\].*\[project\][\s\S]*not valid JSON/);
    await pi.press("Tab");
    await pi.waitFor(/\[pi-plan\].*\[project\][\s\S]*trialRuns +off$/m);
    await pi.type("verifyC");
    await pi.press("Enter");
    await pi.submit("make test");
    await pi.waitFor(/verifyCommand +make test \*/);
    await pi.press("BTab");
    await pi.waitFor(/trialRuns +off \*/);
    await pi.press("Enter");
    await pi.waitFor(/trialRuns +ask$/m);
    await pi.press("Enter");
    await pi.waitFor(/trialRuns +always \*/);
    await pi.press("Escape");
    await pi.waitFor((screen) => !screen.includes("[pi-plan]"));

    const saved = readFileSync(join(pi.agentDir, "plan/settings.json"), "utf8");
    expect(saved).toMatch(/I like to be asked\.[\s\S]*for now[\s\S]*"trialRuns": "always"/);
    expect(readFileSync(join(cwd, ".pi/review/settings.json"), "utf8")).toBe("{ broken");
    expect(existsSync(join(pi.agentDir, "io-tools/settings.json"))).toBe(false);
    await pi.submit("/workbench");
    await pi.waitFor(/`make test` \(verifyCommand\)[\s\S]*Found: /);
  });
});
