import { REPO_ROOT, runPi } from "pi-workbench-tooling/testkit";
import { expect, test } from "vitest";
import { packages } from "./support/pi.ts";
import { NATIVE } from "./support/project.ts";

const [COLUMNS, ROWS] = [80, 24];

test("/fallow on this repository fits two screens, with nothing broken, guessed or unjudged", async () => {
  const env = { FALLOW_BIN: NATIVE["3.54.0"] };
  const pi = await runPi({ packages, env, cwd: REPO_ROOT, mode: "print", prompt: "/fallow --no-cache" });
  expect(pi).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Fallow \S+ issues --no-cache: \d+ finding/) });
  // The last two are a guess at coverage, and an exception that is stale or gives no reason.
  expect(pi.stdout).not.toMatch(/^Faults|^Unresolved|security candidates|guesses that tests|suppression/im);
  const rows = pi.stdout.split("\n").reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / COLUMNS)), 0);
  expect(rows, pi.stdout).toBeLessThanOrEqual(2 * ROWS);
});
