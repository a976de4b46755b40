import type { Grammar } from "../grammar.ts";
import { trouble } from "../trouble.ts";

const DONE = /^(?:(?:added|removed|changed) \d+ packages?|up to date)\b.* in \d/m;

export const npm: Grammar = {
  name: "npm",
  family: "packageManager",
  // Not `npm error` alone, which also ends any failed `npm run`.
  signature: new RegExp(
    `${DONE.source}|^npm (?:warn|WARN) deprecated |^npm (?:error|ERR!) code (?:ERESOLVE|E404|ETARGET)`,
    "m",
  ),
  start(digest) {
    let done = false;
    let failed = false;
    return {
      read(line) {
        const [, level, topic = ""] =
          /^npm (error|ERR!|warn|WARN|http|verbose|silly|timing)(?: (\S+)|$)/.exec(line) ?? [];
        if (level === "error" || level === "ERR!") {
          failed = true;
          // An install script's output comes behind this prefix, and may run to thousands of lines.
          if (/^(?:code|path|command|signal|404|notarget|ERESOLVE)$/.test(topic)) digest.summary(line);
          else if (trouble(line.slice("npm error ".length))) digest.main(line);
          else if (topic) digest.detail(line);
        } else if (level?.toLowerCase() === "warn")
          digest.warning(/^(?:deprecated|E[A-Z]+)$/.test(topic) ? topic : "npm", line);
        else if (level) digest.noise("log lines");
        else if (DONE.test(line) || /^(?:found )?\d+ .*vulnerabilit/.test(line)) {
          done ||= DONE.test(line);
          digest.summary(line);
        } else digest.other(line);
      },
      finish: () => (failed ? "failed" : done ? "passed" : "mismatch"),
    };
  },
};
