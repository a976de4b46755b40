import { PROGRAMS } from "../programs/index.ts";
import { ALLOW, confirm, strictest, type Verdict } from "../verdict.ts";
import type { Argument } from "./argument.ts";
import type { Call } from "./call.ts";
import { unproven } from "./rules.ts";

/** Where a program's name still says what it is. */
const INSTALLED =
  /^(?:(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin|(?:.*\/)?(?:node_modules\/\.bin|\.?venv\/bin))\/([^/]+)$/;

/** Judges a program with its arguments. `trusted` holds the first words of commands that the user calls read-only. */
export function judgeInvocation(
  command: readonly Argument[],
  shell: Omit<Call, "name" | "args">,
  trusted: readonly (readonly string[])[],
): Verdict {
  const [program, ...args] = command;
  if (!program) return ALLOW;
  if (program.value === undefined) return confirm("the program's name is not known in advance");
  const verdict = judgeProgram({ ...shell, name: program.value, args });
  const isTrusted = trusted.some((start) => start.every((word, index) => command[index]?.value === word));
  return verdict.action === "confirm" && isTrusted ? ALLOW : verdict;
}

function judgeProgram(call: Call): Verdict {
  if (call.name.includes("/")) {
    const name = INSTALLED.exec(call.name)?.[1];
    const byPath = confirm(`${call.name} is named by a path, so it could be any program`);
    return name ? strictest([byPath, judgeProgram({ ...call, name })]) : byPath;
  }
  const rule = PROGRAMS.get(call.name);
  if (!rule) return unproven(call);
  const [only, ...others] = call.args;
  return others.length === 0 && (only?.value === "--version" || only?.value === "--help") ? ALLOW : rule(call);
}
