import type { Grammar } from "../grammar.ts";

export const pnpm: Grammar = {
  name: "pnpm",
  family: "packageManager",
  signature: /^Progress: resolved \d+, reused \d+/m,
  start(digest) {
    let done = false;
    let failed = false;
    let listed = 0;
    return {
      read(line) {
        // pnpm pads its labels with thin spaces, or with brackets.
        const [, label, topic] = /^[\s[]?(WARN|ERROR|ELIFECYCLE|ERR_PNPM_\w+)[\s\]]\s*(\S*)/.exec(line) ?? [];
        if (label === "WARN") digest.warning(topic === "deprecated" ? topic : "pnpm", line);
        else if (label) {
          failed = true;
          digest.summary(line);
        } else if (/^(?:Done in \d|Packages: |Already up to date)/.test(line)) {
          done ||= line.startsWith("Done");
          digest.summary(line);
        } else if (/^(?:Progress: resolved |[+-]+$)/.test(line)) digest.noise("progress lines");
        else if (/^[+-] \S+ \d/.test(line) && ++listed > 10) digest.spare("more added or removed packages", line);
        else if (/ \w*install: Failed$/.test(line)) {
          failed = true;
          digest.main(line);
        } else digest.other(line);
      },
      finish: () => (failed ? "failed" : done ? "passed" : "mismatch"),
    };
  },
};
