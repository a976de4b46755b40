import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { git, testdir } from "pi-workbench-tooling/testkit";

export const id = (repo, ref = "HEAD") => git(repo, "rev-parse", "--short=7", ref);

export function cloneOf(origin, ...options) {
  const clone = testdir();
  git(clone, "clone", ...options, `file://${origin}`, ".");
  return clone;
}

/** A `PATH` whose git runs `action` first when its arguments hold `words`. */
export function pathWhereGit(words, action) {
  const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const bin = testdir({ git: `#!/bin/sh\ncase " $* " in *" ${words} "*) ${action};; esac\nexec "${realGit}" "$@"\n` });
  chmodSync(join(bin, "git"), 0o755);
  return bin + delimiter + process.env.PATH;
}
