import { testdir } from "pi-workbench-tooling/testkit";
import { afterEach, describe, expect, it, vi } from "vitest";
import { loadSettings } from "../src/settings.ts";

function load(text?) {
  vi.stubEnv("PI_CODING_AGENT_DIR", testdir(text === undefined ? {} : { "plan/settings.json": text }));
  return loadSettings({ cwd: testdir(), isProjectTrusted: () => false });
}

afterEach(() => vi.unstubAllEnvs());

describe("settings", () => {
  it("end a review after three idle minutes or twenty in all by default", () => {
    expect(load().settings).toMatchObject({ reviewIdleSeconds: 180, reviewLimitSeconds: 1200 });
  });

  it("may have a BOM, CRLF, comments and trailing commas", () => {
    const loaded = load('\uFEFF{\r\n// ours\r\n"readOnlyCommands": ["kubectl get",],\r\n}\r\n');
    expect(loaded).toMatchObject({ settings: { readOnlyCommands: ["kubectl get"] }, problems: [] });
  });

  it.each([
    ["[]", "a JSON object"],
    ['{"readonlyTools": []}', "readonlyTools is not a setting"],
    ['{"readOnlyTools": "x"}', "must be a list"],
    ['{"readOnlyTools": ["x"], "readOnlyCommands": [" "]}', "single commands"],
    ['{"readOnlyCommands": ["a | b"]}', "single commands"],
    ['{"readOnlyCommands": ["a \'b"]}', "unclosed"],
    ['{"verifyCommand": " "}', "a shell command"],
    ['{"reviewIdleSeconds": 0}', "number of seconds"],
  ])("are refused whole for %s", (text, problem) => {
    expect(load(text)).toMatchObject({
      settings: { readOnlyTools: [], readOnlyCommands: [] },
      problems: [{ message: expect.stringContaining(problem) }],
    });
  });
});
