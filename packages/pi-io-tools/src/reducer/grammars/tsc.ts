import { countBefore, type Grammar, outcomeOf } from "../grammar.ts";
import { trouble } from "../trouble.ts";

const DIAGNOSTIC = /^(?:\S.*(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: /m;

export const tsc: Grammar = {
  name: "tsc",
  family: "build",
  signature: DIAGNOSTIC,
  start(digest) {
    // Only the pretty format ends with a count.
    let claimed: number | undefined;
    let seen = 0;
    let section: "outside" | "diagnostic" | "table" = "outside";
    return {
      read(line) {
        if (!line) return;
        if (line.includes("error TS") && DIAGNOSTIC.test(line)) {
          seen++;
          section = "diagnostic";
          digest.main(line);
        } else if (/^Found \d+ errors?\b/.test(line)) {
          claimed = (claimed ?? 0) + countBefore("error", line);
          section = "table";
          digest.summary(line);
        } else if (section === "table" && /^(?:Errors {2}Files| +\d+ {2}\S.*)$/.test(line))
          digest.noise("lines of the table by file");
        else if (section === "diagnostic" && /^ *(?:\d+(?: |$)|~+ *$)/.test(line) && trouble(line) !== "failure")
          digest.noise("source lines");
        else if (section === "diagnostic" && line.startsWith("  ")) digest.detail(line);
        else {
          section = "outside";
          digest.other(line);
        }
      },
      finish: () => (seen === 0 ? "mismatch" : outcomeOf(claimed ?? seen, seen)),
    };
  },
};
