import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import * as fc from "fast-check";
import { FALLOW_BINS, startRegistry, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { afterEach, describe, expect, test, vi } from "vitest";
import { findJson } from "../src/reports/json-scan.ts";
import { verifiedBinary } from "../src/runner/native.ts";
import { Runner } from "../src/runner/runner.ts";
import { LAUNCHERS } from "./support/project.ts";

const timeoutMs = 120_000;

/** Puts a program that prints `name` in `folder`. */
function install(name: string, folder = testdir(), body = `echo ${name}`) {
  writeFiles(folder, { fallow: `#!/bin/sh\n${body}\n` });
  chmodSync(join(folder, "fallow"), 0o755);
  return folder;
}

function setUp(...path: string[]) {
  const [cwd, own] = [testdir({ "deep/file": "" }), testdir()];
  vi.stubEnv("PATH", path.join(delimiter));
  vi.stubEnv("FALLOW_BIN", undefined);
  const runner = new Runner(own);
  const run = async (settings = {}) =>
    (await runner.run([], { cwd: join(cwd, "deep"), timeoutMs, ...settings })).stdout.trim();
  return { cwd, own, runner, run };
}

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(process.platform === "win32")("finding Fallow", () => {
  test("takes the routes in order, and falls to the next when one disappears", async () => {
    const onPath = install("path");
    const { cwd, own, run } = setUp(onPath);
    const local = install("local", join(cwd, "node_modules/.bin"));
    install("beside", join(own, "node_modules/.bin"));
    vi.stubEnv("FALLOW_BIN", join(install("explicit"), "fallow"));
    expect(await run()).toBe("explicit");
    vi.stubEnv("FALLOW_BIN", undefined);
    expect(await run()).toBe("path");
    rmSync(join(onPath, "fallow"));
    expect(await run()).toBe("local");
    rmSync(join(local, "fallow"));
    expect(await run()).toBe("beside");
  });

  test("keeps its answer until PATH changes", async () => {
    const early = testdir();
    const { run } = setUp(early, install("late"));
    expect(await run()).toBe("late");
    install("early", early);
    expect(await run()).toBe("late");
    vi.stubEnv("PATH", early);
    expect(await run()).toBe("early");
  });

  test("a bad FALLOW_BIN never falls through", async () => {
    const { run } = setUp(install("path"));
    vi.stubEnv("FALLOW_BIN", "/no/such/fallow");
    await expect(run()).rejects.toThrow("/no/such/fallow was not found. Correct FALLOW_BIN");
  });

  test.each([
    ["a failure", "exit 127", {}, "exited"],
    ["a timeout", "while :; do /bin/sleep 1; done", { timeoutMs: 200 }, "timed-out"],
    ["a cancellation", "echo late", { signal: AbortSignal.abort() }, "cancelled"],
  ])("%s never falls through", async (_name, body, settings, kind) => {
    const { cwd, runner } = setUp(install("", testdir(), body), install("other"));
    expect(await runner.run([], { cwd, timeoutMs, ...settings })).toMatchObject({ outcome: { kind }, stdout: "" });
  });

  test("asks npx once, and then runs what it installed", async () => {
    const registry = await startRegistry();
    const manifest = JSON.stringify({ name: "fallow", version: "1.0.0", bin: { fallow: "fallow" } });
    const npx = realpathSync(
      (process.env.PATH ?? "")
        .split(delimiter)
        .map((folder) => join(folder, "npx"))
        .find(existsSync) ?? "",
    );
    const tools = testdir();
    symlinkSync(npx, join(tools, "npx"));
    symlinkSync(process.execPath, join(tools, "node"));
    symlinkSync("/bin/sh", join(tools, "sh"));
    const original = process.env.PATH;
    for (const name of Object.keys(process.env).filter((name) => /^npm_/i.test(name))) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(registry.env)) vi.stubEnv(name, value);
    await expect(setUp(tools).run()).rejects.toThrow(/npx could not supply it.*npm install --save-dev fallow/);

    vi.stubEnv("PATH", original);
    await registry.add(install("npx", testdir({ "package.json": manifest })));
    const { run } = setUp(tools);
    expect(await Promise.all([run(), run()])).toEqual(["npx", "npx"]);
    rmSync(join(tools, "npx"));
    expect(await run()).toBe("npx");
  });

  test.each(LAUNCHERS)("runs the verified native binary of %s", async (_version, bin) => {
    expect((await verifiedBinary(bin, { timeoutMs }))?.path).toMatch(/@fallow-cli\/.+\/fallow$/);
    vi.stubEnv("FALLOW_BIN", bin);
    // Only the launcher adds a line about verification.
    expect((await new Runner().run(["--version"], { cwd: testdir(), timeoutMs })).stdout).toMatch(/^fallow [\d.]+\n$/);
  });

  test("npm's launcher starts where no Node is on PATH", async () => {
    const { cwd, runner } = setUp(testdir());
    vi.stubEnv("FALLOW_BIN", FALLOW_BINS["3.54.0"]);
    expect((await runner.run(["fix", "--help"], { cwd, timeoutMs })).stdout).toContain("--dry-run");
  });

  test("a fix runs once, even where an analysis would run again for a companion", async () => {
    const platform = `@fallow-cli/${process.platform}-${process.arch}`;
    const home = testdir({
      "package.json": JSON.stringify({ name: "fallow", optionalDependencies: { [platform]: "1" } }),
      [`node_modules/${platform}/package.json`]: "{}",
    });
    const body = `echo "$1" >> ${home}/runs; echo 'verified: yes "executed":false'`;
    install("", join(home, "node_modules", platform), body);
    vi.stubEnv("FALLOW_BIN", join(install("", join(home, "bin"), body), "fallow"));
    const runner = new Runner();
    for (const command of ["fix", "health"]) await runner.run([command], { cwd: home, timeoutMs });
    expect(readFileSync(join(home, "runs"), "utf8")).toBe("--version\nfix\nhealth\nhealth\n");
  });

  test("stays with the launcher when verification fails", async () => {
    const home = testdir({
      "package.json": readFileSync(join(realpathSync(FALLOW_BINS["3.54.0"]), "../../package.json")),
    });
    mkdirSync(join(home, "node_modules"));
    symlinkSync(join(dirname(FALLOW_BINS["3.54.0"]), "../@fallow-cli"), join(home, "node_modules/@fallow-cli"));
    const launcher = join(install("", join(home, "bin"), "echo 'verified: yes'"), "fallow");
    expect(await verifiedBinary(launcher, { timeoutMs })).toBeDefined();
    install("", join(home, "bin"), "exit 1");
    expect(await verifiedBinary(launcher, { timeoutMs })).toBeUndefined();
  });
});

describe("finding JSON", () => {
  test("any report is found between any lines of noise", () => {
    const noise = fc
      .array(fc.constantFrom("warn", "{", "}", '"', "[1]", "\\", '{"a', '{"log":1}', " ", "\n"))
      .map((parts) => `${parts.join("")}.`);
    fc.assert(
      fc.property(noise, fc.jsonValue(), fc.constantFrom(0, 2), noise, (before, payload, indent, after) => {
        const text = JSON.stringify({ kind: '}{"\\', payload }, null, indent);
        expect(findJson(`${before}\n${text}\n${after}`)?.text).toBe(text);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test("a piece of a cut-off report is not a report", () => {
    expect(
      findJson(JSON.stringify({ kind: "a", check: { kind: "b" }, more: 1 }, null, 2).slice(0, -8)),
    ).toBeUndefined();
    expect(findJson('{"a":'.repeat(200_000))).toBeUndefined();
  });
});
