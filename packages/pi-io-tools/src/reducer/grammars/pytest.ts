import type { Digest } from "../digest.ts";
import { countBefore, type Grammar, type Noise, outcomeOf, sift } from "../grammar.ts";

const SUMMARY =
  /^(?:=+ )?(\d+ (?:failed|passed|errors?|skipped|deselected|xfailed|xpassed|warnings?)\b.{0,200} in \d[\d.]{0,12}s(?: \([^()\n]{1,30}\))?)(?: =+)?$/m;

type Section = "progress" | "traceback" | "captured" | "list" | "other";

const SECTIONS = new Map<string, Section>([
  ["test session starts", "progress"],
  ["FAILURES", "traceback"],
  ["ERRORS", "traceback"],
  ["short test summary info", "list"],
]);

const FAILED_PROGRESS = / (?:FAILED|ERROR) +\[ *\d+%\]$/;
const LETTERS = /^(?:\S+ )?([.sxXFE]+) +\[ *\d+%\]$/;

const NOISE: Noise = [
  [/^[^:]+::.* (?:PASSED|XFAIL)$| (?:PASSED|XFAIL) +\[ *\d+%\]$|^\[gw\d+\] \[ *\d+%\] PASSED /, "passing lines"],
  [LETTERS, "progress lines"],
  [/ (?:FAILED|ERROR|SKIPPED.*) +\[ *\d+%\]$/, "progress lines"],
  [/^(?:platform |cachedir: |rootdir: |plugins: |configfile: )/, "header lines"],
];

export const pytest: Grammar = {
  name: "pytest",
  family: "testRunner",
  signature: SUMMARY,
  start(digest: Digest) {
    let claimed: number | undefined;
    let tracebacks = 0;
    let listed = 0;
    let announced = 0;
    let section: Section = "progress";
    let headingWidth = 0;
    let afterMessage = false;
    let hasPlace = false;

    const readTraceback = (line: string): void => {
      const isMessage = /^E {2,}/.test(line);
      if (isMessage && /output truncated|characters? hidden/.test(line))
        digest.degraded = "pytest had already cut a comparison";
      if ((isMessage && !afterMessage) || /^\S+:\d+: \w+$/.test(line)) digest.main(line);
      else if (/^(?: {4}|(?:_ )+_?$)/.test(line)) digest.noise("source lines");
      else if (/^\S*(?:-packages|\/lib\/python)\S*:\d+: /.test(line)) digest.noise("library stack frames");
      else if (!hasPlace && /^\S+:\d+: in /.test(line)) {
        // With `--tb=short` the frames are the only places.
        hasPlace = true;
        digest.main(line);
      } else if (line.trim()) digest.detail(line);
      afterMessage = isMessage;
    };

    const readFailures = (line: string): void => {
      if (/^_+ [^_ ].* _+$/.test(line)) {
        tracebacks++;
        hasPlace = false;
        section = "traceback";
        digest.failedTest(line.replace(/^_+ (.*) _+$/, "FAILED $1").replace("FAILED ERROR", "ERROR"));
      } else if (/^-+ Captured .* -+$/.test(line)) {
        section = "captured";
        digest.other(line.replace(/^-+ | -+$/g, ""));
      } else if (section === "traceback") readTraceback(line);
      else digest.other(line);
    };

    const readListed = (line: string): void => {
      listed++;
      // After tracebacks the list only adds the ids to rerun. With `--tb=no` it is all there is.
      if (tracebacks > 0) digest.detail(withoutMessage(line));
      else digest.failedTest(line);
    };

    const readProgress = (line: string): void => {
      if (line.endsWith("%]"))
        announced += FAILED_PROGRESS.test(line) ? 1 : (LETTERS.exec(line)?.[1]?.match(/[FE]/g)?.length ?? 0);
      sift(digest, NOISE, line);
    };

    return {
      // fallow-ignore-next-line complexity -- One branch for each kind of line, and their order is the grammar.
      read(line) {
        const summary = / in \d/.test(line) && SUMMARY.exec(line)?.[1];
        const heading = /^={3,} (.+) ={3,}$/.exec(line)?.[1];
        if (summary) {
          section = "progress";
          claimed = (claimed ?? 0) + countBefore("failed", summary) + countBefore("error", summary);
          digest.summary(summary);
        } else if (heading && (section !== "captured" || line.length === headingWidth)) {
          // Tests print banners too, but only pytest's all have one width.
          headingWidth = line.length;
          section = SECTIONS.get(heading) ?? "other";
          if (section === "other") digest.other(heading);
        } else if (/^!{3,} .* !{3,}$/.test(line)) digest.summary(line.replaceAll("!", "").trim());
        else if (section === "traceback" || section === "captured") readFailures(line);
        else if (section === "list" && /^(?:FAILED|ERROR) /.test(line)) readListed(line);
        else if (section === "progress") readProgress(line);
        else digest.other(line);
      },
      finish: () => outcomeOf(claimed, Math.max(tracebacks, listed), announced),
    };
  },
};

/** The parameters in a test's id may hold the ` - ` that otherwise starts the message. */
function withoutMessage(listed: string): string {
  const separator = listed.indexOf(" - ");
  if (separator < 0) return listed;
  if (!listed.slice(0, separator).includes("[")) return listed.slice(0, separator);
  const end = listed.indexOf("] - ");
  return end < 0 ? listed : listed.slice(0, end + 1);
}
