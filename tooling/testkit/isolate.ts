// Runs before every test file, so that code under test in this process cannot reach the real Pi directory either.
import { afterAll } from "vitest";
import { cleanUp } from "./cleanup.ts";
import { QUIET_ENV } from "./environment.ts";
import { testdir } from "./files.ts";

Object.assign(process.env, QUIET_ENV, { PI_CODING_AGENT_DIR: testdir() });
afterAll(cleanUp);
