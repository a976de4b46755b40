import { countBefore, type Grammar, verdictOf } from "../grammar.ts";

const SUMMARY =
  /^(?:=+ )?(\d+ (?:failed|passed|errors?|skipped|deselected|xfailed|xpassed|warnings?)\b.* in \d[\d.]*s\b[^=\n]*?)(?: =+)?$/m;

export const pytest: Grammar = {
  name: "pytest",
  family: "testRunner",
  signature: SUMMARY,
  start(digest) {
    let claimed: number | undefined;
    let tracebacks = 0;
    let listed = 0;
    let section: "progress" | "traceback" | "captured" | "list" | "other" = "progress";
    let afterMessage = false;

    const readTraceback = (line: string): void => {
      const isMessage = /^E {2,}/.test(line);
      if (isMessage && /output truncated|characters? hidden/.test(line))
        digest.degraded = "pytest had already cut a comparison";
      if ((isMessage && !afterMessage) || /^\S+:\d+: \w+$/.test(line)) digest.main(line);
      else if (/^(?: {4}|(?:_ )+_?$)/.test(line)) digest.noise("source lines");
      else if (/^\S*(?:-packages|\/lib\/python)\S*:\d+: /.test(line)) digest.noise("library stack frames");
      else if (line.trim()) digest.detail(line);
      afterMessage = isMessage;
    };

    const readProgress = (line: string): void => {
      if (/ (?:PASSED|XFAIL)(?: +\[ *\d+%\])?$|^\[gw\d+\] \[ *\d+%\] PASSED /.test(line)) digest.noise("passing lines");
      else if (/^(?:\S+ )?[.sxXFE]+ +\[ *\d+%\]$| (?:FAILED|ERROR|SKIPPED.*) +\[ *\d+%\]$/.test(line))
        digest.noise("progress lines");
      else if (/^(?:platform |cachedir: |rootdir: |plugins: |configfile: )/.test(line)) digest.noise("header lines");
      else digest.other(line);
    };

    return {
      read(line) {
        const summary = / in \d/.test(line) && SUMMARY.exec(line)?.[1];
        const heading = /^={3,} (.+) ={3,}$/.exec(line)?.[1];
        const inFailures = section === "traceback" || section === "captured";
        if (summary) {
          section = "progress";
          claimed = (claimed ?? 0) + countBefore("failed", summary) + countBefore("error", summary);
          digest.summary(summary);
        } else if (heading === "FAILURES" || heading === "ERRORS") section = "traceback";
        else if (heading === "short test summary info") section = "list";
        else if (heading === "test session starts") section = "progress";
        else if (heading) {
          section = "other";
          digest.other(heading);
        } else if (inFailures && /^_+ [^_ ].* _+$/.test(line)) {
          tracebacks++;
          section = "traceback";
          digest.main(line.replace(/^_+ (.*) _+$/, "FAILED $1").replace("FAILED ERROR", "ERROR"));
        } else if (inFailures && /^-+ Captured .* -+$/.test(line)) {
          section = "captured";
          digest.other(line.replace(/^-+ | -+$/g, ""));
        } else if (section === "traceback") readTraceback(line);
        else if (section === "list" && /^(?:FAILED|ERROR) /.test(line)) {
          listed++;
          // After tracebacks the list only adds the ids to rerun. With `--tb=no` it is all there is.
          if (tracebacks > 0) digest.detail(line.replace(/ - .*/, ""));
          else digest.main(line);
        } else if (/^!{3,} .* !{3,}$/.test(line)) digest.summary(line.replaceAll("!", "").trim());
        else if (section === "progress") readProgress(line);
        else digest.other(line);
      },
      finish: () => verdictOf(claimed, Math.max(tracebacks, listed)),
    };
  },
};
