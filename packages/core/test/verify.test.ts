import { join } from "node:path";
import { detectVerification, runVerification, shellVerification } from "pi-workbench-core/verify";
import { testdir, testRepo } from "pi-workbench-tooling/testkit";
import { expect, it } from "vitest";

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
