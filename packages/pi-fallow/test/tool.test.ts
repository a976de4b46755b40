import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git, isRunning, type ModelRequest, messageText, runPi, writeFiles } from "pi-workbench-tooling/testkit";
import { beforeAll, describe, expect, test } from "vitest";
import { staticFindings } from "../src/surfaces/static-findings.ts";
import { callInProcess, newSession, withEnvironment } from "./support/in-process.ts";
import { PEER, packages, reportPathIn } from "./support/pi.ts";
import { LIB, makeChange, manyExports, NATIVE, shop, wrapper } from "./support/project.ts";
import { DISCOVERY, INSPECTION, PARTIAL, REVIEW } from "./support/stand-ins.ts";

const call = (args: object) => ({ tool: "fallow_run", args });
const lastResult = (request: ModelRequest) => messageText(request.messages.at(-1));

test("pages and filters a saved report without analysing again", async () => {
  const fallow = wrapper();
  const cwd = shop(manyExports(150));
  let saved = "";
  const page =
    (...args: string[]) =>
    () =>
      call({ command: "page", args: [saved, ...args] });
  const { toolResults } = await runPi({
    packages,
    cwd,
    env: { FALLOW_BIN: fallow.bin },
    script: [
      call({ command: "issues" }),
      (request) => {
        saved = reportPathIn(lastResult(request));
        return call(JSON.parse(/more: fallow_run (.*)/.exec(lastResult(request))?.[1] ?? ""));
      },
      (request) => call(JSON.parse(/more: fallow_run (.*)/.exec(lastResult(request))?.[1] ?? "")),
      page("--type", "unused-export", "--search", "SPARE14"),
      page("--path", "nowhere"),
      () => call({ command: "page", args: [saved], detail: "summary" }),
      () => call({ command: "page", args: [saved], detail: "raw" }),
      () => {
        writeFiles(cwd, { "src/lib.ts": `// moved\n${LIB}` });
        return page("--search", "Lonely")();
      },
      () => {
        appendFileSync(saved, " ");
        return page()();
      },
    ],
  });
  const [first, second, third, filtered, none, summary, raw, stale, tampered] = toolResults.map(
    (result) => result.text,
  );
  for (const section of ["Security candidates", "Unused files", "Circular", "Complex functions", "Duplicated code"])
    expect(first).toContain(section);
  const spares = [first, second, third].flatMap((text) => text.match(/spare\d+/g) ?? []);
  expect([spares.length, new Set(spares).size]).toEqual([150, 150]);
  expect(filtered).toContain("11 match the filter");
  expect(none).toMatch(/0 match the filter[\s\S]*Types here: /);
  expect(summary).toMatch(/unused-export 151[\s\S]*Complete report/);
  expect(summary).not.toContain("spare");
  expect(raw).toMatch(/\{"kind":"issues"[\s\S]*more characters: fallow_run .*"--offset","12000"/);
  expect(raw.length).toBeLessThan(13_000);
  expect(stale).toMatch(/src\/lib\.ts:3 Lonely[\s\S]*1 file changed after this analysis/);
  expect(tampered).toContain("has changed since it was saved");
  expect(fallow.calls()).toHaveLength(2);
});

test("refuses what writes, installs or reaches the cloud before Fallow starts", async () => {
  const fallow = wrapper();
  const results = await callInProcess(
    {
      output: "dead-code -oREADME.md",
      smuggled: "all fix --yes",
      setup: "similar-code setup --local --yes",
      cloud: "coverage-analyze --cloud",
      limit: { command: "all", timeoutSecs: -1 },
    },
    { cwd: shop(), env: { FALLOW_BIN: fallow.bin } },
  );
  expect(Object.values(results).map((result) => result.isError && result.text)).toEqual(
    [/writes a file/, /subcommand cannot be passed/, /downloads a model/, /cloud/, /timeoutSecs must be/].map(
      (reason) => expect.stringMatching(reason),
    ),
  );
  expect(fallow.calls()).toEqual([]);
});

test("a failure never reads as a clean result", async () => {
  const fallow = wrapper([
    { when: "^security", stderr: "out of memory", code: 101 },
    { when: "^dupes", hang: true },
    { when: "^health", stdout: '{"kind":"health","findings":[{"kind":"cut off"},' },
    { when: "^flags", stdout: '{"level":"info"}' },
    {
      when: "^dead-code",
      stdout: `banner {\n{"level":"info"}\n{"kind":"dead-code","unused_files":[{"path":"a.ts"}]} bye }`,
      code: 1,
    },
  ]);
  const env = { FALLOW_BIN: fallow.bin, FALLOW_API_KEY: "secret", FALLOW_RUNTIME_COVERAGE_SOURCE: "cloud" };
  const results = await callInProcess(
    { half: "issues", slow: { command: "dupes", timeoutSecs: 1 }, cut: "health", log: "flags", noisy: "dead-code" },
    { cwd: shop(), env },
  );
  expect(results.half).toMatchObject({
    isError: true,
    text: expect.stringMatching(/INCOMPLETE[\s\S]*security analysis failed.*out of memory[\s\S]*Unused exports/),
  });
  expect(results.slow).toMatchObject({ isError: true, text: expect.stringContaining("timed out after 1 s") });
  expect(results.cut).toMatchObject({ isError: true, text: expect.stringContaining("without a report") });
  expect(existsSync(/Complete output: (\S+)/.exec(results.cut.text)?.[1] ?? "")).toBe(true);
  expect(results.log.isError).toBe(true);
  expect(results.noisy).toMatchObject({ isError: false, text: expect.stringContaining("a.ts") });
  expect(
    fallow.calls().filter(({ pid, env }) => isRunning(pid) || env.FALLOW_API_KEY || env.FALLOW_RUNTIME_COVERAGE_SOURCE),
  ).toEqual([]);
});

test("similar-code keeps its states apart (stand-in)", async () => {
  const error = (message: string) => ({ stdout: { error: true, message }, code: 2 });
  const fallow = wrapper([
    { when: "--top 1", stdout: PARTIAL },
    { when: "--top 2", stdout: { ...DISCOVERY, candidates: [] } },
    { when: "inspect sc_old", ...error("source changed since discovery") },
    { when: "inspect", stdout: INSPECTION },
    { when: "bad.json", ...error("verdict names an unknown candidate") },
    { when: "review", stdout: REVIEW },
    { when: "similar-code", stdout: DISCOVERY },
  ]);
  const results = await callInProcess(
    {
      found: "similar-code",
      partial: "similar-code --top 1",
      none: "similar-code --top 2",
      inspected: "similar-code inspect sc_1 --candidates c.json",
      stale: "similar-code inspect sc_old --candidates c.json",
      reviewed: "similar-code review --candidates c.json --verdicts v.json",
      unjoined: "similar-code review --candidates c.json --verdicts bad.json",
    },
    { cwd: shop(), env: { FALLOW_BIN: fallow.bin } },
  );
  expect(results.found.text).toMatch(
    /1 advisory candidate; completion complete\nModel test\/model at abc123.*no source left this machine/,
  );
  expect(results.found.text).toMatch(
    /src\/one\.ts:1:\w{3} one ~ two ≈ src\/two\.ts:1:\w{3} \(similarity 0\.97, unverified, sc_1\)\n.*graph relationship, callers/,
  );
  expect(readFileSync(reportPathIn(results.found.text), "utf8")).toBe(JSON.stringify(DISCOVERY));
  expect(results.partial.text).toMatch(/NOT conclusive\nWarning: The provider failed.*embedding timed out/);
  expect(results.none.text).toContain("so conclusive");
  expect(results.inspected.text).toContain("The left side: callers main (src/index.ts:9)");
  expect(results.stale.text).toMatch(/^Stale evidence/);
  expect(results.reviewed.text).toMatch(/same responsibility[\s\S]*Both add up prices/);
  expect(results.unjoined.text).toMatch(/^Verdicts could not be joined/);
});

test("adds at most 1,400 bytes to a request, with its guidance", async () => {
  const [bare, loaded] = await Promise.all([runPi({}), runPi({ packages })]);
  const [without, withTool] = [bare, loaded].map(({ requests }) => JSON.stringify(requests[0]));
  expect(withTool).toContain("trace before deleting");
  expect(Buffer.byteLength(withTool) - Buffer.byteLength(without)).toBeLessThanOrEqual(1400);
});

describe("messages from other packages", () => {
  const findings = [
    { kind: "tainted-sink", file: "src/new.ts", line: 1, message: expect.stringContaining("candidate") },
    { kind: "unused-export", file: "src/lib.ts", line: 5, anchor: expect.stringMatching(/^5:\w{3}$/) },
    { kind: "unused-file", file: "src/new.ts", message: expect.stringContaining("also looks unused") },
  ];
  const cwd = makeChange(shop());
  const base = git(cwd, "rev-parse", "HEAD");
  let entries: (type: string) => unknown[];
  beforeAll(async () => {
    const effect = (command: string, toolName = "fallow_run") => ["callEffect", { toolName, input: { command } }];
    const questions = [
      ...["fix-apply", "fix-preview", "constructor"].map((command) => effect(command)),
      effect("issues", "other"),
      ["staticFindings", { cwd, base }],
      ["staticFindings", { cwd, base: "nope" }],
    ];
    const { events } = await runPi({
      packages,
      cwd,
      env: { FALLOW_BIN: NATIVE["3.54.0"] },
      extensions: [PEER],
      script: [call({ command: "dead-code", args: ["--unused-types"] })],
      prompt: ["go", ...questions.map((question) => `/ask ${JSON.stringify(question)}`)],
    });
    entries = (type) => events.flatMap(({ entry }) => (entry?.customType === type ? [entry.data] : []));
  });

  test("only fix-apply writes", () => {
    expect(entries("reply").slice(0, 4)).toMatchObject([
      { value: { effect: "write" } },
      { value: { effect: "read" } },
      { value: { effect: "unknown" } },
      { status: "absent" },
    ]);
  });

  test("static findings are what the working tree introduced", () => {
    expect(entries("reply").slice(4)).toMatchObject([
      { value: { source: "Fallow 3.54.0", findings, degraded: [] } },
      { status: "failed" },
    ]);
  });

  test("and so they are with Fallow 3.21", () =>
    withEnvironment({ FALLOW_BIN: NATIVE["3.21.0"] }, async () => {
      const session = newSession(cwd);
      expect(await staticFindings(session, { cwd, base })).toMatchObject({
        source: "Fallow 3.21.0",
        findings,
        degraded: [],
      });
      await expect(staticFindings(session, { cwd, base: "nope" })).rejects.toThrow("nope");
    }));

  test("announces the anchors that it shows, with their text", () => {
    const path = join(cwd, "src/lib.ts");
    expect(entries("anchors")[0]).toEqual({
      files: [{ path, text: readFileSync(path, "utf8"), anchors: [expect.stringMatching(/^3:/)] }],
    });
  });
});
