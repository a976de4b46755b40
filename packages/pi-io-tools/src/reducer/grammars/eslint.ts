import { countBefore, type Grammar, outcomeOf } from "../grammar.ts";
import { report } from "./diagnostics.ts";

const SUMMARY = /^✖ \d+ problems? \(\d+ errors?, \d+ warnings?\)/m;
const PROBLEM = /^ +(\d+:\d+) +(error|warning) +(.*)/;

export const eslint: Grammar = {
  name: "eslint",
  family: "lint",
  signature: SUMMARY,
  start(digest) {
    let claimed: number | undefined;
    let seen = 0;
    let tooManyWarnings = false;
    let file: string | undefined;
    /** A line that is a file's name if a problem follows it. */
    let candidate: string | undefined;
    const release = (): void => {
      if (candidate) digest.other(candidate);
      candidate = undefined;
    };
    return {
      read(line) {
        const [, place, level, rest = ""] = PROBLEM.exec(line) ?? [];
        if (place) {
          file = candidate ?? file;
          candidate = undefined;
          const columns = rest.split(/ {2,}/);
          const rule = (columns.length > 1 && columns.at(-1)) || "ESLint";
          seen += report(digest, {
            at: digest.at,
            isError: level === "error",
            rule,
            text: `${file ?? ""}:${place} ${level} ${columns.join("  ")}`,
          });
          return;
        }
        release();
        if (SUMMARY.test(line)) {
          claimed = (claimed ?? 0) + countBefore("error", line);
          digest.summary(line);
        } else if (line.startsWith("ESLint found too many warnings")) {
          tooManyWarnings = true;
          digest.summary(line);
        } else if (/^(?:\/|[A-Z]:\\|<text>)/.test(line)) candidate = line;
        else digest.other(line);
      },
      finish() {
        release();
        const outcome = outcomeOf(claimed, seen);
        return outcome === "passed" && tooManyWarnings ? "failed" : outcome;
      },
    };
  },
};
