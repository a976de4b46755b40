import { FOREIGN_FRAME, type Grammar, verdictOf } from "../grammar.ts";
import { type Diagnostic, report } from "./diagnostics.ts";

const HEADING = /^[✘▲X] \[(ERROR|WARNING)\] (.*)/m;
const SUMMARY =
  /^(?:(?:all |\d+ of )?\d+ warnings?(?: and )?)?(?:(?:all |(\d+) of )?(\d+) errors?)?(?: shown \(disable the message limit.*)?$/;

export const esbuild: Grammar = {
  name: "esbuild",
  family: "build",
  signature: HEADING,
  start(digest) {
    let claimed: number | undefined;
    let seen = 0;
    /** Waits for its place, which is on the next line unless it has none. */
    let pending: Diagnostic | undefined;
    let inside: "error" | "warning" | undefined;
    return {
      read(line) {
        if (!line) return;
        const place = pending && /^ {4}(\S.*:\d+:\d+):$/.exec(line)?.[1];
        if (pending) seen += report(digest, { ...pending, text: place ? `${place}: ${pending.text}` : pending.text });
        pending = undefined;
        if (place) return;

        const [, level, message] = HEADING.exec(line) ?? [];
        const summary = SUMMARY.exec(line);
        if (level) {
          const isError = level === "ERROR";
          inside = isError ? "error" : "warning";
          pending = {
            at: digest.at,
            isError,
            rule: /\[([\w-]+)\]$/.exec(line)?.[1] ?? "esbuild",
            text: `${inside}: ${message}`,
          };
        } else if (inside && line.startsWith("  ")) {
          if (inside === "error" && !/^ +\d* [│╵]/.test(line)) digest.detail(line);
          else digest.noise("source and note lines");
        } else {
          inside = undefined;
          if (summary) {
            claimed = (claimed ?? 0) + Number(summary[1] ?? summary[2] ?? 0);
            if (line.includes(" shown")) digest.degraded = "esbuild showed only some of its messages";
            digest.summary(line);
          } else if (FOREIGN_FRAME.test(line)) digest.noise("library stack frames");
          else digest.other(line);
        }
      },
      finish: () => (pending ? "mismatch" : verdictOf(claimed, seen)),
    };
  },
};
