import type { Digest } from "../digest.ts";
import { countBefore, FOREIGN_FRAME, type Grammar, type Noise, outcomeOf, sift } from "../grammar.ts";

const NOISE: Noise = [
  [/^ +✓ /, "passing lines"],
  [/^ +[↓□] /, "skipped lines"],
  [/^ +(?:× |→ |❯ .*\(\d+(?: tests?.*)?\))/, "lines that list a failure twice"],
  [/^ +(?:RUN {2}v|Start at {2}|Duration {2})/, "version and timing lines"],
];

export const vitest: Grammar = {
  name: "vitest",
  family: "testRunner",
  signature: /^ Test Files {2}\S/m,
  start(digest: Digest) {
    let claimed: number | undefined;
    let seen = 0;
    /** Failures as the progress gives them: one by one, and as a count for each file. */
    const announced = { tests: 0, inFiles: 0 };
    let inFailures = false;
    let awaiting: "message" | "place" | undefined;

    const readFailure = (line: string): void => {
      if (/^ FAIL {2}/.test(line) || /^⎯+ (?:Unhandled (?:Error|Rejection)|Uncaught Exception) ⎯/.test(line)) {
        seen++;
        awaiting = "message";
        digest.failedTest(line.replaceAll("⎯", "").trim());
      } else if (/^(?:⎯.*|\s*|- Expected|\+ Received)$/.test(line)) {
        if (line === "- Expected") digest.detail("- expected, + received");
      } else if (awaiting === "message" || /^Caused by: /.test(line)) {
        awaiting = "place";
        digest.main(line);
      } else if (FOREIGN_FRAME.test(line)) digest.noise("library stack frames");
      else if (/^ +\d*\|/.test(line)) digest.noise("source lines");
      else if (awaiting === "place" && line.startsWith(" ❯ ")) {
        awaiting = undefined;
        digest.main(line);
      } else digest.detail(line);
    };

    const readProgress = (line: string): void => {
      if (/^ +× /.test(line)) announced.tests++;
      else if (line.startsWith(" ❯ ")) announced.inFiles += Number(/ \| (\d+) failed/.exec(line)?.[1] ?? 0);
      sift(digest, NOISE, line);
    };

    return {
      read(line) {
        if (line.startsWith("... Diff result is truncated")) digest.degraded = "Vitest had already cut a diff";
        if (/^ +(?:Test Files|Tests|Errors|Type Errors|Snapshots) {2}(?:\d|no )/.test(line)) {
          inFailures = false;
          // A file with failed tests has a heading for each of them, and none of its own.
          const failures = countBefore("failed", line) + countBefore("error", line);
          claimed = Math.max(claimed ?? 0, failures);
          digest.summary(line.trim());
        } else if (/^⎯+ (?:Failed (?:Tests|Suites) \d+|Unhandled Errors) ⎯/.test(line)) inFailures = true;
        else if (inFailures) readFailure(line);
        else readProgress(line);
      },
      finish: () => outcomeOf(claimed, seen, Math.max(announced.tests, announced.inFiles)),
    };
  },
};
