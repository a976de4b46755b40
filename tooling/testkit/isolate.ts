// Runs before every test file. Files share a worker, since loading Pi's modules takes seconds, so each is given an
// environment, a Pi directory and copies of our own modules to itself.
import { afterAll, vi } from "vitest";
import { cleanUp } from "./cleanup.ts";
import { costSoFar } from "./cost.ts";
import { QUIET_ENV } from "./environment.ts";
import { testdir } from "./files.ts";

const environment = { ...process.env };
const before = costSoFar();
Object.assign(process.env, QUIET_ENV, { PI_CODING_AGENT_DIR: testdir() });

// biome-ignore lint/correctness/noEmptyPattern: Vitest reads the first parameter's pattern as a list of fixtures.
afterAll(async ({}, file) => {
  vi.useRealTimers();
  await cleanUp();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
  vi.resetModules();

  const after = costSoFar();
  file.meta.cost = { cpuSeconds: after.cpuSeconds - before.cpuSeconds, piStarts: after.piStarts - before.piStarts };
});
