import { PROGRAMS } from "../programs/index.ts";
import { ALLOW, confirm, type Ruling, strictest } from "../ruling.ts";
import type { Argument } from "./argument.ts";
import type { ProgramCall } from "./call.ts";
import { prefixOf } from "./prefix.ts";
import { unproven } from "./rules.ts";

/** Where a program's name still says what it is. */
const INSTALLED =
  /^(?:(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin|(?:.*\/)?(?:node_modules\/\.bin|\.?venv\/bin))\/([^/]+)$/;

/** Judges a program with its arguments. `trusted` holds the first words of commands that the user calls read-only. */
export function judgeInvocation(
  command: readonly Argument[],
  shell: Omit<ProgramCall, "name" | "args">,
  trusted: readonly (readonly string[])[],
): Ruling {
  const [program, ...args] = command;
  if (!program) return ALLOW;
  if (program.value === undefined) return confirm("the program's name is not known in advance");
  const ruling = judgeProgram({ ...shell, name: program.value, args });
  const isTrusted = trusted.some((start) => start.every((word, index) => command[index]?.value === word));
  if (ruling.action !== "confirm") return ruling;
  return isTrusted ? ALLOW : { prefix: prefixOf(command), ...ruling };
}

function judgeProgram(call: ProgramCall): Ruling {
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
