import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readLayer } from "pi-workbench-core/settings";
import { fieldsOf, SettingsFile } from "pi-workbench-core/workbench";
import { createSandbox, runPi, startRpc, testdir, writeFiles } from "pi-workbench-tooling/testkit";
import { describe, expect, test } from "vitest";
import { workbenchPart } from "../../src/screen/workbench.ts";
import { resolveSettings } from "../../src/settings/resolve.ts";
import { SCHEMA } from "../../src/settings/schema.ts";
import { anchorsIn, numbered } from "../harness.ts";

const packages = ["pi-io-tools"];
const FIELDS = fieldsOf(SCHEMA);
const PROJECT = ".pi/io-tools/settings.json";
const resolved = (...texts) =>
  resolveSettings(texts.map((text) => readLayer(join(testdir({ "s.json": text }), "s.json"), SCHEMA)));
const readSettings = (read) => JSON.stringify({ fileTools: { read } });

test("layers are sparse, and a BOM, CRLF, comments or nothing at all are fine", () => {
  const { fileTools, problems } = resolved(
    `\uFEFF// mine\r\n${readSettings({ defaultMaxLines: 1, maxLineChars: 9 })}\r\n`,
    readSettings({ defaultMaxLines: 2 }),
    "",
  );
  expect([problems, fileTools.read]).toEqual([
    [],
    { defaultMaxLines: 2, defaultMaxBytes: 16384, smallFileGraceMultiplier: 1.5, maxLineChars: 9 },
  ]);
});

test.each([
  [readSettings({ maxLines: 1 }), /fileTools\.read\.maxLines is not a setting/, ["shellReducer"]],
  [readSettings({ constructor: 1 }), /read\.constructor is not a setting/, ["shellReducer"]],
  [
    readSettings({ defaultMaxLines: "9" }),
    /defaultMaxLines must be a whole number from 1 to 100000, not "9"/,
    ["shellReducer"],
  ],
  [readSettings({ defaultMaxLines: 0 }), /defaultMaxLines must be/, ["shellReducer"]],
  [readSettings(null), /fileTools\.read must be an object/, ["shellReducer"]],
  [
    '{"fileTools":{"edit":{"changeRegionMaxLines":1}}}',
    /changeRegionContextLines \(2\) must not exceed/,
    ["shellReducer"],
  ],
  ['{"shellReducer":{"passthrough":{"maxLines":201}}}', /passthrough\.maxLines \(201\) must not exceed/, ["fileTools"]],
  ['{"filetools":{}}', /filetools is not a setting/, []],
  ['{\n"a"', /line 2 is not valid JSON/, []],
  [Buffer.from("\uFEFF{}", "utf16le"), /UTF-8/, []],
])("%s is rejected by name, and switches off only what it must", (text, message, left) => {
  const { problems, ...domains } = resolved(text);
  expect([problems.join(), Object.keys(domains)]).toEqual([expect.stringMatching(message), left]);
});

test("the manual's table has every key with its default", () => {
  const manual = readFileSync(join(import.meta.dirname, "../../docs/settings.md"), "utf8");
  for (const { key, setting } of FIELDS.filter(({ key }) => key.startsWith("fileTools."))) {
    expect(manual).toMatch(new RegExp(`\`${key.slice("fileTools.".length)}\` *\\| \`"?${setting.default}"?\``));
  }
});

test("the editor's file stays sparse, keeps the rest, and refuses bad values", () => {
  const cwd = testdir({
    [PROJECT]: '\uFEFF{\r\n  // mine\r\n  "shellReducer": {\r\n    "enabled": false\r\n  }\r\n}\r\n',
  });
  const original = readFileSync(join(cwd, PROJECT), "utf8");
  const file = new SettingsFile(workbenchPart({}).settings, "project", cwd);
  const set = (name, typed) =>
    file.set(
      FIELDS.find(({ key }) => key === `fileTools.${name}`),
      typed,
    );
  set("read.defaultMaxLines", "400");
  expect(readLayer(file.path, SCHEMA).overrides).toEqual({
    shellReducer: { enabled: false },
    fileTools: { read: { defaultMaxLines: 400 } },
  });
  expect(() => set("read.defaultMaxLines", "many")).toThrow(/whole number/);
  expect(() => set("edit.changeRegionMaxLines", "1")).toThrow(/must not exceed/);
  set("read.defaultMaxLines", "250");
  expect(readFileSync(file.path, "utf8")).toBe(original);
});

describe("in Pi", () => {
  async function sandboxWith(global, project) {
    const cwd = testdir({ f: numbered(20), ...(project && { [PROJECT]: project }) });
    const sandbox = await createSandbox({
      cwd,
      script: (_request, index) =>
        index % 2
          ? "done"
          : [
              { tool: "read", args: { path: "f" } },
              { tool: "bash", args: { command: "seq 1500" } },
            ],
    });
    if (global) writeFiles(sandbox.agentDir, { "io-tools/settings.json": global });
    return sandbox;
  }
  const resultOf = ({ toolResults }, name) => toolResults.find(({ toolName }) => toolName === name).text;
  const linesRead = (run) => Object.keys(anchorsIn(resultOf(run, "read"))).length;

  test("project settings count only once the project is trusted", async () => {
    const sandbox = await sandboxWith(readSettings({ defaultMaxLines: 5 }), readSettings({ defaultMaxLines: 3 }));
    const untrusted = await runPi({ packages, sandbox });
    expect([linesRead(untrusted), untrusted.stderr]).toEqual([
      5,
      expect.stringMatching(/settings.json is ignored because .*\/trust/),
    ]);
    writeFiles(sandbox.agentDir, { "trust.json": JSON.stringify({ [sandbox.cwd]: true }) });
    expect(linesRead(await runPi({ packages, sandbox }))).toBe(3);
  });

  test("with fileTools off, Pi's own tools are back; with the reducer off, bash is untouched", async () => {
    const run = await runPi({
      packages,
      sandbox: await sandboxWith('{"fileTools":{"enabled":false},"shellReducer":{"enabled":false}}'),
    });
    expect(run.requests[0].tools).toEqual((await runPi({})).requests[0].tools);
    expect([resultOf(run, "read"), resultOf(run, "bash").trim()]).toEqual([
      numbered(20),
      numbered(1500, "").replaceAll(" ", "").trim(),
    ]);
  });

  test("an invalid domain is named, and the other works on", async () => {
    const run = await runPi({ packages, sandbox: await sandboxWith(readSettings({ defaultMaxLines: -1 })) });
    expect([run.stderr, linesRead(run)]).toEqual([
      expect.stringMatching(/defaultMaxLines must be.*fileTools is off/),
      0,
    ]);
    expect(resultOf(run, "bash")).not.toContain("\n750\n");
  });

  test("the command lists values in print mode, edits by dialogs in RPC mode, and spares an untrusted project", async () => {
    const sandbox = await sandboxWith();
    const answers = ["fileTools.read.defaultMaxLines = 250", "4"];
    const pi = await startRpc({
      packages,
      sandbox,
      onUi: () => (answers.length > 0 ? { value: answers.shift() } : undefined),
    });
    await pi.prompt("/io-tools-settings global");
    expect(JSON.stringify(await pi.prompt("/io-tools-settings project"))).toMatch(/only in a trusted project/);
    await pi.prompt("go");
    expect([linesRead(await pi.close()), existsSync(join(sandbox.cwd, PROJECT))]).toEqual([4, false]);
    const { stdout } = await runPi({ packages, sandbox, mode: "print", prompt: "/io-tools-settings" });
    expect(stdout).toContain("fileTools.read.defaultMaxLines = 4 *");
    expect(stdout).toContain("fileTools.errorCheck.deadlineMs = 1500\n");
  });
});
