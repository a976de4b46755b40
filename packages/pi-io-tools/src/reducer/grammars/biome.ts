import { countBefore, type Grammar, outcomeOf } from "../grammar.ts";
import { report } from "./diagnostics.ts";

const CHECKED = /^(?:Checked|Formatted) \d+ files? in \d/m;

export const biome: Grammar = {
  name: "biome",
  family: "lint",
  signature: CHECKED,
  start(digest) {
    let claimed: number | undefined;
    let seen = 0;
    let heading: { at: number; text: string } | undefined;
    let inside = false;
    /** Biome's last word on a failed run, which it also gives for `--error-on-warnings`. */
    let refused = false;

    const readMessage = (at: number, title: string, mark: string, message: string): void => {
      const isError = mark === "×" || mark === "✖";
      if (/^(?:check|ci|lint|format)$/.test(title)) {
        refused ||= isError;
        digest.summary(message);
      } else {
        const rule = title.replace(" FIXABLE", "").split(" ").at(-1) ?? "";
        seen += report(digest, { at, isError, rule, text: `${title} ${mark} ${message}` });
      }
    };

    return {
      // fallow-ignore-next-line complexity -- One branch for each kind of line, and their order is the grammar.
      read(line) {
        if (!line.trim()) return;
        const [, mark, message = ""] = (heading && /^ {2}([×✖!⚠iℹ]) (.*)/.exec(line)) || [];
        if (heading && mark) readMessage(heading.at, heading.text, mark, message);
        else if (heading) digest.main(heading.text, heading.at);
        heading = undefined;
        if (mark) return;

        if (line.endsWith("━━━━━")) {
          heading = { at: digest.at, text: line.slice(0, line.indexOf("━")).trim().replace(/ {2,}/g, " ") };
          inside = true;
        } else if (inside && line.startsWith("  ")) digest.noise("source and advice lines");
        else {
          inside = false;
          if (line.startsWith("Diagnostics not shown")) digest.degraded = "Biome showed only some of its diagnostics";
          if (CHECKED.test(line) || /^(?:Found \d+ (?:error|warning|info)|Diagnostics not shown)/.test(line)) {
            claimed = (claimed ?? 0) + countBefore("error", line);
            digest.summary(line);
          } else digest.other(line);
        }
      },
      finish() {
        const outcome = outcomeOf(claimed, digest.degraded ? Math.max(seen, claimed ?? 0) : seen);
        return outcome === "passed" && refused ? "failed" : outcome;
      },
    };
  },
};
