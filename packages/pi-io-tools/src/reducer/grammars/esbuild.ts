import { FOREIGN_FRAME, type Grammar, outcomeOf, sift } from "../grammar.ts";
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
    /** The level of the diagnostic whose block is being read. */
    let inside: string | undefined;

    /** Reports the pending diagnostic. Returns whether the line was its place. */
    const complete = (diagnostic: Diagnostic, line: string): boolean => {
      const place = /^ {4}(\S.*:\d+:\d+):$/.exec(line)?.[1];
      seen += report(digest, { ...diagnostic, text: place ? `${place}: ${diagnostic.text}` : diagnostic.text });
      pending = undefined;
      return place !== undefined;
    };

    const readOutside = (line: string): void => {
      inside = undefined;
      const summary = SUMMARY.exec(line);
      if (!summary) {
        sift(digest, [[FOREIGN_FRAME, "library stack frames"]], line);
        return;
      }
      claimed = (claimed ?? 0) + Number(summary[1] ?? summary[2] ?? 0);
      if (line.includes(" shown")) digest.degraded = "esbuild showed only some of its messages";
      digest.summary(line);
    };

    return {
      read(line) {
        if (!line || (pending && complete(pending, line))) return;
        const [, level, message] = HEADING.exec(line) ?? [];
        if (level) {
          inside = level.toLowerCase();
          const rule = /\[([\w-]+)\]$/.exec(line)?.[1] ?? "esbuild";
          pending = { at: digest.at, isError: inside === "error", rule, text: `${inside}: ${message}` };
        } else if (!inside || !line.startsWith("  ")) readOutside(line);
        else if (inside === "error" && !/^ +\d* [│╵]/.test(line)) digest.detail(line);
        else digest.noise("source and note lines");
      },
      finish: () => (pending ? "mismatch" : outcomeOf(claimed, seen)),
    };
  },
};
