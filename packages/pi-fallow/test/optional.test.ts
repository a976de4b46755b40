import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  FALLOW_BINS,
  git,
  isRunning,
  needs,
  startRegistry,
  startTerminal,
  type Terminal,
  testdir,
  waitUntil,
} from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { packages } from "./support/pi.ts";
import { shop, wrapper } from "./support/project.ts";
import { COVERAGE, DISCOVERY, READY } from "./support/stand-ins.ts";

const MENU = ["Similar Code", "Runtime Coverage"].flatMap((name) =>
  ["Status", "Setup", "Run"].map((step) => `${name}: ${step}`),
);

async function openPanel(env: NodeJS.ProcessEnv) {
  const pi = await startTerminal({ packages, env, cwd: shop({ "coverage/v8.json": "{}" }), columns: 160, rows: 40 });
  await pi.submit("/fallow");
  await pi.waitFor("0 selected");
  await pi.press("o");
  return pi;
}

async function pick(pi: Terminal, choice: string, expected: string | RegExp) {
  await pi.waitFor(`› ${MENU[0]}`);
  await pi.press(...Array(MENU.indexOf(choice)).fill("j"), "Enter");
  return pi.waitFor(expected);
}

/** A registry with a stand-in for the sidecar, whose install script would leave a mark. */
async function sidecarRegistry() {
  const registry = await startRegistry();
  const platform = `@fallow-cli/fallow-cov-${process.platform}-${process.arch}`;
  const manifest = (fields: object) => ({ "package.json": JSON.stringify({ version: "0.4.1", ...fields }) });
  const binary = testdir({ ...manifest({ name: platform }), "fallow-cov": "#!/bin/sh\n", "fallow-cov.sig": "" });
  chmodSync(join(binary, "fallow-cov"), 0o755);
  const mark = join(testdir(), "script-ran");
  await registry.add(binary);
  await registry.add(
    testdir(
      manifest({
        name: "@fallow-cli/fallow-cov",
        optionalDependencies: { [platform]: "0.4.1" },
        scripts: { postinstall: `touch ${mark}` },
      }),
    ),
  );
  await registry.add(testdir(manifest({ name: "@fallow-cli/fallow-cov", version: "0.4.2" })));
  return { ...registry, mark };
}

describe("optional analyses", needs("tmux"), () => {
  test("with Fallow 3.54, Status and the preview name the mismatch, and nothing is installed", async () => {
    const registry = await startRegistry();
    const pi = await openPanel({ FALLOW_BIN: FALLOW_BINS["3.54.0"], ...registry.env });
    for (const [choice, expected] of [
      ["Similar Code: Status", /not ready[\s\S]*companion/],
      ["Similar Code: Setup", /Setup cannot start[\s\S]*› Back/],
      ["Runtime Coverage: Status", /not ready[\s\S]*Fallow 3\.54\.0 do not work together[\s\S]*is not installed/],
      [
        "Runtime Coverage: Setup",
        /do not work together[\s\S]*Licence[\s\S]*--ignore-scripts[\s\S]*None of this will be done[\s\S]*beacon[\s\S]*› Cancel/,
      ],
      ["Runtime Coverage: Run", /Nothing was run or installed/],
    ] as const) {
      await pick(pi, choice, expected);
      await pi.press("Enter");
    }
    await pi.waitFor(`› ${MENU[0]}`);
    await pi.press("q");
    await pi.waitFor("0 selected");
    expect([
      registry.lookups,
      existsSync(join(pi.agentDir, "pi-fallow")),
      git(pi.cwd, "status", "--porcelain"),
    ]).toEqual([[], false, ""]);
    await pi.close();
  });

  test("similar code: the real preview, then a cancelled and a finished setup, and a run (stand-in)", async () => {
    const fallow = wrapper([{ when: "setup", stdout: "10% done", hang: true, mark: "started" }], FALLOW_BINS["3.21.0"]);
    const pi = await openPanel({ FALLOW_BIN: fallow.bin });
    const setups = () => fallow.calls().filter(({ args }) => args.includes("setup"));
    await pick(pi, "Similar Code: Run", "Nothing was run or installed");
    await pi.press("Enter");
    await pick(
      pi,
      "Similar Code: Setup",
      /Source[\s\S]*Revision: \w{40}[\s\S]*Apache-2\.0[\s\S]*309 MiB[\s\S]*Folder[\s\S]*setup --local --yes[\s\S]*Effects[\s\S]*› Cancel/,
    );
    expect(setups()).toEqual([]);
    await pi.press("j", "Enter");
    await waitUntil(() => existsSync(join(fallow.folder, "started")));
    await pi.waitFor("Setting up Similar Code");
    await pi.press("Escape");
    await pi.waitFor(/not ready[\s\S]*Setup was cancelled/);
    expect(isRunning(setups()[0].pid)).toBe(false);

    fallow.reply([
      { when: "setup", stdout: "downloaded it all", mark: "installed" },
      { when: "status", after: "installed", stdout: READY },
      { when: "similar-code --file", stdout: DISCOVERY },
    ]);
    await pi.press("Enter");
    await pick(pi, "Similar Code: Setup", "› Cancel");
    await pi.press("j", "Enter");
    const log = /Complete output: (\S+)/.exec(await pi.waitFor(/Similar Code: ready[\s\S]*Complete output/))?.[1] ?? "";
    expect(readFileSync(log, "utf8")).toContain("downloaded it all");

    await pi.press("Enter");
    await pick(pi, "Similar Code: Run", "A file in this project");
    for (const [answer, next] of [
      ["../outside", "will not do"],
      ["src/one.ts", "Least similarity"],
      ["7", "will not do"],
      ["0.9", "Most results"],
      ["5", "› Run"],
    ]) {
      await pi.submit(answer);
      await pi.waitFor(next);
    }
    await pi.press("Enter");
    await pi.waitFor(/1 advisory candidate[\s\S]*one ~ two/);
    expect(
      fallow
        .calls()
        .slice(-2)
        .map(({ args }) => args),
    ).toEqual([
      "similar-code status --format json --quiet",
      "similar-code --file src/one.ts --threshold 0.9 --top 5 --format json --quiet",
    ]);
    await pi.close();
  });

  test("runtime coverage: installs the exact sidecar without scripts, and runs without credentials (stand-in)", async () => {
    const registry = await sidecarRegistry();
    const fallow = wrapper([{ when: "^coverage analyze", stdout: COVERAGE }], FALLOW_BINS["3.21.0"]);
    const secrets = {
      FALLOW_API_KEY: "a",
      FALLOW_RUNTIME_COVERAGE_SOURCE: "cloud",
      GITHUB_TOKEN: "b",
      ODDLY_NAMED: "c",
    };
    const pi = await openPanel({ FALLOW_BIN: fallow.bin, ...registry.env, ...secrets });
    await pick(pi, "Runtime Coverage: Setup", /3\.21\.0 work together[\s\S]*› Cancel/);
    await pi.press("j", "Enter");
    await pi.waitFor(/Runtime Coverage: ready[\s\S]*Setup finished/);
    expect([existsSync(registry.mark), git(pi.cwd, "status", "--porcelain")]).toEqual([false, ""]);

    await pi.press("Enter");
    await pick(pi, "Runtime Coverage: Run", "The local V8");
    await pi.submit("missing.json");
    await pi.waitFor("is not a local file");
    await pi.press("Enter");
    await pi.waitFor("0 selected");
    await pi.press("o");
    await pick(pi, "Runtime Coverage: Run", "The local V8");
    await pi.submit("coverage/v8.json");
    await pi.waitFor(`Artifact: ${join(pi.cwd, "coverage/v8.json")}`);
    await pi.press("Enter");
    await pi.waitFor(/src\/lib\.ts:2 +unused +verdict safe/);
    const withSidecar = fallow.calls().filter(({ env }) => env.FALLOW_COV_BIN);
    expect(withSidecar).toMatchObject([
      {
        args: expect.stringMatching(/^coverage analyze/),
        env: { FALLOW_COV_BIN: expect.stringContaining(pi.agentDir) },
      },
    ]);
    expect(Object.keys(secrets).filter((name) => name in withSidecar[0].env)).toEqual([]);
    await pi.close();
  });
});
