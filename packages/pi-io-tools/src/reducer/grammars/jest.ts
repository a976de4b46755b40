import type { Digest } from "../digest.ts";
import { countBefore, FOREIGN_FRAME, type Grammar, type Noise, outcomeOf, sift } from "../grammar.ts";

const NOISE: Noise = [
  [/^(?: ?PASS| +[✓√]) /, "passing lines"],
  [/^ +[○✎] /, "skipped lines"],
  [/^ +[✕×] /, "lines that list a failure twice"],
];

const HEADING = /^ {2}● (?!Console$)/;

export const jest: Grammar = {
  name: "jest",
  family: "testRunner",
  signature: /^Test Suites: .*\d total/m,
  start(digest: Digest) {
    let claimed: number | undefined;
    let seen = 0;
    const copies = { listed: 0, recapped: 0 };
    /** `recap` is the copy of every failure that Jest prints at the end of a long run. */
    let section: "progress" | "failure" | "recap" = "progress";
    let awaiting: "message" | "place" | undefined;
    let expected: string | undefined;

    const readFailure = (line: string): void => {
      if (awaiting === "message") {
        awaiting = "place";
        digest.main(line);
      } else if (expected === undefined && /^ {4}Expected\b[\w ]*: /.test(line)) expected = line;
      else if (FOREIGN_FRAME.test(line)) digest.noise("library stack frames");
      else if (/^ +(?:> )?\d* ?\|/.test(line)) digest.noise("source lines");
      else if (awaiting === "place" && /^ +at /.test(line)) {
        awaiting = undefined;
        digest.main(line);
      } else digest.detail(line);
    };

    return {
      // fallow-ignore-next-line complexity -- One branch for each kind of line, and their order is the grammar.
      read(line) {
        if (!line.trim()) return;
        if (expected !== undefined) {
          // The two values share a line, so that more failures fit.
          const isPair = /^ {4}Received\b[\w ]*: /.test(line);
          digest.main(isPair ? `${expected}; ${line.trim()}` : expected, digest.at - 1);
          expected = undefined;
          if (isPair) return;
        }
        if (/^(?:Test Suites|Tests): .*\d total|^Snapshots: +[1-9]/.test(line)) {
          section = "progress";
          if (line.startsWith("Test")) claimed = Math.max(claimed ?? 0, countBefore("failed", line));
          digest.summary(line);
        } else if ((section === "recap" && /^(?: |FAIL )/.test(line)) || line === "Summary of all failing tests") {
          section = "recap";
          if (HEADING.test(line)) copies.recapped++;
          digest.noise("lines that list a failure twice");
        } else if (HEADING.test(line)) {
          seen++;
          section = "failure";
          awaiting = "message";
          digest.failedTest(line);
        } else if (section === "failure" && line.startsWith("    ")) readFailure(line);
        else {
          section = "progress";
          if (/^ +[✕×] /.test(line)) copies.listed++;
          if (/^ ?FAIL /.test(line)) digest.main(line);
          else sift(digest, NOISE, line);
        }
      },
      finish: () => outcomeOf(claimed, seen, Math.max(copies.listed, copies.recapped)),
    };
  },
};
