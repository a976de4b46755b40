import { existsSync, rmSync } from "node:fs";
import { git, messageText, runPi, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { outputsOf, packages, reportPathIn, slashSession } from "./support/pi.ts";
import { LIB, makeChange, manyExports, NATIVE, shop, VERSIONS } from "./support/project.ts";

const env = { FALLOW_BIN: NATIVE["3.54.0"] };

describe("print mode", () => {
  test("lists every finding, gives the model a bounded page, and gates when asked", async () => {
    const prompt = ["/fallow --fail-on-issues", "go"];
    const pi = await runPi({ packages, env, cwd: shop(manyExports(300)), mode: "print", prompt });
    expect(pi).toMatchObject({ code: 1, stderr: "", stdout: expect.stringContaining("Gate failed") });
    expect(pi.stdout.match(/spare\d+/g)).toHaveLength(300);
    const context = pi.requests[0].messages.map(messageText).join("\n");
    expect(context).toContain('more: fallow_run {"command":"page"');
    expect(context.match(/spare\d+/g)?.length).toBeLessThan(20);
  });

  test.each([
    ["pr", 1],
    ["security --changed-since main --gate new", 8],
  ])("/fallow %s exits %i", async (args, code) => {
    const pi = await runPi({ packages, env, cwd: makeChange(shop()), mode: "print", prompt: `/fallow ${args}` });
    expect(pi.code).toBe(code);
    expect(pi.stdout).toContain("Gate failed");
  });

  test("bad input exits 2, and names the way out", async () => {
    const inputs = ["pr", "init", "explain 'x", "history open", "similar-code cache clear", "explain nonsense", "help"];
    const cwd = testdir({ "a.js": "" });
    const pi = await runPi({ packages, env, cwd, mode: "print", prompt: inputs.map((input) => `/fallow ${input}`) });
    expect(pi.code).toBe(2);
    expect(pi.stderr).toMatch(
      /--base REF.*\n.*\/fallow help.*\n.*unclosed.*\nUsage.*\n.*refused.*\n.*unknown issue type/,
    );
    expect(pi.stdout).toMatch(/trace-export +Who uses/);
  });

  test("uses the configured default, and keeps a history", async () => {
    const prompt = [
      "run --score",
      "dupes",
      "rerun",
      "history",
      "history compare r2 r3",
      "history open r1",
      "about",
    ].map((args) => `/fallow ${args}`);
    const { stdout } = await runPi({
      packages,
      env: { ...env, PI_FALLOW_DEFAULT_COMMAND: "health --targets" },
      cwd: shop(),
      mode: "print",
      prompt,
    });
    expect(stdout.match(/^Fallow 3\.54\.0 [^:]+/gm)).toEqual(
      ["health --targets --score", "dupes", "dupes", "health --targets --score"].map((call) => `Fallow 3.54.0 ${call}`),
    );
    expect(stdout).toMatch(/3 runs of \/fallow.*\n {2}r1 +[\d:]+ \w{7} health/);
    expect(stdout).toContain("\n0 new, 0 resolved, 1 unchanged, 0 unavailable\n");
    expect(stdout).toMatch(/pi-fallow \d+\.\d+\.\d+\n[\s\S]*not installed from npm[\s\S]*\(from FALLOW_BIN\)/);
  });
});

test("JSON mode carries every finding, the history and comparisons as data", async () => {
  const prompt = ["", "rerun", "history", "history open r1", "history compare r1 r2", "history clear"].map((args) =>
    `/fallow ${args}`.trim(),
  );
  const { code, events, requests, stderr } = await runPi({ packages, env, cwd: shop(manyExports(100)), prompt });
  const [run, , list, opened, compared, cleared] = outputsOf(events).map((output) => output.data);
  expect(run).toMatchObject({
    version: 1,
    runId: "r1",
    findings: expect.arrayContaining([
      expect.objectContaining({
        subject: "spare99",
        places: [{ path: "src/lib.ts", line: 104, anchor: expect.stringMatching(/^104:/) }],
      }),
    ]),
  });
  expect(list).toMatchObject({
    runs: [
      { id: "r1", findings: 111, fallowVersion: "3.54.0", gitHead: expect.stringMatching(/^\w{40}$/) },
      { id: "r2" },
    ],
  });
  expect(JSON.stringify(list)).not.toContain("spare");
  expect(opened).toEqual(run);
  expect(compared).toMatchObject({ counts: { new: 0, resolved: 0, unchanged: 111, unavailable: 0 } });
  expect(cleared).toMatchObject({ cleared: 2 });
  expect([code, requests, stderr]).toEqual([0, [], ""]);
});

test.each(VERSIONS)("history over RPC with Fallow %s", async (_version, FALLOW_BIN) => {
  const cwd = shop();
  const { fallow, rpc } = await slashSession({ cwd, env: { FALLOW_BIN } });
  expect((await fallow("rerun")).text).toContain("nothing to rerun");
  const first = reportPathIn((await fallow()).text);
  writeFiles(cwd, { "src/lib.ts": `// shifted\n${LIB.replace("Lonely", "Renamed")}` });
  const second = reportPathIn((await fallow("issues")).text);
  const compared = (await fallow("history compare r1 r2")).text;
  expect(compared).toMatch(/^1 new, 1 resolved, 10 unchanged, 0 unavailable\n/);
  expect(compared).toMatch(
    /r2: issues\n\nNew · Unused types.*\n {2}src\/lib\.ts:4:\w{3} Renamed\n\nResolved · Unused types.*\n {2}src\/lib\.ts Lonely \(line 3 in r1\)\n\nUnchanged/,
  );
  expect((await fallow("history open r1")).text).toContain("src/lib.ts:3 Lonely");
  await fallow("dupes");
  expect((await fallow("history compare r1 r3")).text).toMatch(
    /^0 new, 0 resolved, 0 unchanged, 12 unavailable[\s\S]*command scope/,
  );
  rmSync(first);
  expect(await fallow("history open r1")).toMatchObject({
    level: "error",
    text: expect.stringContaining("no longer exists"),
  });
  expect((await fallow("history compare r1 r2")).text).toMatch(/^0 new, 0 resolved, 0 unchanged, 22 unavailable/);
  expect((await fallow("history clear")).text).toContain("Forgot 3 runs");
  expect(existsSync(second)).toBe(true);
  expect((await fallow("history open r2")).text).toContain("no run r2");
  expect((await fallow(`page ${second} --type unused-type`)).text).toContain("Renamed");
  expect((await fallow(`page ${second} --offset 1 --limit 2`)).data).toMatchObject({ findings: [{}, {}] });
  expect((await fallow("rerun")).text).toContain("dupes: 1 finding");
  await rpc.send({ type: "new_session" });
  expect((await fallow("history")).text).toContain("0 runs");

  // A finding that the later run did not look for is not resolved.
  const comparedAfter = async (change: () => unknown) => {
    const { runId } = (await fallow("dead-code --changed-since HEAD")).data;
    change();
    return (await fallow(`history compare ${runId} ${(await fallow("rerun")).data.runId}`)).text;
  };
  makeChange(cwd);
  const reverted = await comparedAfter(() => git(cwd, "checkout", "src/lib.ts"));
  expect(reverted).toMatch(/^0 new, 0 resolved[\s\S]*outside the changes/);
  const silenced = await comparedAfter(() => writeFiles(cwd, { ".fallowrc.json": '{"rules":{"unused-files":"off"}}' }));
  expect(silenced).toMatch(/^0 new, 0 resolved[\s\S]*configuration/);
  expect((await rpc.close()).stderr).toBe("");
});
