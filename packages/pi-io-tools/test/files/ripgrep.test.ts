import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { testdir } from "pi-workbench-tooling/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { bench, failure } from "../harness.ts";

// As on a platform for which no ripgrep is packaged.
vi.mock("node:module", async (original) => {
  const real = await original();
  const createRequire = (from) => {
    const require = real.createRequire(from);
    return Object.assign((name) => require(name === "@vscode/ripgrep" ? "./no-such-build" : name), require);
  };
  return { ...real, createRequire };
});
afterEach(() => vi.unstubAllEnvs());

test("without a packaged ripgrep, grep uses the one on PATH or says to install it", async () => {
  const [tools, bin] = [bench({ a: "needle\n" }), testdir()];
  vi.stubEnv("PATH", bin);
  expect(await failure(tools.grep("needle"))).toMatch(/ripgrep was not found; install it/);
  symlinkSync(rgPath, join(bin, "rg"));
  expect(await tools.grep("needle")).toMatch(/^1 match in 1 file/);
});
