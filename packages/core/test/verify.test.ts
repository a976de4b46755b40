import { join } from "node:path";
import { detectVerification, runVerification, shellVerification } from "pi-workbench-core/verify";
import { testdir, testRepo } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";
import { whyCannotStart } from "../src/verify/cannot-start.ts";

const manifest = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest });

it.each([
  [{ "package.json": manifest({ typecheck: "a", lint: "a", test: "a", check: "a" }) }, "npm run check"],
  [{ "package.json": manifest({ typecheck: "a", lint: "a", test: "a" }), "yarn.lock": "" }, "yarn run test"],
  [{ "package.json": manifest({ typecheck: "a", lint: "a" }), "bun.lock": "" }, "bun run lint"],
  [
    { "package.json": manifest({ typecheck: "a" }, { packageManager: "pnpm@9.0.0" }), "yarn.lock": "" },
    "pnpm run typecheck",
  ],
  [{ "package.json": `\uFEFF${manifest({ test: "a" })}\r\n` }, "npm run test"],
  [{ "package.json": manifest({ test: 'echo "Error: no test specified" && exit 1' }) }, undefined],
  [{ "package.json": "null" }, undefined],
  [{}, undefined],
])("detects the command of %j", async (files, display) => {
  expect((await detectVerification(testdir(files)))?.display).toBe(display);
});

it("takes the nearest script and the workspace's package manager", async () => {
  const root = testRepo({
    "package.json": manifest({ check: "a" }),
    "pnpm-lock.yaml": "",
    "a/package.json": manifest({ test: "a" }),
    "b/package.json": "{}",
  });
  expect(await detectVerification(join(root, "a"))).toMatchObject({ display: "pnpm run test", cwd: join(root, "a") });
  expect(await detectVerification(join(root, "b"))).toMatchObject({ display: "pnpm run check", cwd: root });
});

it("names a manifest that cannot be read", async () => {
  await expect(detectVerification(testdir({ "package.json": "{" }))).rejects.toThrow(/package\.json cannot be read/);
});

it("goes by the exit status, and keeps the end of long output", async () => {
  const cwd = testdir({
    "package.json": manifest({ check: "node check.js" }),
    "check.js": 'console.log("x".repeat(50000), "last"); console.error("\\x1b[31mbad"); process.exitCode = 3;',
  });
  const result = await runVerification(await detectVerification(cwd));
  expect(result).toMatchObject({ passed: false, summary: "npm run check exited 3" });
  expect(result.output).toMatch(/^\[\d+ earlier bytes of stdout left out\]\nx{3000,4000} last\nbad/);
  expect((await runVerification(shellVerification("true && echo ok", cwd))).passed).toBe(true);
  expect((await runVerification(shellVerification("sleep 60", cwd), { timeoutMs: 50 })).outcome.kind).toBe("timed-out");
});

it("says that a check cannot start when its program is not installed, behind npm too", async () => {
  const cwd = testdir({ "package.json": manifest({ check: "no-such-checker --all" }), "check.sh": "true" });
  expect(await runVerification(await detectVerification(cwd))).toMatchObject({
    passed: false,
    cannotStart: true,
    outcome: { kind: "not-started" },
    summary: expect.stringMatching(
      /^npm run check could not start: .* not installed \(.*no-such-checker.*not found\)$/,
    ),
  });
  for (const line of ["echo built && no-such-checker", "./check.sh", "node node_modules/mocha/bin/mocha.js"]) {
    expect(await runVerification(shellVerification(line, cwd))).toMatchObject({ cannotStart: true });
  }
  for (const line of ["false", "node deleted.js", `node -e "require('./node_modules/gone')"`]) {
    expect(await runVerification(shellVerification(line, cwd))).toMatchObject({ cannotStart: false });
  }
});

it.each([
  [true, 1, "> a@1 test /a\n> vitest\n\n\u2009ELIFECYCLE\u2009 Test failed.", "sh: 1: vitest: not found"],
  [true, 1, "> test\n> vitest", "'vitest' is not recognized as an internal or external command,\noperable program"],
  [true, 1, "", "/usr/bin/python3: No module named pytest"],
  [true, 1, "All checks passed!", "/usr/bin/python3: No module named pytest"],
  [false, 1, "", "FAIL: test_cli\n/usr/bin/python3: No module named mine"],
  [true, 2, "cc a.c\npytest", "make: pytest: No such file or directory\nmake: *** [Makefile:2: test] Error 127"],
  [true, 101, "", "error: no such command: `nextest`"],
  [true, 1, "", 'npm error Missing script: "tset"\nnpm error'],
  [true, 2, "", "make: *** No rule to make target 'tset'.  Stop."],
  [true, 1, "", "error: Justfile does not contain recipe `tset`"],
  [false, 2, "", "make: *** No rule to make target 'deleted.c', needed by 'test'.  Stop."],
  [false, 2, "pytest", "make: *** [Makefile:2: test] Error 1"],
  [false, 1, "FAIL runs the helper", "sh: 1: helper: not found"],
  [false, 1, "", "Traceback (most recent call last):\nModuleNotFoundError: No module named 'renamed'"],
  [false, 0, "", "sh: 1: optional: not found"],
])("tells a launcher's complaint from a failing check (%#)", (cannotStart, code, stdout, stderr) => {
  expect(whyCannotStart({ outcome: { kind: "exited", code }, stdout, stderr }) !== undefined).toBe(cannotStart);
});
